/* Each node under an unrolled loop is printed once, as a template with holes for the numbers that
 * differ. A copy then costs integer arithmetic and a copy of bytes. */
#include "emit/statement.h"

#include "base/limits.h"
#include "ir/rewrite.h"

typedef struct Template {
    const char *bytes; /* NULL until a copy needs it, so that dead code declares nothing */
    size_t length;
    HoleList holes;
} Template;

/* One of the conditions that an `if` joins with `and`. */
typedef struct Clause {
    const Expr *condition;
    bool is_fixed; /* by the unrolled inames */
    Template template;
} Clause;

/* What is kept of a node from one copy to the next. */
typedef struct Pattern {
    const Node *node;
    Template template;
    LIST(Clause) clauses;
    struct Pattern *body, *otherwise;
} Pattern;

static int64_t evaluate_bound(const Node *loop, const Expr *bound, const int64_t *values) {
    int64_t value;
    if (!expr_evaluate(&value, bound, values))
        fail(PLM_ERROR_LIMIT, "a bound of the unrolled loop '%s' does not fit in 64 bits",
             loop->iname->name);
    return value;
}

/* Also sets the iname to its first value. */
static int64_t start_loop(const Node *loop, int64_t *values) {
    int64_t lower = evaluate_bound(loop, loop->lower, values);
    int64_t upper = evaluate_bound(loop, loop->upper, values);
    values[loop->iname->id] = lower;
    if (upper < lower)
        return 0;
    uint64_t steps = ((uint64_t)upper - (uint64_t)lower) / (uint64_t)loop->step;
    return steps < INT64_MAX ? (int64_t)steps + 1 : INT64_MAX;
}

static void advance_loop(const Node *loop, int64_t *values) {
    values[loop->iname->id] = wrapping_multiply_add(values[loop->iname->id], loop->step, 1);
}

bool bounds_unrolled_loop(const Node *node, const Symbol *iname) {
    if (node->kind == NODE_LOOP && node->is_unrolled &&
        (expr_mentions(node->lower, iname) || expr_mentions(node->upper, iname)))
        return true;
    FOR_EACH (child, node->body)
        if (bounds_unrolled_loop(child, iname))
            return true;
    FOR_EACH (child, node->otherwise)
        if (bounds_unrolled_loop(child, iname))
            return true;
    return false;
}

static int64_t list_size(NodeList nodes, int64_t most, int64_t *values) {
    int64_t size = 0;
    for (int index = 0; index < nodes.count && size <= most; index++)
        size += unrolled_size(nodes.items[index], most, values);
    return size;
}

/* An iteration that prints nothing counts too, since it takes time. */
int64_t unrolled_size(const Node *node, int64_t most, int64_t *values) {
    if (node->kind == NODE_ASSIGN)
        return 1;
    if (node->kind != NODE_LOOP || !node->is_unrolled)
        return list_size(node->body, most, values) + list_size(node->otherwise, most, values);
    const int64_t iterations = start_loop(node, values);
    if (iterations > most)
        return most + 1;
    const bool varies = bounds_unrolled_loop(node, node->iname);
    int64_t size = 0;
    for (int64_t done = 0; done < iterations && size <= most; advance_loop(node, values)) {
        int64_t copies = varies ? 1 : iterations;
        int64_t each = list_size(node->body, most, values);
        size += copies * (each ? each : 1);
        done += copies;
    }
    return size > most ? most + 1 : size;
}

/* What is printed between these two calls is taken back out of the text. */
static size_t begin_template(Printer *printer, Template *template) {
    printer->holes = &template->holes;
    return printer->text->length;
}

static void end_template(Printer *printer, Template *template, size_t start) {
    template->length = printer->text->length - start;
    template->bytes = arena_string(scratch(), printer->text->bytes + start, template->length);
    for (int index = 0; index < template->holes.count; index++)
        template->holes.items[index].position -= start;
    printer->text->length = start;
    printer->holes = NULL;
}

static int64_t hole_value(const Hole *hole, const int64_t *values) {
    int64_t sum = hole->constant;
    for (int index = 0; index < hole->terms.count; index++) {
        const Term *term = &hole->terms.items[index];
        int64_t value;
        if (term->atom->kind == EXPR_NAME)
            value = values[term->atom->symbol->id];
        else
            ENSURE(expr_evaluate(&value, term->atom, values));
        sum = wrapping_multiply_add(sum, term->coefficient, value);
    }
    return sum;
}

static void print_hole(Text *text, const Hole *hole, int64_t value) {
    if (hole->is_offset) {
        bool is_subtracted = value < 0 && value != INT64_MIN;
        if (!value)
            return;
        text_append(text, is_subtracted ? " - " : " + ", 3);
        value = is_subtracted ? -value : value;
    }
    print_integer(text, value, PLM_INT64);
}

static void print_copy(Printer *printer, const Template *template) {
    Text *text = printer->text;
    size_t copied = 0;
    for (int index = 0; index < template->holes.count; index++) {
        const Hole *hole = &template->holes.items[index];
        text_append(text, template->bytes + copied, hole->position - copied);
        copied = hole->position;
        print_hole(text, hole, hole_value(hole, printer->values));
    }
    text_append(text, template->bytes + copied, template->length - copied);
}

static void copy_node(Printer *printer, Pattern *pattern);

static void copy_nodes(Printer *printer, Pattern **patterns, NodeList nodes) {
    if (!*patterns) {
        *patterns = NEW_ARRAY(scratch(), Pattern, nodes.count);
        FOR_EACH (node, nodes)
            (*patterns)[node_index].node = node;
    }
    for (int index = 0; index < nodes.count; index++)
        copy_node(printer, &(*patterns)[index]);
}

static void copy_line(Printer *printer, Pattern *pattern, void (*print)(Printer *, const Node *)) {
    if (!pattern->template.bytes) {
        size_t start = begin_template(printer, &pattern->template);
        print(printer, pattern->node);
        end_template(printer, &pattern->template, start);
    }
    print_indent(printer);
    print_copy(printer, &pattern->template);
}

static void copy_loop(Printer *printer, Pattern *pattern) {
    const Node *loop = pattern->node;
    ranges_enter_loop(&printer->ranges, loop);
    if (!loop->is_unrolled) {
        copy_line(printer, pattern, print_loop_head);
        printer->depth++;
        copy_nodes(printer, &pattern->body, loop->body);
        print_block_end(printer, false);
        return;
    }
    printer->bindings[loop->iname->id].is_unrolled = true;
    for (int64_t left = start_loop(loop, printer->values); left > 0; left--) {
        copy_nodes(printer, &pattern->body, loop->body);
        advance_loop(loop, printer->values);
    }
    printer->bindings[loop->iname->id].is_unrolled = false;
}

static void find_clauses(Printer *printer, Pattern *pattern) {
    ExprList conditions = expr_conjuncts(pattern->node->condition);
    FOR_EACH (condition, conditions) {
        bool is_fixed =
            mentions_only_unrolled(printer, condition) && condition_is_affine(condition);
        PUSH(scratch(), &pattern->clauses, (Clause){.condition = condition, .is_fixed = is_fixed});
    }
}

typedef enum Verdict { VERDICT_FALSE, VERDICT_TRUE, VERDICT_OPEN } Verdict;

static Verdict decide(Printer *printer, const Clause *clause) {
    int64_t value;
    if (!clause->is_fixed || !expr_evaluate(&value, clause->condition, printer->values))
        return VERDICT_OPEN;
    return value ? VERDICT_TRUE : VERDICT_FALSE;
}

static Verdict decide_all(Printer *printer, const Pattern *pattern) {
    Verdict verdict = VERDICT_TRUE;
    for (int index = 0; index < pattern->clauses.count && verdict != VERDICT_FALSE; index++) {
        Verdict own = decide(printer, &pattern->clauses.items[index]);
        verdict = own == VERDICT_TRUE ? verdict : own;
    }
    return verdict;
}

static void copy_open_clauses(Printer *printer, Pattern *pattern) {
    const char *separator = "if (";
    print_indent(printer);
    for (int index = 0; index < pattern->clauses.count; index++) {
        Clause *clause = &pattern->clauses.items[index];
        if (decide(printer, clause) != VERDICT_OPEN)
            continue;
        if (!clause->template.bytes) {
            size_t start = begin_template(printer, &clause->template);
            print_as(printer, clause->condition, PLM_BOOL,
                     pattern->clauses.count > 1 ? LEVEL_COMPARE : LEVEL_ANY);
            end_template(printer, &clause->template, start);
        }
        text_add(printer->text, separator);
        print_copy(printer, &clause->template);
        separator = " && ";
    }
    text_add(printer->text, ") {\n");
}

static void copy_if(Printer *printer, Pattern *pattern) {
    const Node *node = pattern->node;
    if (!pattern->clauses.count)
        find_clauses(printer, pattern);
    const Verdict verdict = decide_all(printer, pattern);
    if (verdict == VERDICT_OPEN) {
        copy_open_clauses(printer, pattern);
        printer->depth++;
    }
    if (verdict != VERDICT_FALSE)
        copy_nodes(printer, &pattern->body, node->body);
    if (verdict == VERDICT_OPEN && node->otherwise.count)
        print_block_end(printer, true);
    if (verdict != VERDICT_TRUE)
        copy_nodes(printer, &pattern->otherwise, node->otherwise);
    if (verdict == VERDICT_OPEN)
        print_block_end(printer, false);
}

static void copy_node(Printer *printer, Pattern *pattern) {
    if (pattern->node->kind == NODE_ASSIGN)
        copy_line(printer, pattern, print_assignment);
    else if (pattern->node->kind == NODE_LOOP)
        copy_loop(printer, pattern);
    else
        copy_if(printer, pattern);
}

void print_unrolled(Printer *printer, const Node *loop) {
    printer->unrolled_statements += unrolled_size(loop, LIMIT_UNROLLED_STATEMENTS, printer->values);
    if (printer->unrolled_statements > LIMIT_UNROLLED_STATEMENTS)
        fail(PLM_ERROR_LIMIT, "unrolling the loop '%s' would pass the limit of %d statements",
             loop->iname->name, LIMIT_UNROLLED_STATEMENTS);
    Pattern pattern = {.node = loop};
    copy_loop(printer, &pattern);
}
