/* A kernel as a listing, with its statements in the blocks of the kernel language. */
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/intern.h"
#include "ir/nest.h"
#include "ir/print.h"

const char *const space_names[] = {
    [PLM_SPACE_PRIVATE] = "private", [PLM_SPACE_LOCAL] = "local", [PLM_SPACE_GLOBAL] = "global"};

static void start_line(Text *text, int depth) {
    for (int level = 0; level <= depth; level++)
        text_add(text, "    ");
}

static void print_exprs(Text *text, const char *before, int count, const Expr *const *exprs,
                        const char *after) {
    text_add(text, before);
    for (int index = 0; index < count; index++) {
        text_add(text, index ? ", " : "");
        if (exprs && exprs[index])
            expr_print(text, exprs[index], NULL);
        else
            text_add(text, "auto");
    }
    text_add(text, after);
}

static void print_layout(Text *text, const Variable *variable) {
    if (variable->base && variable->rank)
        print_exprs(text, ", base (", variable->rank, variable->base, ")");
    if (variable->strides)
        print_exprs(text, ", strides (", variable->rank, variable->strides, ")");
    if (variable->offset)
        print_exprs(text, ", offset ", 1, &variable->offset, "");
    for (int position = 0; variable->nesting && position < variable->rank; position++)
        text_printf(text, "%s%d", position ? " " : ", axis order ", variable->nesting[position]);
    if (!variable->nesting && (variable->flags & PLM_FORTRAN_ORDER))
        text_add(text, ", Fortran order");
}

static void print_variable(Text *text, const Variable *variable) {
    text_printf(text, "    %s: %s", variable->symbol->name,
                variable->c_type ? variable->c_type : dtypes[variable->dtype].name);
    if (variable->rank > 0 || variable->role == PLM_ARRAY)
        print_exprs(text, "[", variable->rank, variable->shape, "]");
    print_layout(text, variable);
    if (variable->space != PLM_SPACE_AUTO)
        text_printf(text, ", %s", space_names[variable->space]);
    text_add(text, variable->flags & PLM_INPUT ? ", input" : "");
    text_add(text, variable->flags & PLM_OUTPUT ? ", output" : "");
    text_add(text, variable->flags & PLM_READ_ONLY ? ", read-only" : "");
    text_add(text, variable->initializer ? ", initialized\n" : "\n");
}

static void print_variables(Text *text, const char *heading, SymbolList variables) {
    text_add(text, variables.count ? heading : "");
    FOR_EACH (symbol, variables)
        print_variable(text, symbol->variable);
}

static void print_domains(Text *text, const Kernel *kernel) {
    text_add(text, kernel->domains.count ? "domains\n" : "");
    FOR_EACH (domain, kernel->domains) {
        text_add(text, "    { [");
        FOR_EACH (iname, domain->inames)
            text_printf(text, "%s%s", iname_index ? ", " : "", iname->name);
        text_add(text, "] : ");
        condition_print(text, domain->condition);
        text_add(text, " }\n");
    }
    if (expr_is_bool(kernel->assumptions, true))
        return;
    text_add(text, "assumptions\n    ");
    condition_print(text, kernel->assumptions);
    text_char(text, '\n');
}

static void print_directives(Text *text, const Kernel *kernel) {
    const char *heading = "tags\n";
    FOR_EACH (domain, kernel->domains) {
        FOR_EACH (iname, domain->inames) {
            const char *tag = iname_tag_string(iname);
            const int *slabs = iname->iname->slabs;
            if (!tag && !slabs[0] && !slabs[1])
                continue;
            text_printf(text, "%s    %s: %s", heading, iname->name, tag ? tag : "for");
            if (slabs[0] || slabs[1])
                text_printf(text, ", slabs (%d, %d)", slabs[0], slabs[1]);
            text_char(text, '\n');
            heading = "";
        }
    }
    text_add(text, kernel->priorities.count ? "priorities\n" : "");
    FOR_EACH (priority, kernel->priorities)
        text_printf(text, "    %s outside %s\n", priority.outer->name, priority.inner->name);
}

static void print_fusions(Text *text, const Kernel *kernel) {
    FOR_EACH (fusion, kernel->fusions) {
        text_add(text, fusion_index ? "   " : "fusions\n   ");
        FOR_EACH (statement, kernel->statements)
            if (statement->fusion == fusion_index + 1)
                text_printf(text, " %s", statement->id ? statement->id : "");
        text_add(text, ": one sweep");
        if (fusion.time)
            text_printf(text, " for %d steps of %s", fusion.steps, fusion.time->name);
        for (int axis = 0; axis < FUSION_MAX_AXES; axis++)
            if (fusion.tiles[axis])
                text_printf(text, ", tiles of %d on axis %d", fusion.tiles[axis], axis);
        text_printf(text, "%s%s\n", fusion.has_threads ? ", threads" : "",
                    fusion.has_vectors ? ", vectors" : "");
    }
}

static void print_rules(Text *text, SymbolList rules) {
    text_add(text, rules.count ? "rules\n" : "");
    FOR_EACH (symbol, rules) {
        text_printf(text, "    %s(", symbol->name);
        FOR_EACH (parameter, symbol->rule->parameters)
            text_printf(text, "%s%s", parameter_index ? ", " : "", parameter);
        text_add(text, ") := ");
        expr_print(text, symbol->rule->body, symbol->rule);
        text_char(text, '\n');
    }
}

static void print_extern(Text *text, const Symbol *symbol) {
    static const char *const accesses[] = {"", "in ", "out ", "inout "};
    const Callee *callee = symbol->callee;
    const bool is_function = callee->kind == CALLEE_FUNCTION;
    text_printf(text, "    extern %s%s %s%s", is_function && !callee->has_effects ? "pure " : "",
                callee->result ? dtypes[callee->result].name : "void", symbol->name,
                is_function ? "(" : "");
    FOR_EACH (formal, callee->formals)
        text_printf(text, "%s%s%s%s", formal_index ? ", " : "", accesses[formal.access],
                    formal.dtype ? dtypes[formal.dtype].name : "pointer", formal.access ? "*" : "");
    text_add(text, is_function ? ")\n" : "\n");
}

static void print_words(Text *text, const char *heading, StringList words, const char *between) {
    if (words.count)
        text_printf(text, "%s\n    %s\n", heading, join_list(words, between));
}

static void print_linkage(Text *text, const Kernel *kernel) {
    const char *heading = "functions\n";
    FOR_EACH (symbol, kernel->callees)
        if (symbol->callee->kind == CALLEE_FUNCTION || symbol->callee->kind == CALLEE_CONSTANT) {
            text_add(text, heading);
            print_extern(text, symbol);
            heading = "";
        }
    print_words(text, "preambles", kernel->preambles, "\n    ");
    print_words(text, "compile flags", kernel->compile_flags, " ");
    print_words(text, "link flags", kernel->link_flags, " ");
}

static void print_assignment(Text *text, const Statement *statement) {
    if (!statement_is_call(statement)) {
        expr_print(text, statement->target, NULL);
        text_add(text, " = ");
    }
    expr_print(text, statement->value, NULL);
    text_add(text, "  {id=");
    text_add(text, statement->id ? statement->id : "");
    FOR_EACH (tag, statement->tags)
        text_printf(text, "%s%s", tag_index ? ":" : ", tags=", tag);
    text_add(text, statement->flags & STATEMENT_ATOMIC ? ", atomic" : "");
    text_add(text, "}\n");
}

static void close_blocks(Text *text, int from, int to) {
    for (int depth = from - 1; depth >= to; depth--) {
        start_line(text, depth);
        text_add(text, "end\n");
    }
}

static bool shares_guard(const Statement *first, const Statement *second) {
    return first->guard && first->guard == second->guard &&
           first->loops.count == second->loops.count &&
           statements_shared_depth(first, second) == first->loops.count;
}

/* Counts a guard as one more block. */
static int shared_blocks(const Statement *first, const Statement *second) {
    return statements_shared_depth(first, second) + shares_guard(first, second);
}

static void print_barriers(Text *text, const Statement *statement, int depth) {
    static const struct {
        unsigned flag;
        const char *line;
    } barriers[] = {{STATEMENT_AFTER_BARRIER, "... gbarrier\n"},
                    {STATEMENT_AFTER_LOCAL_BARRIER, "... lbarrier\n"},
                    {STATEMENT_IN_STEP, "... gbarrier in each step of\n"},
                    {STATEMENT_IN_LOCAL_STEP, "... lbarrier in each step of\n"}};
    for (int index = 0; index < COUNT_OF(barriers); index++)
        if (statement->flags & barriers[index].flag) {
            start_line(text, depth);
            text_add(text, barriers[index].line);
        }
}

static void print_statements(Text *text, const char *heading, StatementList statements) {
    text_add(text, statements.count ? heading : "");
    int open = 0;
    FOR_EACH (statement, statements) {
        int kept =
            statement_index ? shared_blocks(statements.items[statement_index - 1], statement) : 0;
        close_blocks(text, open, kept);
        print_barriers(text, statement, kept);
        for (open = kept; open < statement->loops.count; open++) {
            start_line(text, open);
            text_printf(text, "for %s\n", statement->loops.items[open].iname->name);
        }
        if (statement->guard && open == statement->loops.count) {
            start_line(text, open++);
            print_exprs(text, "if ", 1, &statement->guard, "\n");
        }
        start_line(text, open);
        print_assignment(text, statement);
    }
    close_blocks(text, open, 0);
}

void kernel_print(Text *text, const Kernel *kernel) {
    kernel_require_stack(kernel);
    StatementList ordered = kernel_ordered_statements(kernel);
    StatementList fills = {kernel->statements.items, kernel->statements.count - ordered.count, 0};
    text_printf(text, "kernel %s\n", kernel->name);
    print_variables(text, "arguments\n", kernel->arguments);
    print_domains(text, kernel);
    print_directives(text, kernel);
    print_fusions(text, kernel);
    print_variables(text, "temporaries\n", kernel->temporaries);
    print_linkage(text, kernel);
    print_rules(text, kernel->rules);
    print_statements(text, "fills\n", fills);
    print_statements(text, "statements\n", ordered);
}
