/* What the trace records at each node. Values are named by their indices in the trace's table. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_TRACE_PLAN_H
#define CLASSERT_INSTRUMENT_CHECKS_TRACE_PLAN_H

#include "instrument/checks/memory/access.h"
#include "sites/trace.h"

enum { NO_VALUE = -1 };

struct node_plan {
    int statement;      /* that the node is a part of, or -1 */
    int end;            /* if the node is a statement: the value that ends its step */
    int sets;           /* the value of the variable that the node assigns or declares */
    int place;          /* the value of the access or the update that the node makes */
    int choice;         /* the value of the test of a ?: that the node is */
    int coordinates;    /* the value of the image's pixel whose coordinates the node is */
    ARRAY(int) records; /* the values that are the node's own value */
    struct access *access;
};

struct node_plan *plan_of(const struct node *node);

/* The values that a function's start records: one for each parameter, and then the end. */
const int *entry_values(const struct function *function);

extern struct trace_table trace_table;

/* Whether a value of this type can be recorded. */
bool can_trace(const struct type *type);

/* Whether its kernels can be doubled, as OpenCL/trace/state.cl describes. */
bool can_be_doubled(const struct program *program);

/* The methods of the guards on an access, and inside an update; write.c has them. */
extern const struct method trace_place_method, trace_update_method;

void trace_find_access(struct program *program, struct function *function, struct access *access);
bool trace_plan(struct program *program);

#endif
