#include "runtime/stack_note.h"

#include <link.h>
#include <stdalign.h>

typedef ElfW(Ehdr) FileHeader;
typedef ElfW(Phdr) Segment;

/* There is no room in the table of segments, so a longer one goes at the end of the file. */
Bytes with_stack_note(Bytes image) {
    FileHeader header;
    if (image.length < sizeof header)
        return image;
    memcpy(&header, image.start, sizeof header);
    size_t table_size = header.e_phnum * sizeof(Segment);
    if (header.e_phoff > image.length || table_size > image.length - header.e_phoff)
        return image;
    const char *table = image.start + header.e_phoff;
    for (size_t offset = 0; offset < table_size; offset += sizeof(Segment)) {
        Segment segment;
        memcpy(&segment, table + offset, sizeof segment);
        if (segment.p_type == PT_GNU_STACK)
            return image;
    }
    Text *text = text_new();
    text_append(text, image.start, image.length);
    while (text->length % alignof(Segment))
        text_char(text, '\0');
    header.e_phoff = text->length;
    header.e_phnum++;
    memcpy(text->bytes, &header, sizeof header);
    const Segment note = {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W};
    text_append(text, table, table_size);
    text_append(text, &note, sizeof note);
    return text_bytes(text);
}
