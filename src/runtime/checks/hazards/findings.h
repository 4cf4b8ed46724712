/* Hazards that have been found under the lock, and their reports, which are made after it. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_FINDINGS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_FINDINGS_H

#include "runtime/checks/hazards/clocks.h"
#include "runtime/command.h"

/* What a report says of a command, which by then may be long gone. */
struct deed {
    struct stamp stamp;
    const char *call;
    const struct stack *stack;
    uint64_t queue;      /* the queue's number */
    cl_device_id device; /* the queue's device, or the whole device of a sub-device */
    uint64_t launch;     /* the launch's number; 0 for any other command */
    const char *kernel, *parameter;
    enum access_mode mode;
};

/* What is certain of two commands whose areas overlap. */
enum evidence {
    NO_EVIDENCE, /* so the overlap is only counted */
    SAME_BYTES,  /* both touch all of some bytes */
    SOME_BYTES,  /* one command touches all of some bytes, and the other an unknown part of them */
    TWO_DEVICES, /* both use one memory object, on devices that may each have a copy */
};

struct finding {
    enum { UNORDERED, STILL_MAPPED, SOURCE_CHANGED, SOURCE_FREED, LOAN_CHANGED, LOAN_FREED } what;
    enum evidence evidence;
    struct deed deed;
    /* The earlier command; for a source, the call at which we looked; for a loan, its start. */
    struct deed other;
    uint64_t start, width;

    /* The storage that has the bytes. The size is 0 for the host's own memory. */
    uint64_t size;
    const char *noun;
    const struct stack *made;
};

/* Keeps a copy, or counts one that has no evidence. */
void finding_add(const struct finding *finding);

/* Takes the findings that have been added, or NULL. */
struct found *findings_take(void);

/* Reports and frees the findings. Hold no lock. */
void findings_report(struct found *found);

#endif
