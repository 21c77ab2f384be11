#include "declaration.h"

#include "errors.h"

#include <structmember.h>

/* A class's members are also its constructor's parameters, in order. */
#define MEMBER(field)                                                                              \
    { #field, T_OBJECT, offsetof(Declaration, fields[FIELD_##field]), READONLY, NULL }

static PyMemberDef value_members[] = {
    MEMBER(name),   MEMBER(dtype), MEMBER(approximately), MEMBER(is_output), MEMBER(is_input),
    MEMBER(c_type), {0},
};

static PyMemberDef array_members[] = {
    MEMBER(name),
    MEMBER(dtype),
    MEMBER(shape),
    MEMBER(dim_tags),
    MEMBER(offset),
    MEMBER(dim_names),
    MEMBER(strides),
    MEMBER(order),
    MEMBER(address_space),
    MEMBER(read_only),
    MEMBER(is_input),
    MEMBER(is_output),
    MEMBER(alignment),
    MEMBER(any_extent),
    MEMBER(for_atomic),
    MEMBER(one_based),
    {0},
};

static PyMemberDef temporary_members[] = {
    MEMBER(name),          MEMBER(dtype),       MEMBER(shape),
    MEMBER(address_space), MEMBER(dim_tags),    MEMBER(offset),
    MEMBER(dim_names),     MEMBER(strides),     MEMBER(order),
    MEMBER(base_indices),  MEMBER(initializer), MEMBER(read_only),
    MEMBER(alignment),     MEMBER(for_atomic),  {0},
};

static PyObject **slot_of(PyObject *self, const PyMemberDef *member) {
    return (PyObject **)((char *)self + member->offset);
}

static void set_member(PyObject *self, const PyMemberDef *member, PyObject *value) {
    *slot_of(self, member) = value == Py_None ? NULL : Py_NewRef(value);
}

/* `members` are those that were not passed by position. */
static bool set_keyword(PyObject *self, const PyMemberDef *members, PyObject *keyword,
                        PyObject *value) {
    const char *name = PyUnicode_AsUTF8(keyword);
    if (!name)
        return false;
    for (const PyMemberDef *member = members; member->name; member++)
        if (name[0] == member->name[0] &&
            PyUnicode_CompareWithASCIIString(keyword, member->name) == 0) {
            set_member(self, member, value);
            return true;
        }
    return REFUSE(PLM_ERROR_USAGE, "%s: the keyword %R is unknown, or was passed twice",
                  Py_TYPE(self)->tp_name, keyword);
}

static bool set_members(PyObject *self, PyObject *positional, PyObject *keywords) {
    const PyMemberDef *member = Py_TYPE(self)->tp_members;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(positional); i++, member++) {
        if (!member->name)
            return REFUSE(PLM_ERROR_USAGE, "%s takes at most %zd values", Py_TYPE(self)->tp_name,
                          i);
        set_member(self, member, PyTuple_GET_ITEM(positional, i));
    }
    PyObject *keyword = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t position = 0; keywords && PyDict_Next(keywords, &position, &keyword, &value);)
        if (!set_keyword(self, member, keyword, value))
            return false;
    PyObject *name = ((Declaration *)self)->fields[FIELD_name];
    return (name && PyUnicode_Check(name)) ||
           REFUSE(PLM_ERROR_USAGE, "%s: 'name' needs a string", Py_TYPE(self)->tp_name);
}

static PyObject *declaration_new(PyTypeObject *type, PyObject *positional, PyObject *keywords) {
    PyObject *self = type->tp_alloc(type, 0);
    if (self && !set_members(self, positional, keywords))
        Py_CLEAR(self);
    return self;
}

static void declaration_dealloc(PyObject *self) {
    for (int field = 0; field < FIELD_COUNT; field++)
        Py_XDECREF(((Declaration *)self)->fields[field]);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *declaration_repr(PyObject *self) {
    const PyMemberDef *member = Py_TYPE(self)->tp_members;
    PyObject *text = PyUnicode_FromFormat("%s(%R", Py_TYPE(self)->tp_name, *slot_of(self, member));
    for (member++; text && member->name; member++)
        if (*slot_of(self, member))
            Py_SETREF(text, PyUnicode_FromFormat("%U, %s=%R", text, member->name,
                                                 *slot_of(self, member)));
    if (text)
        Py_SETREF(text, PyUnicode_FromFormat("%U)", text));
    return text;
}

static PyObject *declaration_reduce(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *values = PyList_New(0);
    for (const PyMemberDef *member = Py_TYPE(self)->tp_members; values && member->name; member++) {
        PyObject *value = *slot_of(self, member);
        if (PyList_Append(values, value ? value : Py_None) < 0)
            Py_CLEAR(values);
    }
    if (values)
        Py_SETREF(values, Py_BuildValue("ON", Py_TYPE(self), PyList_AsTuple(values)));
    return values;
}

static PyMethodDef methods[] = {{"__reduce__", declaration_reduce, METH_NOARGS, NULL}, {0}};

#define DECLARATION_TYPE(name, members, parameters, doc)                                           \
    {                                                                                              \
        .ob_base = {PyObject_HEAD_INIT(NULL) 0}, .tp_name = "polyloom." name,                      \
        .tp_doc = name "(name, dtype=None" parameters ")\n--\n\n" doc,                             \
        .tp_basicsize = sizeof(Declaration), .tp_flags = Py_TPFLAGS_DEFAULT,                       \
        .tp_new = declaration_new, .tp_dealloc = declaration_dealloc, .tp_repr = declaration_repr, \
        .tp_members = members, .tp_methods = methods,                                              \
    }

PyTypeObject declaration_types[ROLE_COUNT] = {
    [PLM_VALUE] = DECLARATION_TYPE(
        "ValueArg", value_members,
        ", approximately=None, is_output=False, is_input=True, c_type=None",
        "A scalar argument. `name` may list several, as in \"m,n\".\n\n"
        "With a `c_type` it is an opaque pointer, which a call takes as an address."),
    [PLM_ARRAY] = DECLARATION_TYPE(
        "ArrayArg", array_members,
        ", shape=None, dim_tags=None, offset=None, dim_names=None, strides=None, order=None, "
        "address_space=None, read_only=False, is_input=None, is_output=None, alignment=None, "
        "any_extent=False, for_atomic=False, one_based=False",
        "An array argument. `name` may list several, as in \"a,b\".\n\n"
        "A shape or strides are a tuple, one extent, or text such as \"n, m + 1\". Strides and\n"
        "the offset count elements; where they are `auto`, each call may pass any. A call must\n"
        "pass an array with `is_input`, and returns one with `is_output`, written or not.\n"
        "With `any_extent`, the extent of the slowest axis is not inferred but left open.\n"
        "With `one_based`, its subscripts start at 1."),
    [PLM_TEMPORARY] = DECLARATION_TYPE(
        "TemporaryVariable", temporary_members,
        ", shape=None, address_space=None, dim_tags=None, offset=None, dim_names=None, "
        "strides=None, order=None, base_indices=None, initializer=None, read_only=False, "
        "alignment=None, for_atomic=False",
        "Storage that lasts for one call. `name` may list several, as in \"s,t\".\n\n"
        "`base_indices` are the lowest index on each axis. With an `initializer` and no\n"
        "statement that writes it, it is a constant table. The rest is as for `ArrayArg`."),
};
