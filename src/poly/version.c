#include "poly/version.h"

#include <isl/version.h>

const char *solver_version(void) {
    return isl_version();
}
