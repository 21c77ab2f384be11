#include "ir/independence.h"

void independence_record(Independence *proof, Symbol *variable, Sharing sharing) {
    PUSH(scratch(), &proof->written, variable);
    table_set(&proof->sharings, variable, arena_copy(scratch(), &sharing, 1, sizeof sharing));
}

Sharing independence_sharing(const Independence *proof, const Symbol *variable) {
    const Sharing *sharing = table_get(&proof->sharings, variable);
    return sharing ? *sharing : SHARING_UNWRITTEN;
}

static const Independence *find_proof(NodeList nodes, const Symbol *iname) {
    FOR_EACH (node, nodes) {
        const Statement *statement = node->kind == NODE_ASSIGN ? node->statement : NULL;
        const int depth = statement ? statement_loop_depth(statement, iname) : -1;
        if (depth >= 0 && statement->proofs)
            return statement->proofs[depth];
        const Independence *proof = find_proof(node->body, iname);
        proof = proof ? proof : find_proof(node->otherwise, iname);
        if (proof)
            return proof;
    }
    return NULL;
}

const Independence *loop_independence(const Node *loop) {
    if (loop->kind != NODE_LOOP || !iname_is_parallel(loop->iname))
        return NULL;
    return find_proof(loop->body, loop->iname);
}
