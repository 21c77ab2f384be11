/* Threads. The outermost g.N loop of a nest becomes a team: a function that runs a range of the
 * iterations, which each thread calls for its share, or the caller once for all of them.
 *
 * To that function, what comes from outside is an argument and all else is a temporary of its own.
 * So it is shaped and printed as a kernel's function is, and the rest of the tree sees only a call.
 */
#ifndef PLM_EMIT_TEAM_H
#define PLM_EMIT_TEAM_H

#include "emit/printer.h"
#include "emit/shape.h"
#include "emit/work.h"

/* A parameter of the team's function. */
typedef struct Import {
    Symbol *symbol;
    Symbol *source; /* what the caller passes */
    bool is_written;
} Import;

/* What a symbol stands for on the other side of the team's boundary. */
typedef struct Guise {
    Symbol *symbol;
    Variable *variable;
} Guise;

typedef struct Team {
    const Node *loop;                 /* with its whole range */
    Symbol *first, *last;             /* of a share */
    const Node *inner;                /* a loop that is dealt out with it, or NULL */
    Symbol *inner_first, *inner_last; /* in the first and the last iteration of a share */
    Symbol *has_company; /* 0 where one call does everything; NULL unless the code asks */
    NodeList body;       /* runs a share */
    NodeList finish;     /* folds the share's reductions into their variables */
    LIST(Import) imports;
    SymbolList privates;
    LIST(Guise) guises;
    Work work;
} Team;

/* Replaces the loops that may be worth threads by nodes with Part.team, and gives the kernel new
 * symbols. The tree that it is given stays as it is. */
NodeList form_teams(Kernel *kernel, NodeList nodes);
/* Gives the symbols the variables that they have within the team, or back those outside it. */
void team_cross_boundary(Team *team);

/* collapse.c */

/* The loop for Team.inner, or NULL. */
const Node *collapsible_loop(const Node *loop);
/* The body of the team's loop, with the inner one limited to a share. */
NodeList with_inner_share(Kernel *kernel, const Team *team, NodeList body);

/* launch.c */

/* Prints a call in the kernel's own function, and the functions that it needs. */
void print_team(Printer *printer, Team *team);
/* atomic.c */

/* For a node with is_atomic, as print_assignment. */
void print_atomic(Printer *printer, const Node *assignment);

#endif
