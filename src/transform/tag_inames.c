#include "transform/transform.h"

#include "base/text.h"
#include "ir/domain.h"

#include <fnmatch.h>

static void tag_matching(Kernel *kernel, const char *pattern, const char *tag) {
    if (!strpbrk(pattern, "*?")) {
        iname_set_tag(symbol_require(kernel, pattern, SYMBOL_INAME), tag);
        return;
    }
    bool has_matched = false;
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (fnmatch(pattern, iname->name, 0) == 0) {
                iname_set_tag(iname, tag);
                has_matched = true;
            }
    if (!has_matched)
        fail(PLM_ERROR_NAME, "no iname matches '%s'", pattern);
}

void tag_inames(Kernel *kernel, const char *tags) {
    StringList entries = split_list(tags);
    FOR_EACH (entry, entries) {
        const char *colon = strchr(entry, ':');
        StringList name = {0}, tag = {0};
        if (colon) {
            name = split_list(arena_string(scratch(), entry, (size_t)(colon - entry)));
            tag = split_list(colon + 1);
        }
        if (!name.count || !tag.count)
            fail(PLM_ERROR_SYNTAX, "expected INAME:TAG, such as 'i:unr', but found '%s'", entry);
        tag_matching(kernel, name.items[0], tag.items[0]);
    }
}
