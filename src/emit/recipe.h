/* How hard the C compiler should work on a function. */
#ifndef PLM_EMIT_RECIPE_H
#define PLM_EMIT_RECIPE_H

#include "base/text.h"
#include "ir/tree.h"

typedef enum Recipe {
    RECIPE_FULL,     /* a small kernel, where the compiler's time does not matter */
    RECIPE_LEAN,     /* a larger one, without the passes whose time grows fastest */
    RECIPE_LOOPS,    /* a part of a kernel with very many loops, which are still vectorised */
    RECIPE_STRAIGHT, /* a part without loops */
    RECIPE_COUNT
} Recipe;

typedef struct RecipeInfo {
    const char *macro; /* stands for the attribute in a shaped file; NULL if it needs none */
    const char *gcc_options, *clang_options; /* lists with commas */
    double seconds_per_weight;
} RecipeInfo;

extern const RecipeInfo recipes[RECIPE_COUNT];

Recipe recipe_for_whole(int64_t weight);
/* For a kernel that is cut up: first what its parts with loops get, and then each part's own. */
Recipe recipe_for_loops(NodeList all_nodes);
Recipe recipe_for_part(NodeList nodes, Recipe for_loops);
/* Defines the recipe's macro. */
void recipe_print_macro(Text *text, Recipe recipe);

#endif
