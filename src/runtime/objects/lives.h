/* The life of each of the host's objects, as the specification counts it: from the call that made
 * it until the host has released it and nothing that keeps it alive is left. What a driver holds on
 * to beyond that does not count. An ended life is remembered until its handle is used again. */
#ifndef CLASSERT_RUNTIME_OBJECTS_LIVES_H
#define CLASSERT_RUNTIME_OBJECTS_LIVES_H

#include "runtime/objects/registry.h"
#include "stacks/stack.h"

#include <stdatomic.h>

/* What is known of one object, as a copy. */
struct life_facts {
    enum object_type type;
    const char *noun;             /* such as "buffer" or "event" */
    const char *made_by;          /* the OpenCL function */
    const struct stack *made;     /* known only if leaks are looked for */
    const struct stack *released; /* where the host released the object for the last time */
    /* 0 unless the object owns memory, as a buffer does and a sub-buffer does not. */
    uint64_t bytes;
};

/* Whether some check needs lives. If not, no life is begun. */
bool lives_are_kept(void);

/* The facts to record for an object that the driver has just returned to this thread. */
struct life_facts life_facts_now(enum object_type type, const char *made_by);

/* A new reference for the host. The object keeps each of its parents alive. */
void life_begin(void *handle, const struct life_facts *facts, size_t parent_count,
                void *const *parents);

/* life_facts_now and life_begin together, if lives are kept, for an object with one parent. */
void life_begin_now(void *handle, enum object_type type, const char *made_by, void *parent,
                    uint64_t bytes);

/* The handle of the first object that this one keeps alive, or NULL. */
void *life_parent(void *handle);

enum life_state { LIFE_GOES_ON, LIFE_UNKNOWN, LIFE_OVER };

/* Each of these fills in `facts` only with LIFE_OVER, and then changes nothing. A release is one
 * too many even while another object keeps this one alive. Count it before the driver's own
 * release, after which another thread may be given the same handle. */
enum life_state life_use(void *handle, enum object_type type, struct life_facts *facts);
enum life_state life_release(void *handle, enum object_type type, struct life_facts *facts);

/* A quick test for a handle that is not NULL. It knows only some of those that life_use has found
 * alive, so false means nothing. */
static inline bool life_surely_goes_on(const void *handle, enum object_type type)
{
    extern void *_Atomic lives_seen[OBJECT_TYPES][SHORTCUTS];
    return lives_seen[type][shortcut_of(handle)] == handle;
}

/* Counts a reference that the driver has given. */
void life_retain(void *handle, enum object_type type);

/* From now on no use of the object is a fault, because the driver keeps it alive for a time that we
 * cannot see: until its callback has run, for example. */
void life_lend(void *handle);

/* The host may have objects of these types that we did not see being made, and one of them may get
 * an ended object's handle. So from now on no handle of such a type is judged. */
void lives_doubt(unsigned types);

static inline unsigned type_bit(enum object_type type)
{
    return 1U << type;
}

/* One life, which can still be asked about after its handle has gone to another object. A hold does
 * not keep the object alive. NULL stands for an object that we do not know. */
struct life *life_hold(void *handle, enum object_type type);
void life_hold_again(struct life *life);
void life_drop(struct life *life);
bool life_is_over(const struct life *life, struct life_facts *facts);

/* How many lives have ended, of the types that a kernel's argument can have. */
uint64_t lives_ended_arguments(void);

/* A life has room for one attachment, which ends with the host's last release. life_attach returns
 * false if the host holds no such object, or if the room is taken. */
bool life_attach(void *handle, enum object_type type, struct attachment *attachment);
struct attachment *life_attachment(void *handle, enum object_type type);

/* The objects that this process made and still holds, to free; NULL for lack of memory. */
struct life_facts *lives_held(size_t *count);

#endif
