/* CMocka with the headers that it needs, and what the tests of the ABI share. */
#ifndef PLM_TESTS_SUPPORT_H
#define PLM_TESTS_SUPPORT_H

#include "polyloom.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A failure shows the library's message. */
#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        if ((call) != PLM_OK)                                                                      \
            fail_msg("%s", plm_error_message());                                                   \
    } while (0)

#endif
