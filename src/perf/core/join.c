/* One listing of several, in which each call of certain routines has its own copy of the callee.
 * The call and the returns become jumps, so that a loop runs through the copy. */
#include "base/job.h"
#include "base/limits.h"
#include "perf/core/listing.h"

typedef struct Callee {
    const Listing *listing;
    Routine routine;
    bool is_called;
} Callee;

typedef struct Joiner {
    Listing joined;
    Table callees; /* by name */
} Joiner;

static Callee *callee_of(const Joiner *joiner, const Instruction *instruction) {
    if ((instruction->flow != FLOW_CALL && instruction->flow != FLOW_JUMP) ||
        instruction->operands.count != 1)
        return NULL;
    const char *operand = instruction->operands.items[0];
    const char *name = arena_string(scratch(), operand, strcspn(operand, "@"));
    return table_get_number(&joiner->callees, string_key(name));
}

static void make_jump(Listing *listing, int index, int target) {
    Instruction *instruction = &listing->instructions.items[index];
    instruction->mnemonic = listing->architecture->jump;
    instruction->prefix = "";
    instruction->operands = (StringList){0};
    PUSH(scratch(), &instruction->operands, format_string("target"));
    instruction->flow = FLOW_JUMP;
    instruction->target = target;
}

/* `after` is where the copy returns to, or -1. */
static void append_copy(Joiner *joiner, const Listing *from, Routine routine, int after,
                        int depth) {
    Listing *joined = &joiner->joined;
    const int shift = joined->instructions.count - routine.first;
    if (routine.end + shift > LIMIT_LISTING_INSTRUCTIONS)
        fail(PLM_ERROR_LIMIT, "the assembly passes the limit of %d instructions",
             LIMIT_LISTING_INSTRUCTIONS);
    for (int index = routine.first; index < routine.end; index++) {
        Instruction copy = from->instructions.items[index];
        copy.operands = LIST_COPY(scratch(), copy.operands); /* decoding changes them */
        const bool stays = routine.first <= copy.target && copy.target < routine.end;
        copy.target = stays ? copy.target + shift : -1;
        PUSH(scratch(), &joined->instructions, copy);
        PUSH(scratch(), &joined->labels, from->labels.items[index]);
    }
    for (int index = routine.first; index < routine.end; index++) {
        const Instruction *instruction = &from->instructions.items[index];
        const Callee *callee = depth < LIMIT_LOOP_DEPTH ? callee_of(joiner, instruction) : NULL;
        if (instruction->flow == FLOW_STOP && after >= 0)
            make_jump(joined, index + shift, after);
        if (!callee)
            continue;
        const bool comes_back = instruction->flow == FLOW_CALL && index + 1 < routine.end;
        make_jump(joined, index + shift, joined->instructions.count);
        append_copy(joiner, callee->listing, callee->routine,
                    comes_back ? index + shift + 1 : after, depth + 1);
    }
}

Listing listings_join(ListingList listings, const char *callees) {
    Joiner joiner = {{.architecture = listings.items[0]->architecture}, {0}};
    FOR_EACH (listing, listings)
        FOR_EACH (routine, listing->routines)
            if (mnemonic_matches(routine.name, callees))
                table_set_number(
                    &joiner.callees, string_key(routine.name),
                    arena_copy(scratch(), &(Callee){listing, routine, false}, 1, sizeof(Callee)));
    FOR_EACH (listing, listings)
        for (int index = 0; index < listing->instructions.count; index++) {
            Callee *callee = callee_of(&joiner, &listing->instructions.items[index]);
            if (callee)
                callee->is_called = true;
        }
    FOR_EACH (listing, listings)
        FOR_EACH (routine, listing->routines) {
            const Callee *callee = table_get_number(&joiner.callees, string_key(routine.name));
            if (!callee || !callee->is_called)
                append_copy(&joiner, listing, routine, -1, 0);
        }
    return joiner.joined;
}
