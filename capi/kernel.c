/* Looking at kernels and their variables. */
#include "boundary.h"

#include "ir/print.h"

plm_kernel *plm_kernel_retain(plm_kernel *kernel) {
    return kernel ? kernel_retain(kernel) : NULL;
}

void plm_kernel_release(plm_kernel *kernel) {
    kernel_release(kernel);
}

const char *plm_kernel_name(const plm_kernel *kernel) {
    return kernel ? kernel->name : NULL;
}

plm_status plm_kernel_print(char **out, const plm_kernel *kernel) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    Text *text = text_new();
    kernel_print(text, kernel);
    *out = text_take(text);
    JOB_END();
}

static const Variable *variable_at(SymbolList variables, int index) {
    return index >= 0 && index < variables.count ? variables.items[index]->variable : NULL;
}

int plm_kernel_argument_count(const plm_kernel *kernel) {
    return kernel ? kernel->arguments.count : 0;
}

const plm_variable *plm_kernel_argument(const plm_kernel *kernel, int index) {
    return kernel ? variable_at(kernel->arguments, index) : NULL;
}

int plm_kernel_temporary_count(const plm_kernel *kernel) {
    return kernel ? kernel->temporaries.count : 0;
}

const plm_variable *plm_kernel_temporary(const plm_kernel *kernel, int index) {
    return kernel ? variable_at(kernel->temporaries, index) : NULL;
}

plm_status plm_kernel_inames(char **out, const plm_kernel *kernel) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    Text *text = text_new();
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            text_printf(text, "%s%s", text->length ? "," : "", iname->name);
    *out = text_take(text);
    JOB_END();
}

const char *plm_variable_name(const plm_variable *variable) {
    return variable ? variable->symbol->name : NULL;
}

plm_role plm_variable_role(const plm_variable *variable) {
    return variable ? variable->role : PLM_ARRAY;
}

plm_dtype plm_variable_dtype(const plm_variable *variable) {
    return variable ? variable->dtype : PLM_DTYPE_AUTO;
}

int plm_variable_rank(const plm_variable *variable) {
    return variable ? variable->rank : 0;
}

unsigned plm_variable_flags(const plm_variable *variable) {
    return variable ? variable->flags : 0;
}

plm_status plm_variable_extent(char **out, const plm_variable *variable, int axis) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(variable);
    if (axis < 0 || axis >= variable->rank)
        fail(PLM_ERROR_USAGE, "'%s' has no axis %d", variable->symbol->name, axis);
    Text *text = text_new();
    if (variable->shape[axis])
        expr_print(text, variable->shape[axis], NULL);
    else
        text_add(text, "auto");
    *out = text_take(text);
    JOB_END();
}
