/* The host's queues, each with its own logs.
 *
 * Launches on an in-order queue share a log until the host gets an event by which it could learn of
 * one of them alone. Later ones take another, so that the first can be read while they run. When
 * the logs run out they are shared after all: on an out-of-order queue, by launches made to take
 * turns. */
#ifndef CLASSERT_RUNTIME_QUEUES_H
#define CLASSERT_RUNTIME_QUEUES_H

#include "runtime/log.h"
#include "runtime/map.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RECENT_LAUNCHES = 8 };

struct queue {
    cl_command_queue handle; /* NULL once the host has let go */
    cl_context context;
    cl_device_id device;
    bool holds_context, out_of_order;
    /* On rusticl 22, an event may say CL_SUBMITTED when a later one has completed, and a blocking
     * call does not wait for commands that were already flushed. */
    bool lags;
    unsigned references;
    atomic_uint borrowers;

    pthread_mutex_t lock;
    uint64_t launches; /* so far */
    uint64_t ended;    /* all up to this one are known to have ended */
    uint64_t awaited;  /* a thread is waiting for all up to this one, so their logs take no more */
    uint64_t time;     /* by the gates' clock, of its latest command */
    struct log *pending, *spare;
    unsigned log_count;
    struct recent {
        char kernel[64];
        uint64_t number;
        cl_event event; /* only compared */
    } recent[RECENT_LAUNCHES];
    uint64_t waited; /* the launches up to this one are no longer in flight */

    /* These are made when they are first needed, under the lock. */
    cl_command_queue reader; /* ours, since the host's may be blocked */
    cl_mem pinned;
    uint32_t *headers;
    unsigned headers_given;
    bool tried_to_pin;

    struct queue *prev, *next;
    UT_hash_handle hh;
};

/* The host's reference keeps the result alive. queue_get makes the record if there is none. */
struct queue *queue_find(cl_command_queue handle);
struct queue *queue_get(cl_command_queue handle);

/* Where the host may hold no reference. The record stays until `borrowers` is lowered again. */
struct queue *queue_borrow(cl_command_queue handle);

/* All queues, also those that the host has let go. Only one thread at a time may walk and free. */
struct queue *queue_after(const struct queue *queue);
void queue_free(struct queue *queue);

/* Counts a reference, and returns the queue if it was the host's last. */
struct queue *queue_count_reference(cl_command_queue handle, int change);

/* In a child after fork, the queues are the parent's. */
void queues_disown(void);

/* Gets the memory that queue_prefetch needs. This waits for the driver, whose threads may be in
 * callbacks that launch, so the queue's lock must not be held. */
void queue_pin(struct queue *queue);

/* The rest need the queue's lock. */

/* A log for the next launch. If it has an `end` and the queue is out of order, wait for that. */
struct log *queue_take_log(struct queue *queue, const struct need *need, cl_int *status);

/* Counts a launch. `log` and `event` may be NULL. */
void queue_add_launch(struct queue *queue, struct log *log, cl_event event, const char *kernel,
                      uint64_t number);

/* The host has an event for a command that follows the first `launches` launches. */
void queue_add_event(struct queue *queue, uint64_t launches, cl_event event);

/* Gives every log an end, with a marker where it has none. Returns whether it could. */
bool queue_end_logs(struct queue *queue);

/* Asks for a log's header on the host's queue, which is much quicker than reading it afterwards. */
void queue_prefetch(struct queue *queue, struct log *log);

cl_command_queue queue_reader(struct queue *queue, cl_int *status);
void queue_return_log(struct queue *queue, struct log *log, bool usable);
void queue_drop_spares(struct queue *queue);

#endif
