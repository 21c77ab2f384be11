#include "functions.h"

#include "dlpack.h"
#include "kernel_data.h"
#include "results.h"
#include "work.h"

/* EACH(macro, (a, b), (c, d)) is macro(a, b) macro(c, d), for up to 20 pairs. */
#define EACH(macro, ...) __VA_OPT__(RESCAN(EACH_STEP(macro, __VA_ARGS__)))
#define EACH_STEP(macro, pair, ...)                                                                \
    macro pair __VA_OPT__(EACH_AGAIN PARENTHESES(macro, __VA_ARGS__))
#define EACH_AGAIN() EACH_STEP
#define PARENTHESES ()
#define RESCAN(...) RESCAN_4(RESCAN_4(RESCAN_4(RESCAN_4(__VA_ARGS__))))
#define RESCAN_4(...) RESCAN_1(RESCAN_1(RESCAN_1(RESCAN_1(__VA_ARGS__))))
#define RESCAN_1(...) __VA_ARGS__

#define DECLARE(type, name) in_##type given_##name = 0;
#define TAKE(type, name) take_##type(&inputs, inputs_next(&inputs, #name), &given_##name) &&
#define PASS(type, name) , given_##name
#define WITHOUT_FIRST(...) DROP_FIRST(__VA_ARGS__)
#define DROP_FIRST(first, ...) __VA_ARGS__
#define PASS_ALL(...) WITHOUT_FIRST(0 EACH(PASS, __VA_ARGS__))

/* `body` runs once every value is converted, and sets `answer`. */
#define DEFINE(name, body, ...)                                                                    \
    static PyObject *bound_##name(PyObject *Py_UNUSED(module), PyObject *const *values,            \
                                  Py_ssize_t count) {                                              \
        Inputs inputs = {.function = #name, .values = values, .count = count};                     \
        PyObject *answer = NULL;                                                                   \
        EACH(DECLARE, __VA_ARGS__)                                                                 \
        if (EACH(TAKE, __VA_ARGS__) inputs_finish(&inputs)) {                                      \
            body;                                                                                  \
        }                                                                                          \
        inputs_release(&inputs);                                                                   \
        return answer;                                                                             \
    }

/* Runs `call`, and if that succeeds, answers with `value`. */
#define WORK(pace, call, value)                                                                    \
    Work work;                                                                                     \
    work_begin(&work, pace);                                                                       \
    if (work_end(&work, call))                                                                     \
    answer = value

#define MAKE(pace, result, name, ...)                                                              \
    DEFINE(name, out_##result out = 0;                                                             \
           WORK(pace, plm_##name(&out EACH(PASS, __VA_ARGS__)), give_##result(&inputs, out)),      \
           __VA_ARGS__)
#define BYTES(name, ...)                                                                           \
    DEFINE(                                                                                        \
        name, void *out = NULL; size_t size = 0;                                                   \
        WORK(LONG, plm_##name(&out, &size EACH(PASS, __VA_ARGS__)), give_owned_bytes(out, size)),  \
        __VA_ARGS__)
#define DO(pace, name, ...)                                                                        \
    DEFINE(name, WORK(pace, plm_##name(PASS_ALL(__VA_ARGS__)), Py_NewRef(Py_None)), __VA_ARGS__)
#define GET(result, name, ...)                                                                     \
    DEFINE(name, answer = give_##result(&inputs, plm_##name(PASS_ALL(__VA_ARGS__))), __VA_ARGS__)
#include "functions.def"
#undef MAKE
#undef BYTES
#undef DO
#undef GET

/* The ABI makes literals with a function for each kind, and take_expr chooses among them. */
DEFINE(literal, answer = give_expr(&inputs, given_value), (builder, builder), (expr, value))

/* Kernel data become many calls. */
DEFINE(declare, answer = declare_kernel_data(&inputs, given_items, given_flags), (builder, builder),
       (tuple, items), (int, flags))

/* This has no status, and may wait for the device. */
DEFINE(device_free,
       WORK(LONG, (plm_device_free(given_device, given_memory), PLM_OK), Py_NewRef(Py_None)),
       (device, device), (pointer, memory))

/* It has two results. */
DEFINE(auto_schedule, plm_kernel *out = NULL; char *steps = NULL;
       WORK(LONG, plm_auto_schedule(&out, &steps, given_kernel, given_target, given_flags),
            give_schedule(out, steps)),
       (kernel, kernel), (text, target), (int, flags))

#define METHOD(name) {#name, (PyCFunction)(void (*)(void))bound_##name, METH_FASTCALL, NULL},
#define MAKE(pace, result, name, ...) METHOD(name)
#define BYTES(name, ...) METHOD(name)
#define DO(pace, name, ...) METHOD(name)
#define GET(result, name, ...) METHOD(name)

/* clang-format off */
PyMethodDef module_functions[] = {
#include "functions.def"
    METHOD(literal)
    METHOD(declare)
    METHOD(device_free)
    METHOD(auto_schedule)
    {"register", handle_register, METH_VARARGS, NULL},
    {"dlpack_read", dlpack_read, METH_O, NULL},
    {"dlpack_write", dlpack_write, METH_VARARGS, NULL},
    {0},
};
