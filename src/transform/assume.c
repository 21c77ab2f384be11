#include "transform/transform.h"

#include "ir/print.h"
#include "ir/rewrite.h"
#include "parse/parse.h"
#include "poly/formula.h"
#include "transform/variables.h"

void assume(Kernel *kernel, const char *text) {
    const Expr *condition = parse_assumptions(kernel, text);
    SymbolList parameters = expr_symbols(condition);
    FOR_EACH (parameter, parameters)
        require_size(kernel, parameter->name);
    kernel->assumptions = expr_and(kernel, kernel->assumptions, condition);
    if (!formula_is_satisfiable(kernel, kernel->assumptions))
        fail(PLM_ERROR_TRANSFORM, "the assumptions can never all hold: %s",
             expr_string(kernel->assumptions));
}
