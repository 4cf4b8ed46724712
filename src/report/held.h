/* A fault that its process will report only when it ends. The tally has a copy of its words, so
 * that the launcher can report it if the process crashes, as many do after an OpenCL error. */
#ifndef CLASSERT_REPORT_HELD_H
#define CLASSERT_REPORT_HELD_H

#include "report/fault.h"

#include <stdatomic.h>

struct held_place {
    char file[512], source[256];
    unsigned line;
};

struct held_fault {
    atomic_int process; /* 0 if this place in the tally is free */
    enum kind kind;
    struct held_place at, host;
    char kernel[128], error[64], message[384];
    char notes[768]; /* each ends with a line feed */
};

/* Copies the fault into a place whose `process` has been set. */
void held_fill(struct held_fault *held, const struct fault *fault);

/* Frees the place, which may be NULL. */
void held_drop(struct held_fault *held);

/* The report on a fault that its process has left behind. */
struct fault held_left_behind(const struct held_fault *held);

#endif
