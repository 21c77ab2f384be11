#include "kernel_data.h"

#include "declaration.h"
#include "errors.h"

#include <string.h>

/* One item of the kernel data, on its way into the builder. */
typedef struct Item {
    Inputs *inputs;
    plm_builder *builder;
    PyObject *const *fields; /* NULL for a plain name */
    plm_role role;
    unsigned default_flags;
    const char *name; /* the current one, of those that the item lists */
} Item;

/* A field that was passed, or NULL. Later refusals name it. */
#define GIVEN(item, field) ((item)->inputs->parameter = #field, (item)->fields[FIELD_##field])

typedef plm_status (*SetAxes)(plm_builder *, const char *, int, const plm_expr *const *);
typedef plm_status (*ParseAxes)(plm_builder *, const char *, const char *);

static bool is_word(PyObject *value, const char *word) {
    return value && PyUnicode_Check(value) && PyUnicode_CompareWithASCIIString(value, word) == 0;
}

static bool is_open(PyObject *value) {
    return !value || is_word(value, "auto");
}

static bool refuse_field(const Item *item, const char *expected, PyObject *value) {
    return REFUSE(PLM_ERROR_USAGE, "%s: '%s' needs %s, not %.80R", item->name,
                  item->inputs->parameter, expected, value);
}

static bool add_flag(const Item *item, unsigned *flags, unsigned flag, PyObject *value) {
    if (!value)
        return true;
    if (!PyLong_Check(value) && !PyArray_IsScalar(value, Bool))
        return refuse_field(item, "True or False", value);
    *flags |= PyObject_IsTrue(value) > 0 ? flag : 0;
    return true;
}

static bool add_layout_flags(const Item *item, unsigned *flags) {
    PyObject *order = GIVEN(item, order);
    if (is_word(order, "F"))
        *flags |= PLM_FORTRAN_ORDER;
    else if (order && !is_word(order, "C"))
        return refuse_field(item, "'C' or 'F'", order);
    if (item->role != PLM_ARRAY)
        return true;
    PyObject *offset = item->fields[FIELD_offset];
    *flags |=
        item->default_flags & ((order ? 0 : PLM_FORTRAN_ORDER) | (offset ? 0 : PLM_ANY_OFFSET));
    *flags |= is_word(offset, "auto") ? PLM_ANY_OFFSET : 0;
    *flags |= is_word(item->fields[FIELD_strides], "auto") ? PLM_ANY_STRIDES : 0;
    return true;
}

static bool declare(const Item *item) {
    PyObject *type = GIVEN(item, dtype);
    plm_dtype dtype = PLM_DTYPE_AUTO;
    unsigned flags = 0;
    return (is_open(type) || take_dtype(item->inputs, type, &dtype)) &&
           add_layout_flags(item, &flags) &&
           add_flag(item, &flags, PLM_READ_ONLY, GIVEN(item, read_only)) &&
           add_flag(item, &flags, item->role == PLM_ARRAY ? PLM_INPUT : 0, GIVEN(item, is_input)) &&
           add_flag(item, &flags, PLM_OUTPUT, GIVEN(item, is_output)) &&
           add_flag(item, &flags, PLM_ANY_EXTENT, GIVEN(item, any_extent)) &&
           add_flag(item, &flags, PLM_ONE_BASED, GIVEN(item, one_based)) &&
           succeeded(plm_builder_declare(item->builder, item->name, item->role, dtype, flags));
}

/* `value` is a list, one entry, or, where there is `parse`, text with commas. */
static bool set_axes(const Item *item, PyObject *value, SetAxes set, ParseAxes parse) {
    Inputs *inputs = item->inputs;
    if (is_open(value))
        return true;
    if (parse && PyUnicode_Check(value)) {
        in_text text = NULL;
        return take_text(inputs, value, &text) && succeeded(parse(item->builder, item->name, text));
    }
    if (!PyTuple_Check(value) && !PyList_Check(value)) {
        in_expr only = NULL;
        return take_expr(inputs, value, &only) &&
               succeeded(set(item->builder, item->name, 1, &only));
    }
    in_count rank = 0;
    in_exprs axes = NULL;
    return take_count(inputs, value, &rank) && take_exprs(inputs, value, &axes) &&
           succeeded(set(item->builder, item->name, rank, axes));
}

static bool set_offset(const Item *item, PyObject *value) {
    if (is_open(value) || (PyLong_CheckExact(value) && PyObject_Not(value)))
        return true;
    in_expr offset = NULL;
    return take_expr(item->inputs, value, &offset) &&
           succeeded(plm_builder_set_offset(item->builder, item->name, offset));
}

static bool set_address_space(const Item *item, PyObject *value) {
    static const char *const names[] = {[PLM_SPACE_PRIVATE] = "private",
                                        [PLM_SPACE_LOCAL] = "local",
                                        [PLM_SPACE_GLOBAL] = "global"};
    if (is_open(value))
        return true;
    if (item->role == PLM_ARRAY)
        return is_word(value, "global") || refuse_field(item, "'global' for an argument", value);
    for (plm_address_space space = PLM_SPACE_PRIVATE; space <= PLM_SPACE_GLOBAL; space++)
        if (is_word(value, names[space]))
            return succeeded(plm_builder_set_address_space(item->builder, item->name, space));
    return refuse_field(item, "'private', 'local' or 'global'", value);
}

/* A contiguous array in native byte order. */
static PyObject *as_table(const Item *item, PyObject *value) {
    if (PyArray_Check(value) && PyArray_ISCARRAY_RO((PyArrayObject *)value))
        return Py_NewRef(value);
    PyObject *dtype = item->fields[FIELD_dtype];
    PyObject *values = PyImport_ImportModule("polyloom._values");
    PyObject *table = values ? PyObject_CallMethod(values, "as_table", "sOO", item->name, value,
                                                   is_open(dtype) ? Py_None : dtype)
                             : NULL;
    Py_XDECREF(values);
    return table;
}

static bool set_initializer(const Item *item, PyObject *value) {
    if (!value)
        return true;
    PyArrayObject *table = (PyArrayObject *)as_table(item, value);
    plm_dtype dtype = PLM_DTYPE_AUTO;
    bool done = table && take_dtype(item->inputs, (PyObject *)PyArray_DESCR(table), &dtype) &&
                succeeded(plm_builder_set_initializer(
                    item->builder, item->name, dtype, PyArray_NDIM(table),
                    (const int64_t *)PyArray_DIMS(table), PyArray_DATA(table)));
    Py_XDECREF(table);
    return done;
}

static bool set_c_type(const Item *item, PyObject *value) {
    in_text text = NULL;
    return !value || (take_text(item->inputs, value, &text) &&
                      succeeded(plm_builder_set_c_type(item->builder, item->name, text)));
}

static bool add_name(Item *item, const char *name) {
    item->name = item->inputs->function = name;
    if (!item->fields)
        return succeeded(strcmp(name, "...") == 0
                             ? plm_builder_infer_arguments(item->builder)
                             : plm_builder_infer_argument(item->builder, name));
    return declare(item) && set_c_type(item, GIVEN(item, c_type)) &&
           set_axes(item, GIVEN(item, shape), plm_builder_set_shape, plm_builder_parse_shape) &&
           set_axes(item, GIVEN(item, strides), plm_builder_set_strides,
                    plm_builder_parse_strides) &&
           set_axes(item, GIVEN(item, base_indices), plm_builder_set_base, NULL) &&
           set_offset(item, GIVEN(item, offset)) &&
           set_address_space(item, GIVEN(item, address_space)) &&
           set_initializer(item, GIVEN(item, initializer));
}

/* `names` is one name, or several with commas. */
static bool add_names(Item *item, PyObject *names) {
    static const char separators[] = ", \t\r\n";
    in_text text = NULL;
    item->inputs->function = "kernel_data";
    item->inputs->parameter = "name";
    if (!take_text(item->inputs, names, &text))
        return false;
    if (!strchr(text, ','))
        return add_name(item, text);
    char *copy = strdup(text);
    char *rest = NULL;
    bool done = copy || REFUSE(PLM_ERROR_MEMORY, "out of memory");
    for (char *start = copy, *name; done && (name = strtok_r(start, separators, &rest));
         start = NULL)
        done = add_name(item, name);
    free(copy);
    return done;
}

static bool add_item(Inputs *inputs, PyObject *tagged, PyObject *value, unsigned default_flags) {
    Item item = {inputs, inputs->builder->pointer, .default_flags = default_flags};
    for (item.role = 0; item.role <= PLM_TEMPORARY; item.role++)
        if (Py_IS_TYPE(value, &declaration_types[item.role])) {
            item.fields = ((Declaration *)value)->fields;
            return add_names(&item, item.fields[FIELD_name]) &&
                   (!item.fields[FIELD_dim_tags] || PyList_Append(tagged, value) == 0);
        }
    if (value == Py_Ellipsis)
        return add_name(&item, "...");
    if (PyUnicode_Check(value))
        return add_names(&item, value);
    return REFUSE(PLM_ERROR_USAGE, "'kernel_data' needs declarations, names or '...', not %s",
                  Py_TYPE(value)->tp_name);
}

PyObject *declare_kernel_data(Inputs *inputs, PyObject *items, unsigned default_flags) {
    PyObject *tagged = PyList_New(0);
    for (Py_ssize_t i = 0; tagged && i < PyTuple_GET_SIZE(items); i++)
        if (!add_item(inputs, tagged, PyTuple_GET_ITEM(items, i), default_flags))
            Py_CLEAR(tagged);
    return tagged;
}
