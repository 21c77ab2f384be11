/* Barriers, atomic updates and copies of vectors. */
#include "emit/device/dialect.h"

#include "ir/access.h"
#include "ir/callee.h"
#include "ir/reduction.h"

static void print_barrier(Printer *printer, unsigned fences) {
    static const char *const flags[] = {"", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                        "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    if (printer->prelude->dialect->language == LANGUAGE_CUDA)
        text_add(printer->text, "__syncthreads();\n");
    else
        text_printf(printer->text, "barrier(%s);\n", flags[fences]);
}

static void print_address(Printer *printer, const Expr *access, bool is_written) {
    Binding *binding = binding_of(printer, access->symbol);
    binding->is_written |= is_written;
    binding->is_read |= !is_written;
    text_char(printer->text, '&');
    print_access(printer, access);
}

/* ---- Atomic updates ---- */

typedef struct Atomic {
    Prelude *prelude;
    const Variable *variable;
    plm_reduction folding;
    plm_dtype dtype;
} Atomic;

static const char *folded_value(Atomic atomic, const char *old) {
    Prelude *prelude = atomic.prelude;
    const bool is_sum = atomic.folding == PLM_REDUCE_SUM;
    if (atomic.folding >= PLM_REDUCE_MIN)
        return format_string("%s(%s, term)",
                             helper_name(prelude,
                                         atomic.folding == PLM_REDUCE_MIN ? HELPER_MIN : HELPER_MAX,
                                         atomic.dtype),
                             old);
    switch (dtypes[atomic.dtype].kind) {
    case KIND_BOOL:
        return format_string("%s %s term", old, is_sum ? "||" : "&&");
    case KIND_COMPLEX:
        return format_string("%s(%s, term)", complex_helper(prelude, "multiply", atomic.dtype),
                             old);
    case KIND_REAL:
        return format_string("%s %c term", old, is_sum ? '+' : '*');
    default:
        return format_string("(uint64_t)%s %c (uint64_t)term", old, is_sum ? '+' : '*');
    }
}

/* The type that the language's atomic functions take for an element, or for the word around it. */
static const char *word_type(Atomic atomic) {
    Dialect *dialect = atomic.prelude->dialect;
    if (dtypes[atomic.dtype].size <= 4)
        return "uint32_t";
    dialect->needs_long_atomics = true;
    return dialect->language == LANGUAGE_CUDA ? "unsigned long long" : "uint64_t";
}

static const char *swapping_body(Atomic atomic) {
    const int size = dtypes[atomic.dtype].size;
    const int parts = size < 4 ? 4 / size : 1;
    const char *word = word_type(atomic);
    const char *space = pointer_qualifier(atomic.prelude, atomic.variable);
    const char *swap = atomic.prelude->dialect->language == LANGUAGE_CUDA ? "atomicCAS"
                       : size > 4                                         ? "atom_cmpxchg"
                                                                          : "atomic_cmpxchg";
    return format_string(
        "  const int part = (size_t)at / %d %% %d;\n"
        "  %s%s *word = (%s%s *)(at - part);\n"
        "  union { %s bits; %s parts[%d]; } next;\n"
        "  %s seen, found = *(volatile %s%s *)word;\n"
        "  do {\n"
        "    next.bits = seen = found;\n"
        "    next.parts[part] = %s;\n"
        "  } while (next.bits != seen && (found = %s(word, seen, next.bits)) != seen);\n",
        size, parts, space, word, space, word, word, c_type(atomic.prelude, atomic.dtype), parts,
        word, space, word, folded_value(atomic, "next.parts[part]"), swap);
}

static const char *atomic_helper(Atomic atomic);

/* NULL if the language has no such sum. */
static const char *adding_body(Atomic atomic) {
    const DtypeInfo *info = &dtypes[atomic.dtype];
    const bool is_cuda = atomic.prelude->dialect->language == LANGUAGE_CUDA;
    if (info->kind == KIND_COMPLEX) {
        atomic.dtype = dtype_part(atomic.dtype);
        const char *add = atomic_helper(atomic);
        return format_string("  %s(&at->re, term.re);\n  %s(&at->im, term.im);\n", add, add);
    }
    if (info->kind == KIND_REAL)
        return is_cuda ? "  atomicAdd(at, term);\n" : NULL;
    if (info->size < 4)
        return NULL;
    return format_string("  %s((%s%s *)at, (%s)term);\n",
                         is_cuda          ? "atomicAdd"
                         : info->size > 4 ? "atom_add"
                                          : "atomic_add",
                         pointer_qualifier(atomic.prelude, atomic.variable), word_type(atomic),
                         word_type(atomic));
}

static const char *atomic_helper(Atomic atomic) {
    Prelude *prelude = atomic.prelude;
    const bool is_local =
        atomic.variable->role == PLM_TEMPORARY && atomic.variable->space == PLM_SPACE_LOCAL;
    const char *name = format_string("plm_atomic_%s_%s%s", reduction_names[atomic.folding],
                                     dtypes[atomic.dtype].name, is_local ? "_local" : "");
    if (dialect_has_defined(prelude, name))
        return name;
    const char *body = atomic.folding == PLM_REDUCE_SUM ? adding_body(atomic) : NULL;
    if (!body && atomic.dtype == PLM_COMPLEX128)
        fail(PLM_ERROR_TYPE, "a device cannot multiply '%s' atomically, because it is complex128",
             atomic.variable->symbol->name);
    const char *type = c_type(prelude, atomic.dtype);
    return dialect_define(
        prelude, "void", name,
        format_string("%s%s *at, %s term", pointer_qualifier(prelude, atomic.variable), type, type),
        body ? body : swapping_body(atomic));
}

static void print_atomic_update(Printer *printer, const Node *node) {
    const Variable *variable = node->target->symbol->variable;
    const Atomic atomic = {printer->prelude, variable,
                           (plm_reduction)statement_accumulation(node->statement), variable->dtype};
    text_printf(printer->text, "%s(", atomic_helper(atomic));
    print_address(printer, node->target, true);
    text_add(printer->text, ", ");
    print_as(printer, accumulation_term(printer->kernel, atomic.folding, node->target, node->value),
             variable->dtype, LEVEL_ANY);
    text_add(printer->text, ");\n");
}

/* ---- Vectors ---- */

typedef struct Copy {
    Prelude *prelude;
    const Variable *memory; /* the other side is private */
    int width;
    bool is_load;
} Copy;

/* CUDA moves a vector at once only from or to an address that is aligned to it. */
static const char *cuda_copy_body(Copy copy) {
    enum { WIDEST_BYTES = 16 };
    const int bytes = copy.width * dtypes[copy.memory->dtype].size;
    const int alignment = bytes < WIDEST_BYTES ? bytes : WIDEST_BYTES;
    const char *each = format_string("for (int lane = 0; lane < %d; ++lane)", copy.width);
    const char *whole =
        format_string(copy.is_load ? "    const Vector all = *(const Vector *)from;\n"
                                     "    %s to[lane] = all.lanes[lane];\n"
                                   : "    Vector all;\n"
                                     "    %s all.lanes[lane] = from[lane];\n"
                                     "    *(Vector *)to = all;\n",
                      each);
    return format_string("  struct alignas(%d) Vector { %s lanes[%d]; };\n"
                         "  if ((size_t)%s %% %d == 0) {\n%s  } else {\n"
                         "    %s to[lane] = from[lane];\n  }\n",
                         alignment, c_type(copy.prelude, copy.memory->dtype), copy.width,
                         copy.is_load ? "from" : "to", alignment, whole, each);
}

/* A CPU's driver runs several work items in one vector, but not if they have vectors of their own.
 */
static const char *opencl_copy_body(Copy copy) {
    Text *body = text_new();
    text_add(body, OPENCL_IF_CPU);
    for (int lane = 0; lane < copy.width; lane++)
        text_printf(body, "  to[%d] = from[%d];\n", lane, lane);
    text_printf(body, "#else\n  vstore%d(vload%d(0, from), 0, to);\n#endif\n", copy.width,
                copy.width);
    return text_string(body);
}

static const char *copy_helper(Copy copy, bool is_local) {
    Prelude *prelude = copy.prelude;
    const char *name = format_string("plm_%s%d_%s%s", copy.is_load ? "load" : "store", copy.width,
                                     dtypes[copy.memory->dtype].name, is_local ? "_local" : "");
    if (dialect_has_defined(prelude, name))
        return name;
    const char *type = c_type(prelude, copy.memory->dtype);
    const char *space = pointer_qualifier(prelude, copy.memory);
    return dialect_define(
        prelude, "void", name,
        format_string("%s%s *to, %sconst %s *from", copy.is_load ? "" : space, type,
                      copy.is_load ? space : "", type),
        (prelude->dialect->language == LANGUAGE_CUDA ? cuda_copy_body : opencl_copy_body)(copy));
}

static void print_vector_copy(Printer *printer, const Node *node) {
    const bool is_load = access_is_in(node->target, PLM_SPACE_PRIVATE);
    const Expr *memory = is_load ? node->value : node->target;
    const Copy copy = {printer->prelude, memory->symbol->variable, node->copied, is_load};
    text_printf(printer->text, "%s(", copy_helper(copy, access_is_in(memory, PLM_SPACE_LOCAL)));
    print_address(printer, node->target, true);
    text_add(printer->text, ", ");
    print_address(printer, node->value, false);
    text_add(printer->text, ");\n");
}

/* ---- Calls ---- */

/* A function's prototype says which memory it takes, but Polyloom's own pointers are private. */
static void check_call(const Printer *printer, const Expr *call) {
    if (printer->prelude->dialect->language != LANGUAGE_OPENCL ||
        call->symbol->callee->kind == CALLEE_FUNCTION)
        return;
    for (int arg = 0; arg < call->count; arg++) {
        const Expr *region = call->args[arg];
        if (region->kind == EXPR_REGION && (!access_is_in(region->args[0], PLM_SPACE_PRIVATE) ||
                                            region->args[0]->symbol->variable->initializer))
            fail(PLM_ERROR_TYPE,
                 "in OpenCL this call takes only private temporaries, which '%s' is not",
                 region->args[0]->symbol->name);
    }
}

bool print_device_statement(Printer *printer, const Node *assignment) {
    statement_focus(assignment->statement);
    if (symbol_is_effects(assignment->target->symbol))
        check_call(printer, assignment->value);
    if (assignment->fences)
        print_barrier(printer, assignment->fences);
    else if (assignment->copied)
        print_vector_copy(printer, assignment);
    else if (assignment->is_atomic)
        print_atomic_update(printer, assignment);
    return assignment->fences || assignment->copied || assignment->is_atomic;
}
