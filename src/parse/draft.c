#include "parse/draft.h"

#include "base/limits.h"
#include "ir/rewrite.h"

#include <stdio.h>
#include <string.h>

static void describe_place(char *out, size_t size, const void *subject) {
    const Place *place = subject;
    if (place->line)
        (void)snprintf(out, size, "line %d, column %d", place->line, place->column);
}

void place_focus(const Place *place) {
    job_focus(describe_place, place);
}

void draft_init(Draft *draft, Kernel *kernel) {
    static const Options no_options;
    draft->kernel = kernel;
    draft->open = NEW(&draft->arena, Block);
    draft->open->options = &no_options;
    PUSH(&draft->arena, &draft->blocks, draft->open);
}

void draft_add_domain(Draft *draft, SymbolList inames, const Expr *condition) {
    FOR_EACH (iname, inames) {
        symbol_claim(draft->kernel, iname->name);
        iname->iname = NEW(&draft->kernel->arena, Iname);
        iname->kind = SYMBOL_INAME;
    }
    PUSH(&draft->arena, &draft->domains, (Domain){LIST_COPY(&draft->arena, inames), condition});
}

void draft_add_priority(Draft *draft, SymbolList inames) {
    for (int inner = 1; inner < inames.count; inner++)
        PUSH(&draft->arena, &draft->priorities,
             (Priority){inames.items[inner - 1], inames.items[inner]});
}

void draft_infer_arguments(Draft *draft, Symbol *symbol) {
    Vacancy vacancy = {symbol, draft->kernel->arguments.count};
    PUSH(&draft->arena, &draft->vacancies, vacancy);
    draft->infers_arguments |= !symbol;
}

typedef struct Binder {
    Rewriter rewriter;
    const char *rule;
    Table parameters;
} Binder;

static const Expr *bind_parameters(Rewriter *rewriter, const Expr *expr) {
    const Binder *binder = (const Binder *)rewriter;
    if (expr->kind == EXPR_NAME) {
        const Expr *parameter = table_get(&binder->parameters, expr->symbol);
        return parameter ? parameter : expr;
    }
    if (expr->kind == EXPR_INDEX && table_get(&binder->parameters, expr->symbol))
        fail(PLM_ERROR_NAME, "'%s' is a parameter of rule '%s', so it cannot be subscripted",
             expr->symbol->name, binder->rule);
    for (int index = 1; expr_binds_inames(expr) && index < expr->count; index++)
        if (table_get(&binder->parameters, expr->args[index]->symbol))
            fail(PLM_ERROR_NAME, "'%s' is a parameter of rule '%s', so it cannot be reduced over",
                 expr->args[index]->symbol->name, binder->rule);
    return rewrite_args(rewriter, expr);
}

void draft_add_rule(Draft *draft, const char *name, SymbolList parameters, const Expr *body) {
    Kernel *kernel = draft->kernel;
    Symbol *symbol = symbol_claim(kernel, name);
    Binder binder = {.rewriter = {kernel, bind_parameters, HAS_NAME | HAS_INDEX, {0}},
                     .rule = name};
    StringList names = {0};
    FOR_EACH (parameter, parameters) {
        if (table_get(&binder.parameters, parameter))
            fail(PLM_ERROR_NAME, "rule '%s' has two parameters named '%s'", name, parameter->name);
        table_set(&binder.parameters, parameter,
                  expr_node(kernel, EXPR_PARAMETER, parameter_index, 0, NULL));
        PUSH(scratch(), &names, parameter->name);
    }
    rule_declare(kernel, symbol, names, rewrite(&binder.rewriter, body));
}

static const char *keep_string(Draft *draft, const char *text) {
    return text ? arena_string(&draft->arena, text, strlen(text)) : NULL;
}

static StringList join_strings(Draft *draft, StringList kept, StringList more) {
    StringList all = LIST_COPY(&draft->arena, kept);
    FOR_EACH (text, more)
        PUSH(&draft->arena, &all, keep_string(draft, text));
    return all;
}

/* The open block's options and `own`, without the condition. */
static const Options *merge_options(Draft *draft, const Options *own) {
    const Options *outer = draft->open->options;
    if (!own)
        return outer;
    Options *all = NEW(&draft->arena, Options);
    all->id = keep_string(draft, own->id);
    all->id_prefix = own->id_prefix ? keep_string(draft, own->id_prefix) : outer->id_prefix;
    all->dependencies = join_strings(draft, outer->dependencies, own->dependencies);
    all->tags = join_strings(draft, outer->tags, own->tags);
    all->inames = LIST_COPY(&draft->arena, outer->inames);
    FOR_EACH (iname, own->inames)
        PUSH(&draft->arena, &all->inames, iname);
    FOR_EACH (duplicate, own->duplicates)
        PUSH(&draft->arena, &all->duplicates, duplicate);
    all->is_search = own->is_search;
    all->has_exact_inames = outer->has_exact_inames || own->has_exact_inames;
    all->overridden_loops =
        own->has_exact_inames ? draft->open->loop_count : outer->overridden_loops;
    all->has_exact_dependencies = outer->has_exact_dependencies || own->has_exact_dependencies;
    all->is_atomic = outer->is_atomic || own->is_atomic;
    return all;
}

void draft_add_statement(Draft *draft, const Expr *target, const Expr *value,
                         const Options *options, Place place) {
    if (draft->entries.count == LIMIT_STATEMENTS)
        fail(PLM_ERROR_LIMIT, "the kernel passes the limit of %d statements", LIMIT_STATEMENTS);
    Statement *statement = NEW(&draft->kernel->arena, Statement);
    draft->has_nops |= !target;
    statement->place = place;
    statement->target = target;
    statement->value = value;
    statement->guard = options ? options->condition : NULL;
    Entry entry = {statement, draft->open, merge_options(draft, options)};
    statement->flags |= entry.options->is_atomic ? STATEMENT_ATOMIC : 0;
    FOR_EACH (tag, entry.options->tags)
        PUSH(&draft->kernel->arena, &statement->tags, kernel_string(draft->kernel, tag));
    PUSH(&draft->arena, &draft->entries, entry);
}

void draft_add_search(Draft *draft, const Expr *value, const Expr *position, const Expr *search,
                      Options options, Place place) {
    Kernel *kernel = draft->kernel;
    if (options.duplicates.count || options.is_atomic)
        fail(PLM_ERROR_SYNTAX, "argmin and argmax take neither dup= nor atomic");
    Symbol *best = scalar_temporary_new(kernel, "_best", PLM_DTYPE_AUTO);
    Options part = options;
    part.id = NULL;
    part.is_search = true;
    draft_add_statement(draft, best->expr, search, &part, place);
    part.is_search = false;
    draft_add_statement(draft, value, best->expr, &part, place);
    draft_add_statement(draft, position, best->expr, &options, place);
}

static Block *open_block(Draft *draft, Place place, bool ends_with_outer) {
    Block *outer = draft->open;
    ENSURE(outer);
    Block *block = NEW(&draft->arena, Block);
    *block = (Block){.outer = outer,
                     .id = draft->blocks.count,
                     .place = place,
                     .options = outer->options,
                     .ends_with_outer = ends_with_outer,
                     .depth = outer->depth + !ends_with_outer,
                     .loop_count = outer->loop_count,
                     .condition_count = outer->condition_count};
    if (block->depth > LIMIT_BLOCK_DEPTH)
        fail(PLM_ERROR_LIMIT, "the blocks pass the limit of %d levels", LIMIT_BLOCK_DEPTH);
    PUSH(&draft->arena, &draft->blocks, block);
    draft->open = block;
    return block;
}

void draft_begin_for(Draft *draft, SymbolList inames, Place place) {
    FOR_EACH (iname, inames) {
        for (const Block *outer = draft->open; outer; outer = outer->outer)
            if (outer->iname == iname)
                fail(PLM_ERROR_NAME, "a loop over '%s' is already open", iname->name);
        Block *block = open_block(draft, place, iname_index > 0);
        block->iname = iname;
        if (++block->loop_count > LIMIT_LOOP_DEPTH)
            fail(PLM_ERROR_LIMIT, "the loops pass the limit of %d levels", LIMIT_LOOP_DEPTH);
    }
}

static Block *open_branch(Draft *draft, Choice *choice, const Expr *condition) {
    Block *block = open_block(draft, choice->place, false);
    block->choice = choice;
    block->branch = choice->conditions.count;
    if (condition)
        PUSH(&draft->arena, &choice->conditions, condition);
    choice->has_else = !condition;
    block->condition_count += choice->conditions.count;
    if (block->condition_count > LIMIT_CONDITIONS)
        fail(PLM_ERROR_LIMIT, "the branch passes the limit of %d conditions", LIMIT_CONDITIONS);
    return block;
}

void draft_begin_if(Draft *draft, const Expr *condition, Place place) {
    Choice *choice = NEW(&draft->arena, Choice);
    *choice = (Choice){.outer = draft->open, .place = place, .first = draft->entries.count};
    PUSH(&draft->arena, &draft->choices, choice);
    open_branch(draft, choice, condition);
}

void draft_begin_with(Draft *draft, const Options *options, Place place) {
    if (options->id)
        fail(PLM_ERROR_SYNTAX, "a 'with' block cannot have an id; use id_prefix");
    if (options->duplicates.count)
        fail(PLM_ERROR_SYNTAX, "a 'with' block cannot have dup=; put it on the statements");
    const Options *merged = merge_options(draft, options);
    if (options->condition) {
        draft_begin_if(draft, options->condition, place);
        draft->open->choice->is_option = true;
    } else {
        open_block(draft, place, false);
    }
    draft->open->options = merged;
}

void draft_next_branch(Draft *draft, const Expr *condition) {
    const char *keyword = condition ? "elif" : "else";
    Choice *choice = draft->open->choice;
    if (!choice || choice->is_option)
        fail(PLM_ERROR_SYNTAX, "'%s' needs an 'if' as the innermost open block", keyword);
    if (choice->has_else)
        fail(PLM_ERROR_SYNTAX, "'%s' cannot follow 'else'", keyword);
    draft->open = choice->outer;
    open_branch(draft, choice, condition);
}

void draft_end_block(Draft *draft) {
    if (!draft->open->outer)
        fail(PLM_ERROR_SYNTAX, "'end' has no block to close");
    if (draft->open->choice)
        draft->open->choice->end = draft->entries.count;
    while (draft->open->ends_with_outer)
        draft->open = draft->open->outer;
    draft->open = draft->open->outer;
}
