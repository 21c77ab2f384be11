/* Finds the loops to vectorise. Of nested vec loops, that is the outermost. */
#include "emit/vector/plan.h"

#include "emit/shape.h"

typedef struct Search {
    Kernel *kernel;
    int bytes;
    Shaper shaper;
    ProofList threaded;
    Table *paddings;
    NodeList *fences;
} Search;

static bool is_tagged(const Node *node, Tag tag) {
    return node->kind == NODE_LOOP && node->iname->iname->tag == tag && loop_independence(node);
}

static bool has_threaded_loop(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (is_tagged(node, TAG_GROUP) || has_threaded_loop(node->body) ||
            has_threaded_loop(node->otherwise))
            return true;
    return false;
}

static bool try_vector_loop(NodeList *out, const Search *search, const Node *node) {
    if (!is_tagged(node, TAG_VECTOR) || has_threaded_loop(node->body))
        return false;
    VectorPlan plan = {.kernel = search->kernel,
                       .loop = node,
                       .bytes = search->bytes,
                       .proof = loop_independence(node),
                       .threaded = search->threaded,
                       .fences = search->fences,
                       .paddings = search->paddings};
    if (!survey_loop(&plan))
        return false;
    FOR_EACH (subject, plan.subjects)
        subject->symbol->variable->is_aligned = true;
    add_vector_loop(out, &plan, nodes_weight(&search->shaper, node->body));
    return true;
}

static NodeList vectorize_nodes(Search search, NodeList nodes) {
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            PUSH(scratch(), &result, node);
        } else if (!try_vector_loop(&result, &search, node)) {
            Node *copy = node_with_body(node, (NodeList){0});
            Search inner = search;
            NodeList fences = {0};
            if (is_tagged(node, TAG_GROUP)) {
                copy->unvectorized = node;
                inner.fences = &fences;
                inner.threaded = LIST_COPY(scratch(), search.threaded);
                PUSH(scratch(), &inner.threaded, loop_independence(node));
            }
            copy->body = vectorize_nodes(inner, node->body);
            FOR_EACH (fence, fences)
                PUSH(scratch(), &copy->body, fence);
            copy->otherwise = vectorize_nodes(inner, node->otherwise);
            PUSH(scratch(), &result, copy);
        }
    }
    return result;
}

static bool has_vector_tag(const Kernel *kernel) {
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (iname->iname->tag == TAG_VECTOR)
                return true;
    return false;
}

void vectorize_loops(Lowered *lowered, int bytes) {
    Kernel *kernel = lowered->kernel;
    if (!bytes || !has_vector_tag(kernel))
        return;
    job_phase("vectorising");
    const Search search = {
        kernel, bytes, shaper_new(kernel, &usual_thresholds), {0}, NEW(scratch(), Table), NULL};
    lowered->body = vectorize_nodes(search, lowered->body);
}
