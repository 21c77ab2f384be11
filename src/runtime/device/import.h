/* Declares a vendor's interface in the file that includes this, from the list that VENDOR_LIST
 * names. Its functions become static pointers of their own names, which `vendor_symbols` fills.
 *
 *   TYPE(name, definition)
 *   CONSTANT(name, value)
 *   FUNCTION(result, name, suffix, parameters...)   the library exports it as name and suffix
 *
 * A test holds each list against the vendor's header. */
#include "runtime/device/vendor.h"

#define TYPE(name, definition) typedef definition name;
#define CONSTANT(name, value) enum { name = value };
#define FUNCTION(result, name, suffix, ...) static result (*name)(__VA_ARGS__);
#include VENDOR_LIST
#undef TYPE
#undef CONSTANT
#undef FUNCTION

#define TYPE(name, definition)
#define CONSTANT(name, value)
#define FUNCTION(result, name, suffix, ...) {#name suffix, (void *)&name},
static const VendorSymbol vendor_symbols[] = {
#include VENDOR_LIST
};
