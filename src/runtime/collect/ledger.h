/* A ledger is the record of one queue's launches: how many there have been, which are known to have
 * ended, and which logs they write to. Launches are counted from 1 in each ledger.
 *
 * Each ledger has a lock of its own. It is held while a launch is enqueued, so that the count
 * follows the queue's order, and only peek.c waits under it. It is recursive, because some drivers
 * run the host's callbacks inside an enqueue or a flush. */
#ifndef CLASSERT_RUNTIME_COLLECT_LEDGER_H
#define CLASSERT_RUNTIME_COLLECT_LEDGER_H

#include "report/flight.h"
#include "runtime/collect/log.h"
#include "runtime/collect/watch.h"

#include <pthread.h>
#include <stdatomic.h>

struct ledger {
    cl_context context;
    cl_device_id device;
    bool holds_context, out_of_order;
    bool late_events;   /* quirks.h: QUIRK_LATE_EVENTS */
    bool runs_in_flush; /* quirks.h: QUIRK_RUNS_IN_FLUSH */
    struct watch watch;

    pthread_mutex_t lock;
    cl_command_queue queue; /* the host's queue; NULL once released */
    uint64_t launches;      /* how many there have been */
    uint64_t ended;         /* all launches up to this count are known to have ended */
    /* A thread is waiting for the launches up to this count, so their logs take no more. */
    uint64_t awaited;
    uint64_t time;                 /* of the latest command, by the clock in user_events.h */
    uint64_t commands, dirty_logs; /* how many commands, and how many logs that were not empty */

    /* The launches that the host does not know to have ended: in the tally, or else own_flight. */
    struct flight *flight, own_flight;
    cl_event flight_events[FLIGHT_LAUNCHES]; /* only compared, so they are not retained */

    struct log *pending; /* the logs that launches have taken, in that order */
    struct log *spare;
    unsigned log_count;
    uint64_t turns; /* how often a log has joined `pending` */

    /* These are made when they are first needed. */
    cl_command_queue reader; /* our own queue, since the host's may be blocked */
    struct bell next_bell;   /* for the next new log */
    atomic_bool wants_bell;
    struct scratch scratches[KIND_COUNT]; /* one for each check, on an in-order queue */
    bool may_share_memory;                /* quirks.h: QUIRK_WORKS_IN_PLACE */
    struct shared_buffer trial;           /* shows whether the device really works in place */
    struct {
        bool tried;
        cl_mem buffer; /* in pinned memory, to fetch the logs' headers into */
        uint32_t *words;
        unsigned given; /* how many logs have a part of `buffer` */
    } headers;

    /* A marker behind the launches that a released queue has left running, or NULL. It keeps the
     * ledger, so that none of the context's SVM is freed meanwhile (fixed.h). */
    _Atomic cl_event last_command;

    /* These belong to the list of all ledgers, and to its lock. */
    unsigned holders;
    cl_command_queue open_queue;
    struct ledger *prev, *next;
};

/* The caller holds the result until it calls ledger_close. NULL on failure. */
struct ledger *ledger_new(cl_command_queue queue);

/* For the host's last release of the queue. `alive` says that the queue can still be used, to
 * enqueue the markers by which we will learn that its launches have ended. */
void ledger_close(struct ledger *ledger, bool alive);

/* A ledger is freed once nobody holds it and it has no pending log and no last command. */
struct ledger *ledger_find_and_hold(cl_command_queue queue);
void ledger_drop(struct ledger *ledger);

/* Walks over all ledgers, from NULL to NULL. It holds the result, and drops `current`. */
struct ledger *ledger_next(struct ledger *current);

/* Forgets the ledger's `last_command` if that has ended. Hold no lock. */
void ledger_poll_last_command(struct ledger *ledger);

/* Whether the ledger of a queue that the host has released is still there. */
bool ledgers_any_released(void);

/* The host has learnt that this event is complete, which may be that of a recent launch. */
void ledger_note_waited(struct ledger *ledger, cl_event event);

/* Copies the launches in flight, and from then on counts them as ended. */
void ledger_take_flight(struct ledger *ledger, struct flight *copy);

/* For a process that exits in good order: the launcher is no longer to name its launches. */
void ledger_leave_tally(struct ledger *ledger);

/* The rest need the ledger's lock. */

/* Counts a launch that has just been enqueued. `log` and `event` may be NULL. */
void ledger_add_launch(struct ledger *ledger, struct log *log, cl_event event, const char *kernel,
                       uint64_t number);

/* The host has an event for a command that follows the first `launches` launches. */
void ledger_add_event(struct ledger *ledger, uint64_t launches, cl_event event);

/* Gives every pending log an `end` event, by enqueueing a marker if one has none, and flushes the
 * queue. Returns whether it could. */
bool ledger_end_logs(struct ledger *ledger);

/* NULL on failure. */
cl_command_queue ledger_reader(struct ledger *ledger, cl_int *status);

#endif
