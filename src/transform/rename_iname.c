#include "transform/transform.h"

#include "ir/nest.h"
#include "transform/loops.h"
#include "transform/names.h"

static Loop *loop_over(const Statement *statement, const Symbol *iname) {
    int depth = statement_loop_depth(statement, iname);
    return depth < 0 ? NULL : &statement->loops.items[depth];
}

/* The block of the last loop over `target` before this block of `iname`, or else of the first. */
static int nearest_block(const Kernel *kernel, const Symbol *iname, int block,
                         const Symbol *target) {
    const Loop *nearest = NULL;
    bool has_passed = false;
    FOR_EACH (statement, kernel->statements) {
        if (statement->rule)
            continue;
        const Loop *own = loop_over(statement, iname), *other = loop_over(statement, target);
        has_passed |= own && own->block == block;
        if (has_passed && nearest)
            break;
        nearest = other ? other : nearest;
    }
    return nearest ? nearest->block : block;
}

static void unify_blocks(Kernel *kernel, const Symbol *iname, const Symbol *target) {
    int *blocks = NEW_ARRAY(scratch(), int, kernel->statements.count);
    const Loop *previous = NULL;
    int block = 0;
    FOR_EACH (statement, kernel->statements) {
        const Loop *loop = loop_over(statement, iname);
        if (loop && (!previous || previous->block != loop->block))
            block = nearest_block(kernel, iname, loop->block, target);
        previous = loop ? loop : previous;
        blocks[statement_index] = block;
    }
    FOR_EACH (statement, kernel->statements) {
        Loop *loop = loop_over(statement, iname);
        if (loop)
            loop->block = blocks[statement_index];
    }
}

static void fuse_loops(Kernel *kernel, Symbol *given, Symbol *target, bool preserve_tag,
                       const char *within) {
    kernel_record_origin(kernel);
    Symbol *iname = isolate_iname(kernel, given, within);
    const Statement *obstacle = merge_obstacle(kernel, iname, target);
    if (obstacle)
        fail(PLM_ERROR_TRANSFORM,
             "cannot rename '%s' to '%s': statement '%s' would not run over the same range",
             given->name, target->name, obstacle->id);
    if (preserve_tag && target->iname->tag == TAG_NONE) {
        target->iname->tag = iname->iname->tag;
        target->iname->axis = iname->iname->axis;
    }
    unify_blocks(kernel, iname, target);
    merge_inames(kernel, symbols_of(iname), symbols_of(target));
}

void rename_iname(Kernel *kernel, const char *old_name, const char *new_name, bool existing_ok,
                  bool preserve_tag, const char *within) {
    Symbol *iname = symbol_require(kernel, old_name, SYMBOL_INAME);
    Symbol *target = symbol_find(kernel, new_name);
    if (target == iname)
        return;
    if (target && target->kind == SYMBOL_INAME) {
        if (!existing_ok)
            fail(PLM_ERROR_NAME, "'%s' is already an iname; existing_ok fuses '%s' with it",
                 new_name, old_name);
        fuse_loops(kernel, iname, target, preserve_tag, within);
        return;
    }
    target = iname_new(kernel, new_name, NULL);
    replace_iname(kernel, isolate_iname(kernel, iname, within), target);
    if (!preserve_tag)
        target->iname->tag = TAG_NONE;
}
