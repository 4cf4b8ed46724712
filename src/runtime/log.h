/* One buffer that launches record into. sites/layout.h has what is in it. */
#ifndef CLASSERT_RUNTIME_LOG_H
#define CLASSERT_RUNTIME_LOG_H

#include "report/decode.h"
#include "runtime/bell.h"

/* What a launch needs of a log. */
struct need {
    json_t *table;
    const json_t *kernel;
    size_t slots, line_words;
    cl_uint waits;
    const cl_event *wait_list;
};

enum { REMEMBERED_WAITS = 8 };

struct log {
    cl_context context;
    cl_mem buffer;
    uint64_t serial; /* unlike its address, never reused */
    struct bell bell;
    size_t slot_room, line_room, slots_used;
    struct region *regions;
    size_t region_count;

    /* These count the launches of its queue. */
    uint64_t last;    /* its latest */
    uint64_t fetched; /* the latest before its header was asked for */
    uint32_t *header; /* pinned memory for that, or NULL */
    cl_event first;   /* the earliest by which the host can learn that one of its launches ended */
    cl_event end;     /* one that follows them all; either may be NULL */
    uint64_t time;    /* by the gates' clock, when the end or the latest launch was enqueued */
    cl_uint waits;    /* the latest launch's; the events are only compared */
    cl_event wait_list[REMEMBERED_WAITS];
    bool still_running, abandoned;
    struct log *prev, *next;
};

struct log *log_new(cl_context context, const struct need *need, cl_int *status);
void log_free(struct log *log);

bool log_fits(const struct log *log, const struct need *need);

void log_set_waits(struct log *log, const struct need *need);

/* Whether the launch has to wait anyway for all that the log's latest waits for. */
bool log_is_no_delay(const struct log *log, const struct need *need);

/* Gives the kernel its slots, and writes the launch's words that say where things are. */
bool log_admit(struct log *log, const struct need *need, cl_ulong *launch_words);

/* These hold a reference to the event. */
void log_set_end(struct log *log, cl_event event, uint64_t time);
void log_set_first(struct log *log, cl_event event);

/* Adds what an ended log holds to the batch, and zeroes it. With its launches forgotten too, it can
 * be used again, unless it could not be zeroed and is abandoned. */
cl_int log_read(struct log *log, cl_command_queue reader, struct batch *batch);
void log_forget_launches(struct log *log);

#endif
