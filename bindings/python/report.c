/* Reports as dictionaries, lists, numbers and text. */
#include "results.h"

static PyObject *convert(const plm_report *report);

static PyObject *convert_list(const plm_report *report) {
    PyObject *list = PyList_New(plm_report_length(report));
    for (int index = 0; list && index < plm_report_length(report); index++) {
        PyObject *item = convert(plm_report_item(report, index));
        if (item)
            PyList_SET_ITEM(list, index, item);
        else
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *convert_record(const plm_report *report) {
    PyObject *record = PyDict_New();
    for (int index = 0; record && index < plm_report_length(report); index++) {
        const plm_report *field = plm_report_item(report, index);
        PyObject *value = convert(field);
        if (!value || PyDict_SetItemString(record, plm_report_key(field), value) < 0)
            Py_CLEAR(record);
        Py_XDECREF(value);
    }
    return record;
}

static PyObject *convert(const plm_report *report) {
    switch (plm_report_kind_of(report)) {
    case PLM_REPORT_FLAG:
        return PyBool_FromLong(plm_report_integer(report));
    case PLM_REPORT_INTEGER:
        return PyLong_FromLongLong(plm_report_integer(report));
    case PLM_REPORT_REAL:
        return PyFloat_FromDouble(plm_report_real(report));
    case PLM_REPORT_LIST:
        return convert_list(report);
    case PLM_REPORT_RECORD:
        return convert_record(report);
    default:
        return give_text(NULL, plm_report_text(report));
    }
}

PyObject *give_report(const Inputs *Py_UNUSED(inputs), out_report result) {
    PyObject *value = convert(result);
    plm_report_free(result);
    return value;
}
