/* The names that OpenCL C or CUDA have a use for. A kernel avoids both, so that it reads the same
 * in either. */
#include "emit/device/dialect.h"

#include "ir/function.h"

/* Each list is words with a space on both sides. */
static const char words[] =
    " kernel global local constant private generic read_only write_only read_write uniform pipe"
    " half quad uchar ushort uint ulong ulonglong longlong imaginary vec_step MAXFLOAT barrier"
    " get_group_id get_local_id threadIdx blockIdx blockDim gridDim warpSize dim3 std assert"
    " offsetof printf stdin stdout stderr ";

static const char vector_types[] = " char uchar short ushort int uint long ulong longlong ulonglong"
                                   " half float double bool quad vload vstore ";

static const char library[] =
    " abs_diff acospi add_sat all any asinpi atan2pi atanpi bitselect clamp clock clock64 clz"
    " cospi cross ctz cyl_bessel_i0 cyl_bessel_i1 degrees distance dot erfcinv erfcx erfinv exp10"
    " fast_distance fast_length fast_normalize fdivide fract hadd ilogb isequal isgreater"
    " isgreaterequal isless islessequal islessgreater isnormal isnotequal isordered isunordered"
    " length lgamma_r llabs llmax llmin mad mad24 mad_hi mad_sat max maxmag mem_fence min minmag"
    " mix mul24 mul_hi norm norm3d norm4d normalize normcdf normcdfinv popcount pown powr prefetch"
    " radians rcbrt remquo rhadd rhypot rnorm rootn rotate rsqrt scalbln select shuffle shuffle2"
    " sign sincospi sinpi smoothstep step sub_sat tanpi time ullmax ullmin umax umin upsample ";

static const char *const word_prefixes[] = {"cl_", "_cl_", "cuda", "atomic", "atom_", "memory_"};
static const char *const function_prefixes[] = {
    "get_",       "as_",         "convert_",   "native_",    "half_",       "vload",
    "vstore",     "async_work_", "wait_group", "read_image", "write_image", "make_",
    "work_group", "sub_group",   "read_mem_",  "write_mem_", "tex",         "surf"};

static bool has_prefix(const char *name, const char *const *prefixes, int count) {
    for (int index = 0; index < count; index++)
        if (strncmp(name, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    return false;
}

/* Such as float4. */
static bool is_vector_type(const char *name) {
    const size_t letters = strcspn(name, "0123456789");
    return name[letters] && word_is_listed(vector_types, arena_string(scratch(), name, letters));
}

/* Such as FLT_MAX: drivers define many more than the standards do. */
static bool looks_like_macro(const char *name) {
    const size_t length = strlen(name);
    return length > 3 && strchr(name, '_') &&
           strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == length;
}

bool is_device_word(const char *name) {
    const size_t length = strlen(name);
    return word_is_listed(words, name) || name_is_cxx_keyword(name) || is_vector_type(name) ||
           looks_like_macro(name) || has_prefix(name, word_prefixes, COUNT_OF(word_prefixes)) ||
           (length > 4 && strcmp(name + length - 2, "_t") == 0);
}

bool is_device_function(const char *name) {
    const size_t length = strlen(name);
    const char *stem = arena_string(scratch(), name, length - (name[length - 1] == 'f'));
    return is_device_word(name) || name_is_builtin(name) || word_is_listed(library, name) ||
           word_is_listed(library, stem) ||
           has_prefix(name, function_prefixes, COUNT_OF(function_prefixes));
}
