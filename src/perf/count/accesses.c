#include "base/hash.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/rewrite.h"
#include "perf/count/counts.h"

/* Accesses to one variable in one direction that move alike. */
typedef struct Stream {
    const Variable *variable;
    bool is_write, is_exact;
    const char *stride; /* along the fastest iname */
    StringList inames, strides;
    Polynomial count;
} Stream;

typedef struct Traffic {
    Census census;
    LIST(Stream *) streams;
    Table by_description;
} Traffic;

/* By how many elements the access moves when the iname grows by one; NULL if that varies. */
static const char *stride_along(Kernel *kernel, const Expr *access, const Symbol *iname) {
    Polynomial stride = polynomial_constant(0);
    for (int axis = 0; axis < access->count; axis++) {
        if (!expr_mentions(access->args[axis], iname))
            continue;
        const Polynomial subscript = polynomial_expanded(access->args[axis]);
        const Polynomial next = polynomial_linear(index_offset(kernel, iname->expr, 1));
        FOR_EACH (term, subscript.terms)
            FOR_EACH (atom, term.atoms)
                if (atom != iname->expr && expr_mentions(atom, iname))
                    return NULL;
        const Polynomial step =
            polynomial_add(polynomial_substitute(subscript, iname->expr, next), -1, subscript);
        const Expr *of_axis = variable_stride(kernel, access->symbol->variable, axis);
        stride = polynomial_add(stride, 1, polynomial_multiply(step, polynomial_linear(of_axis)));
    }
    const Expr *result = polynomial_expr(kernel, stride);
    return expr_is_of_arguments(result) ? formula_string(result) : NULL;
}

/* A subscript with a computed scalar may move with any loop. */
static bool follows_data(const Expr *access) {
    for (int axis = 0; axis < access->count; axis++) {
        SymbolList symbols = expr_symbols(access->args[axis]);
        FOR_EACH (symbol, symbols)
            if (symbol_is_temporary(symbol) && symbol->variable->rank == 0)
                return true;
    }
    return false;
}

static Stream describe(Kernel *kernel, Access access, SymbolList inames) {
    const Symbol *fastest = fastest_iname(kernel, inames);
    const bool is_erratic = follows_data(access.expr);
    Stream stream = {.variable = access.expr->symbol->variable,
                     .is_write = access.is_write,
                     .is_exact = true,
                     .stride = "0",
                     .count = polynomial_constant(0)};
    FOR_EACH (iname, inames) {
        if (!is_erratic && !expr_mentions(access.expr, iname))
            continue;
        const char *stride = is_erratic ? NULL : stride_along(kernel, access.expr, iname);
        PUSH(scratch(), &stream.inames, iname->name);
        PUSH(scratch(), &stream.strides, stride);
        if (iname == fastest)
            stream.stride = stride;
    }
    return stream;
}

static Stream *stream_like(Traffic *traffic, Stream stream) {
    const char *key = format_string("%s %d %s", stream.variable->symbol->name, stream.is_write,
                                    stream.stride ? stream.stride : "?");
    FOR_EACH (stride, stream.strides)
        key = format_string("%s;%s:%s", key, stream.inames.items[stride_index],
                            stride ? stride : "?");
    const uint64_t hash = hash_bytes(key, strlen(key)) | 1;
    Stream *known = table_get_number(&traffic->by_description, hash);
    if (!known) {
        known = arena_copy(scratch(), &stream, 1, sizeof stream);
        table_set_number(&traffic->by_description, hash, known);
        PUSH(scratch(), &traffic->streams, known);
    }
    return known;
}

static void note(Traffic *traffic, Access access) {
    Census *census = &traffic->census;
    const Instances instances = census_instances(census, access.statement, access.context);
    Stream *stream = stream_like(traffic, describe(census->kernel, access, instances.inames));
    stream->count = polynomial_add(
        stream->count, 1,
        count_points(&census->counter, instances.condition, instances.inames, instances.hidden));
    stream->is_exact &= instances.is_exact && !statement_is_call(access.statement);
}

static const char *space_name(const Variable *variable) {
    if (variable->role != PLM_TEMPORARY || variable->space == PLM_SPACE_GLOBAL)
        return "global";
    return variable->space == PLM_SPACE_LOCAL ? "local" : "private";
}

static void report_stream(Report *item, Kernel *kernel, const Stream *stream) {
    report_add_text(item, "variable", stream->variable->symbol->name);
    report_add_text(item, "direction", stream->is_write ? "write" : "read");
    report_add_text(item, "dtype", dtypes[stream->variable->dtype].name);
    report_add_text(item, "space", space_name(stream->variable));
    report_add_text(item, "stride", stream->stride);
    Report *strides = report_add_record(item, "strides");
    FOR_EACH (stride, stream->strides)
        report_add_text(strides, stream->inames.items[stride_index], stride);
    report_add_count(item, "times", kernel, stream->count);
    report_add_flag(item, "is_exact", stream->is_exact);
}

void count_accesses(Report *record, const Kernel *kernel, const char *within) {
    Traffic traffic = {.census = census_of(kernel, within)};
    FOR_EACH (statement, traffic.census.statements) {
        job_poll();
        AccessList accesses = {0};
        statement_add_accesses(&accesses, statement, VIEW_BUFFERS);
        FOR_EACH (access, accesses) {
            const Variable *variable = access.expr->symbol->variable;
            if (!variable->is_effects && (variable->rank > 0 || variable->role == PLM_ARRAY))
                note(&traffic, access);
        }
    }
    Report *list = report_add_list(record, "accesses");
    Polynomial bytes = polynomial_constant(0);
    FOR_EACH (stream, traffic.streams) {
        report_stream(report_add_record(list, NULL), traffic.census.kernel, stream);
        bytes = polynomial_add(bytes, dtypes[stream->variable->dtype].size, stream->count);
    }
    report_add_count(record, "accessed_bytes", traffic.census.kernel, bytes);
}
