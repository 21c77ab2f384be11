/* The C functions of a kernel: its own, and one for each part of a shaped tree. */
#ifndef PLM_EMIT_FUNCTION_H
#define PLM_EMIT_FUNCTION_H

#include "emit/effort.h"
#include "emit/frame.h"

typedef struct Function {
    Text *code;
    Text *preamble; /* the prototypes and the small functions that the code needs */
    Effort effort;
    int64_t weight;
} Function;

typedef enum Linkage {
    LINKAGE_PLAIN,  /* one function, compiled as the host sees fit */
    LINKAGE_SHAPED, /* one file, which sets the optimisation of each function */
    LINKAGE_UNITS   /* each function may go to any translation unit */
} Linkage;

typedef struct Outline {
    const char *name;
    Linkage linkage;
    Shaper shaper;
    Effort for_loops;
    Frame *frame; /* of the kernel or the team being printed; NULL if it has no parts */
    LIST(Frame *) frames;
    LIST(Function) functions; /* callees first, so the kernel's own is last */
    Function *current;
    int parts;
    int *listed_for; /* by symbol id: the last part that has it as a parameter */
    bool returns_status, has_failure_label;
} Outline;

/* Where the kernel's own function goes when a team has run out of memory. */
#define FAILURE_LABEL "plm_out_of_memory"

/* Prints every function, each into a text of its own. */
Outline *print_functions(Printer *printer, const Shaper *shaper, NodeList nodes, const char *name,
                         Linkage linkage);

/* Around the printing of a kernel's or a team's nodes. `tag` names the frame. The second adds the
 * braces and the declarations, and says whether the function returns a status. */
void function_begin(Printer *printer, Function *function, NodeList nodes, SymbolList temporaries,
                    const char *tag);
bool function_end(Printer *printer, SymbolList temporaries, bool has_failure_label);

/* part.c */

/* Prints a call or a loop over a table, and the function that it needs. */
void print_part(Printer *printer, const Node *node);
/* The name of a part, or with 0 the tag of the frame. */
const char *part_name(const Outline *outline, int number);
/* Starts a function with what sets its optimisation, if the file does that. */
void print_attributes(Printer *printer, Effort effort);

/* Inserts `front` before the text, and leaves anything in `front`. The longer of the two can be
 * most of the memory in use, and so is not copied. */
void text_prepend(Text *text, Text *front);

#endif
