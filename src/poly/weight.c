#include "poly/weight.h"

#include "base/limits.h"

enum { GREATEST_WEIGHT = 10 };

static int capped(int weight) {
    return weight < GREATEST_WEIGHT ? weight : GREATEST_WEIGHT;
}

/* None divides another. The strides of tiles and of flattened arrays add only one. */
typedef struct Factors {
    int64_t items[LIMIT_SOLVER_FACTORS + 1];
    int count;
} Factors;

static void add_factor(Factors *factors, int64_t factor) {
    bool is_new = (factor < -1 || factor > 1) && factors->count < COUNT_OF(factors->items);
    for (int index = 0; is_new && index < factors->count; index++)
        is_new = factor % factors->items[index] && factors->items[index] % factor;
    if (is_new)
        factors->items[factors->count++] = factor;
}

static void add_factors(Factors *factors, const Expr *expr) {
    for (int arg = 0; arg < expr->count; arg++) {
        if (expr->kind == EXPR_PRODUCT && expr->args[arg]->kind == EXPR_INT)
            add_factor(factors, expr->args[arg]->integer);
        add_factors(factors, expr->args[arg]);
    }
}

/* The greatest number of such factors in one comparison. */
static int count_factors(const Expr *condition) {
    Factors factors = {0};
    if (expr_is_comparison(condition)) {
        add_factors(&factors, condition);
        return factors.count;
    }
    int most = 0;
    for (int arg = 0; arg < condition->count; arg++) {
        const int count = count_factors(condition->args[arg]);
        most = count > most ? count : most;
    }
    return most;
}

static int knapsack_size(const Question *question) {
    const int factors = count_factors(question->formula);
    return factors < question->dimensions ? factors : question->dimensions;
}

bool is_knapsack(const Question *question) {
    enum { HARMLESS_FACTORS = 4 };
    return knapsack_size(question) > HARMLESS_FACTORS;
}

/* Past the limit, integers grow in isl's Hermite form, which counts no operations. */
static int weight_of_factors(const Question *question) {
    enum { PAIRS_PER_WEIGHT = 64 };
    const int factors = knapsack_size(question);
    if (factors > LIMIT_SOLVER_FACTORS)
        fail(PLM_ERROR_LIMIT,
             "an affine subscript or condition passes the limit of %d factors of which none "
             "divides another",
             LIMIT_SOLVER_FACTORS);
    return 1 + factors * factors / PAIRS_PER_WEIGHT;
}

/* A tableau has a column for each name, and about as many rows. */
int operations_for_size(const Question *question) {
    enum { ENTRIES_PER_WEIGHT = 64 };
    const int most = LIMIT_SOLVER_OPERATIONS /
                     capped(1 + question->dimensions * question->dimensions / ENTRIES_PER_WEIGHT) /
                     weight_of_factors(question);
    return question->operations < most ? question->operations : most;
}

/* Adds those of names from `first` on. False if `expr` has no such name. */
static bool add_divisions(Table *divisions, const Expr *expr, int first) {
    bool has_name = expr->kind == EXPR_NAME && expr->symbol->id >= first;
    for (int arg = 0; arg < expr->count; arg++)
        has_name |= add_divisions(divisions, expr->args[arg], first);
    if (has_name && (expr->kind == EXPR_FLOOR_DIVIDE || expr->kind == EXPR_MODULO))
        table_set(divisions, expr, expr);
    return has_name;
}

/* Solving for a name within a division brings more divisions, and ever larger integers. */
int operations_for_solving(const Question *question) {
    enum { WEIGHT_PER_DIVISION = 3 };
    Table divisions = {0};
    add_divisions(&divisions, question->formula, question->dimensions - question->sought);
    return question->operations / capped(1 + WEIGHT_PER_DIVISION * (int)divisions.count);
}
