/* Resolves the calls among some kernels, each callee before its callers. */
#include "transform/transform.h"

#include "base/limits.h"
#include "base/table.h"
#include "base/text.h"
#include "ir/callee.h"
#include "ir/nest.h"
#include "ir/serialize.h"
#include "transform/inline.h"
#include "transform/scope.h"

typedef struct Member {
    const Kernel *given, *resolved;
    bool is_open, is_called;
} Member;

typedef struct Family {
    Kernel *names; /* only its symbols are used */
    Table by_name;
    LIST(Member *) members;
} Family;

static Member *member_named(const Family *family, const char *name) {
    const Symbol *symbol = symbol_find(family->names, name);
    return symbol ? table_get(&family->by_name, symbol) : NULL;
}

static Member *member_called(const Family *family, const Symbol *callee) {
    return callee_is_open(callee->callee) ? member_named(family, callee->name) : NULL;
}

static void add_member(Family *family, const Kernel *kernel) {
    Member *member = member_named(family, kernel->name);
    if (member && !kernel_equal(member->given, kernel))
        fail(PLM_ERROR_NAME, "two different kernels are named '%s'", kernel->name);
    if (member)
        return;
    member = NEW(scratch(), Member);
    member->given = kernel;
    table_set(&family->by_name, symbol_named(family->names, kernel->name), member);
    PUSH(scratch(), &family->members, member);
}

static Kernel *inline_members(const Family *family, const Kernel *caller) {
    Inlining inlining = {.ids = ids_of(caller), .kernel = kernel_clone(caller)};
    Kernel *kernel = inlining.kernel;
    FOR_EACH (callee, caller->callees) {
        const Member *member = member_called(family, callee);
        if (member && kernel_has_origins(member->resolved))
            kernel_record_origin(kernel);
    }
    const StatementList statements = kernel->statements;
    FOR_EACH (statement, statements) {
        const Member *member =
            statement_is_call(statement) ? member_called(family, statement->value->symbol) : NULL;
        if (member)
            inline_call(&inlining, statement, member->resolved);
        else
            PUSH(scratch(), statement->rule ? &inlining.fills : &inlining.statements, statement);
        job_poll();
    }
    statement_focus(NULL);
    kernel->statements = LIST_COPY(&kernel->arena, inlining.fills);
    FOR_EACH (statement, inlining.statements)
        PUSH(&kernel->arena, &kernel->statements, statement);
    FOR_EACH (callee, kernel->callees)
        if (member_called(family, callee))
            *callee->callee = (Callee){.kind = CALLEE_INLINED, .code = ""};
    return kernel;
}

static void resolve(const Family *family, Member *member, int depth) {
    job_name_kernel(member->given->name);
    if (member->is_open)
        fail(PLM_ERROR_NAME, "it calls itself, directly or through others");
    if (depth > LIMIT_BLOCK_DEPTH)
        fail(PLM_ERROR_LIMIT, "calls are nested deeper than the limit of %d", LIMIT_BLOCK_DEPTH);
    if (member->resolved)
        return;
    member->is_open = true;
    bool calls_members = false;
    FOR_EACH (callee, member->given->callees) {
        Member *called = member_called(family, callee);
        if (!called)
            continue;
        called->is_called = calls_members = true;
        resolve(family, called, depth + 1);
    }
    member->resolved = calls_members ? inline_members(family, member->given) : member->given;
    member->is_open = false;
}

Kernel *merge_kernels(int count, const Kernel *const *kernels) {
    if (count < 1)
        fail(PLM_ERROR_USAGE, "there are no kernels to merge");
    Family family = {.names = kernel_new(kernels[0]->name)};
    for (int index = 0; index < count; index++)
        add_member(&family, kernels[index]);
    FOR_EACH (member, family.members)
        resolve(&family, member, 0);
    const Kernel *root = NULL;
    FOR_EACH (member, family.members) {
        if (root && !member->is_called) {
            job_name_kernel(NULL);
            fail(PLM_ERROR_NAME, "merge gives one kernel, but nothing calls either '%s' or '%s'",
                 root->name, member->given->name);
        }
        root = member->is_called ? root : member->resolved;
    }
    ENSURE(root);
    Kernel *merged = kernel_clone(root);
    require_well_formed_calls(merged);
    return merged;
}

void inline_callable_kernel(Kernel *kernel, const char *name) {
    CalleeKind kind = symbol_require(kernel, name, SYMBOL_CALLEE)->callee->kind;
    if (kind != CALLEE_INLINED)
        fail(PLM_ERROR_NAME, "no kernel named '%s' has been merged with this one", name);
}

void require_well_formed_calls(Kernel *kernel) {
    const char *problem = kernel->callees.count ? kernel_call_problem(kernel) : NULL;
    if (problem)
        fail(PLM_ERROR_TRANSFORM, "the transformation would break a call: %s", problem);
}
