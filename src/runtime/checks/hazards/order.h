/* What comes before a command, by OpenCL's rules for queues, wait lists, markers and barriers. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_ORDER_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_ORDER_H

#include "runtime/checks/hazards/clocks.h"
#include "runtime/command.h"

/* The attachment of a queue's life. */
struct queue_order {
    struct attachment attachment;
    bool is_out_of_order;
    uint64_t number;
    cl_context context;
    cl_device_id device; /* the whole device, since a sub-device shares the device's memory */
    struct queue_order *prev, *next;
    unsigned lane;        /* of the queue's last command */
    struct clock all;     /* the queue's commands, and what they wait for */
    struct clock barrier; /* what every new command of an out-of-order queue waits for */
};

/* The attachment of an event's life. */
struct mark {
    struct attachment attachment;
    unsigned references;
    struct moment *moment; /* the event's command and all before it; NULL if not known */
    struct stamp own;      /* the stamp of the event's command, if any; or a user event's gate */
    bool may_have_more; /* the moment may have too much, as when other threads enqueued meanwhile */
    bool is_unset;      /* a user event that the host has yet to set */
};

/* Call this without the lock. If it fails, order_of_queue gives NULL. */
void order_meet_queue(cl_command_queue handle);

struct queue_order *order_of_queue(cl_command_queue handle);
struct mark *order_of_event(cl_event handle);

/* Finds all that comes before the command. Returns false if it waits for a gate too many. */
bool order_before(const struct command *command, const struct queue_order *queue,
                  struct clock *before);

/* Adds at least all that comes before a queue's command of that time, and the command itself. */
void order_add_until(struct clock *clock, uint64_t queue, uint64_t time);

/* Enters a command in its queue. `clock` has what comes before it, and its own stamp. */
void order_enter(const struct command *command, struct queue_order *queue,
                 const struct clock *clock);

#endif
