/* A log is one device buffer that launches record into. sites/layout.h says what is in it. */
#ifndef CLASSERT_RUNTIME_COLLECT_LOG_H
#define CLASSERT_RUNTIME_COLLECT_LOG_H

#include "report/decode.h"
#include "runtime/collect/bell.h"
#include "runtime/collect/fixed.h"
#include "runtime/collect/scratch.h"
#include "runtime/collect/shared.h"
#include "runtime/prepare/instrumented.h"

/* What a launch needs of a log. */
struct log_request {
    struct instrumented *program;
    const struct kernel_entry *kernel;
    size_t line_words; /* room for PRINT */
    cl_uint waits;     /* the launch's own wait list */
    const cl_event *wait_list;
    const struct stack *stack;
    bool by_address; /* the launch gets the log's address, and not its buffer */
};

enum { REMEMBERED_WAITS = 8 };

enum log_state {
    LOG_OPEN,
    LOG_CLOSED,    /* a thread is waiting for the log's launches, so no more may join */
    LOG_ENDED,     /* the launches have all ended, and the log is ready to be read */
    LOG_ABANDONED, /* the log cannot be read or zeroed, and so is not used again */
};

struct log {
    cl_context context;
    cl_mem buffer;
    uint32_t *words; /* the host's memory that the buffer was made on, or NULL */
    uint64_t serial; /* unlike the log's address, a serial is never reused */
    struct bell bell;
    /* What the buffer was made on, for a log that is passed by address. */
    struct fixed_memory fixed;
    struct scratch scratches[KIND_COUNT]; /* one for each check, on an out-of-order queue */
    size_t slot_room, slots_used;
    size_t lines_start, line_room; /* in 64-bit words */
    struct region *regions;        /* at least one for each kernel that has recorded into the log */
    size_t region_count;
    struct log_progress *progress; /* NULL unless the log has been read early */

    /* The members below belong to the log's ledger. */
    enum log_state state;
    bool waited_in_vain; /* the log's later launches did not end in time */
    bool was_dirty;      /* the log was not empty when it was read */
    uint64_t turn;       /* the log's place in the order in which logs became pending */
    uint64_t last;       /* the log's latest launch, as the ledger counts launches */
    uint32_t *header;    /* pinned memory to fetch the log's header into, or NULL */
    uint64_t fetched;    /* what `last` was when the header was asked for, or 0 */
    /* The earliest event by which the host can learn that a launch ended, or NULL. */
    cl_event first;
    cl_event end;  /* an event that follows all of the log's launches, or NULL */
    uint64_t time; /* when `end` or the latest launch was enqueued, by user_events.h's clock */
    cl_uint waits; /* the latest launch's wait list, whose events are only compared */
    cl_event wait_list[REMEMBERED_WAITS];
    struct log *prev, *next;
};

/* Where a log is to be made. */
struct log_home {
    cl_context context;
    bool in_host_memory;
    cl_command_queue own_queue, host_queue; /* needed only for a request that is by address */
};

struct log *log_new(const struct log_home *home, const struct log_request *request, cl_int *status);
void log_free(struct log *log);

bool log_fits(const struct log *log, const struct log_request *request);

/* Gives the kernel its slots. The result lasts until the next call; NULL for lack of memory. */
struct region *log_admit(struct log *log, const struct log_request *request);

void log_remember_waits(struct log *log, const struct log_request *request);

/* Launches that share a log must not overlap. True if this launch already waits for everything that
 * the log's last launch did, so that sharing cannot leave it blocked for longer. */
bool log_adds_no_wait(const struct log *log, const struct log_request *request);

/* These retain the event. log_set_first does nothing if the log has a first event already. */
void log_set_end(struct log *log, cl_event event, uint64_t time);
void log_set_first(struct log *log, cl_event event);

/* Whether the device is known to record straight into `words`. */
static inline bool log_is_in_place(const struct log *log, const struct shared_buffer *trial)
{
    return log->words && shared_trial_passed(trial);
}

/* True if nothing has been recorded so far, and the host can see that while launches still run. */
bool log_is_seen_clean(const struct log *log, const struct shared_buffer *trial);

/* Adds the faults in an ended log to the batch, and zeroes the log, or else abandons it. `reader`
 * is NULL for a log that is in place. */
cl_int log_read(struct log *log, cl_command_queue reader, struct batch *batch);

/* In bytes. */
size_t log_size(const struct log *log);

/* Adds the faults in a copy of a log whose launches may still run. Later reads leave those out.
 * Fails only for lack of memory. */
bool log_read_early(struct log *log, const uint32_t *copy, struct batch *batch);

/* Makes a log that has been read ready for new launches. */
void log_forget_launches(struct log *log);

#endif
