/* The race check. OpenCL/race.cl says how it works on the device.
 *
 *   accesses.c   puts a guard on each access that may be to shared memory, and writes its test
 *   plan.c       drops the guards that cannot race, and tells the host what needs a shadow
 *   order.c      guards barriers, and the atomics by which data is handed over
 *   copies.c     guards async copies, and the waits for them
 *   frame.c      writes each kernel's start */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_RACE_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_RACE_H

#include "instrument/analysis/targets.h"
#include "instrument/checks/memory/access.h"

/* What the check knows of one touch. A guard's data is an array of these. */
struct watch {
    unsigned kind;      /* as in sites/race_layout.h */
    long long granule;  /* it starts and ends on a multiple of this */
    struct slots slots; /* what it may touch, in any kernel */
    int site;
};

static inline struct watch *watch_on(const struct guard *guard, const struct touch *touch)
{
    return (struct watch *)guard->data + (touch - guard->access->touches.at);
}

/* What the check knows of a program that has any guard of it. */
struct races {
    struct targets *targets; /* by the kernel's number among the functions */
    size_t most_objects[MEMORIES];
    bool hands_over, has_sub_groups, has_copies;
    bool tracks_events; /* each wait can be matched with the copies that it is for */
    struct list event_variables;
};

bool is_race_guard(const struct guard *guard);

/* The variable that an access with no pointer lies in, or NULL. */
const struct variable *access_variable(const struct access *access);

/* Call this when all guards have been found. It sets program->races if the twin needs the check. */
void races_plan(struct program *program);

/* For plan.c. order_find_handovers is for one kernel, before its guards are judged, and returns
 * whether it has any. The others are for the whole program, afterwards. */
bool order_find_handovers(const struct program *program, const struct list *reach);
void order_add_guards(struct program *program, struct function *function);
void copies_add_guards(struct program *program);
void frame_add_guards(struct program *program, struct function *kernel);

/* For accesses.c: the test of an async copy. */
void put_copy_test(struct writer *writer, const struct guard *guard);

/* For the writer of the twin. All do nothing unless program->races is set. */
void put_race_settings(struct writer *writer);
void put_race_parameters(struct writer *writer);
void put_race_prologue(struct writer *writer);

#endif
