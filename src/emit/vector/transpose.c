/* The C text that moves cells to lanes and back, one square of elements at a time. */
#include "emit/vector/library.h"

#include "base/job.h"

/* Swaps the blocks of `span` lanes that lie off the diagonal of two rows. */
static void add_exchange(Text *text, int count, int upper, int span) {
    text_printf(text, "    kept = r%d;\n", upper);
    for (int side = 0; side < 2; side++) {
        text_printf(text, "    r%d = PLM_SHUFFLE($M, kept, r%d", upper + side * span, upper + span);
        for (int lane = 0; lane < count; lane++)
            text_printf(text, ", %d", (lane & span ? count + lane - span : lane) + side * span);
        text_add(text, ");\n");
    }
}

static void add_transposition(Text *text, int count) {
    text_add(text, "    $V kept;\n");
    for (int span = 1; span < count; span *= 2)
        for (int upper = 0; upper < count; upper++)
            if (!(upper & span))
                add_exchange(text, count, upper, span);
}

static void add_read(Text *text, VectorHelper helper, int row) {
    text_printf(text, "    $V r%d = ", row);
    if (helper == VECTOR_CELLS_OUT)
        text_printf(text, "*(const $V *)&lanes[$N * (%d < size ? at + %d : 0)];\n", row, row);
    else
        text_printf(
            text,
            "size < $N ? @load(&cells[%d * size], part) : *(const $V *)&cells[%d * size + at];\n",
            row, row);
}

static void add_write(Text *text, VectorHelper helper, int row) {
    if (helper == VECTOR_CELLS_IN)
        text_printf(text, "    if (%d < size)\n      *($V *)&lanes[$N * (at + %d)] = r%d;\n", row,
                    row, row);
    else
        text_printf(text,
                    "    if (size < $N)\n      @store(&cells[%d * size], part, r%d);\n"
                    "    else\n      *($V *)&cells[%d * size + at] = r%d;\n",
                    row, row, row, row);
}

/* The last square overlaps the one before it, unless a cell is shorter than a vector. */
const char *transposition_body(VectorHelper helper, int count) {
    Text *text = text_new();
    text_printf(text,
                "  const int64_t part = size < $N ? (INT64_C(1) << size) - 1 : 0;\n"
                "  if (__builtin_expect(!(mask >> ($N - 1) & 1), 0)) {\n"
                "    %s, size, mask);\n"
                "    return;\n"
                "  }\n"
                "  for (int64_t next = 0; next < size; next += $N) {\n"
                "    const int64_t at = next && next > size - $N ? size - $N : next;\n",
                helper == VECTOR_CELLS_IN ? "@few_in(lanes, cells" : "@few_out(cells, lanes");
    for (int row = 0; row < count; row++)
        add_read(text, helper, row);
    add_transposition(text, count);
    for (int row = 0; row < count; row++)
        add_write(text, helper, row);
    text_add(text, "  }\n");
    return text_string(text);
}
