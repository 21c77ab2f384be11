/* How many cycles one iteration of a loop takes, with its data in the first-level cache. */
#ifndef PLM_PERF_CORE_PREDICT_H
#define PLM_PERF_CORE_PREDICT_H

#include "perf/core/addresses.h"
#include "perf/core/graph.h"
#include "perf/core/model.h"
#include "perf/report.h"

/* The loop takes as long as the greatest of these. Of equals, the first is named. */
typedef enum Limit { BY_PORTS, BY_FRONT_END, BY_RECURRENCE, BY_WINDOW, LIMIT_KIND_COUNT } Limit;

/* An instruction is two nodes of the graph: its result, and the address that it advances.
 * An arc's label is the register that carries it, or NO_REGISTER for memory. */
enum { NODES_PER_INSTRUCTION = 2 };

typedef struct Prediction {
    const Model *model;
    Body body;
    Demand *demands;
    double limits[LIMIT_KIND_COUNT];
    Limit bottleneck;
    double *pressure; /* [instruction * ports + port] */
    double *port_loads;
    double slots;
    double path_cycles;
    IntList path; /* the instructions of the critical path */
    CycleList recurrences;
} Prediction;

/* The model must have learnt the body. `traces` are its own, perhaps with more reloads. */
Prediction predict(const Model *model, Body body, const Trace *traces);

/* ---- describe.c ---- */

/* One sentence on what bounds the loop. */
const char *prediction_verdict(const Prediction *prediction);
void report_prediction(Report *record, const Prediction *prediction);
/* `cpu`, `model_path` and `label` may be NULL. */
void analyze_assembly(Report *record, const char *text, const char *cpu, const char *model_path,
                      const char *label);

#endif
