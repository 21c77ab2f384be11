/* Where temporaries live once a kernel is several functions. Small arrays, and the scalars that
 * pass from one function to another, are members of one struct. Other scalars are local to their
 * function. The kernel's own function declares the rest, and passes them on like arguments. */
#ifndef PLM_EMIT_FRAME_H
#define PLM_EMIT_FRAME_H

#include "emit/printer.h"
#include "emit/shape.h"

#define FRAME_POINTER "plm_frame"

typedef struct Residence {
    const char *member; /* NULL unless it is in the struct */
    int64_t offset;     /* in bytes */
    int64_t elements;   /* as planned, since a team's variable is another outside it */
    bool is_written;

    /* How the temporary is used. */
    bool is_used;
    bool is_shared;          /* between functions */
    bool may_carry;          /* a read may see a value from before the block that first writes it */
    bool repeats;            /* its function may be called more than once */
    Part *user;              /* NULL for the kernel's own function */
    const bool *is_in_scope; /* whether the block that first writes it is being looked at */
} Residence;

typedef struct Frame {
    const char *type;
    Residence *residences; /* by symbol id */
    SymbolList members;    /* in the order of their offsets */
    SymbolList owned;      /* what the kernel's own function declares */
    int64_t bytes, array_bytes;
} Frame;

bool fits_frame(Kernel *kernel, const Variable *variable);
/* A scalar, or a vector that stands for one. */
bool fits_register(const Variable *variable);

/* Also lists the locals of each part, and makes the printer reach members through the struct. */
Frame *frame_plan(Printer *printer, NodeList nodes, SymbolList temporaries, const char *type);
bool frame_is_on_heap(const Frame *frame);
void frame_print_type(Printer *printer, const Frame *frame);
/* Declares FRAME_POINTER, which is null if the heap has no room. */
void frame_print_storage(Printer *printer, const Frame *frame);
void frame_print_first_values(Printer *printer, const Frame *frame);

#endif
