#define IMPORTS_NUMPY
#include "declaration.h"
#include "functions.h"
#include "placement.h"
#include "program.h"

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "polyloom._core",
    .m_doc = "The functions of polyloom.h. The package wraps them; use that instead.",
    .m_size = -1,
    .m_methods = module_functions,
};

static bool add_types(PyObject *module) {
    for (int role = 0; role < ROLE_COUNT; role++)
        if (PyModule_AddType(module, &declaration_types[role]) < 0)
            return false;
    return placement_add_type(module) && PyModule_AddType(module, &handle_type) == 0 &&
           PyModule_AddType(module, &program_type) == 0;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    if (PyArray_ImportNumPyAPI() < 0)
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && !add_types(module))
        Py_CLEAR(module);
    return module;
}
