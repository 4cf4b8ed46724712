#include "runtime/collect/log.h"

#include "runtime/objects/contexts.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"
#include "sites/layout.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SLOTS = 16384, USUAL_REGIONS = 64 };

static atomic_uint_least64_t made;

static size_t bytes_before_lines(size_t slots)
{
    return (CLASSERT_COUNTS + CLASSERT_COUNT_WORDS * slots) * sizeof(uint32_t);
}

static size_t picture_slots(void)
{
    return options.page ? CLASSERT_PICTURE_SLOTS : 0;
}

static size_t slots_of(const struct log_request *request)
{
    return request->program->table->sites.count;
}

static cl_mem zeroed_buffer(cl_context context, size_t size, cl_int *status)
{
    void *zeros = calloc(size, 1);
    cl_mem buffer = zeros ? next.clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                                size, zeros, status)
                          : NULL;
    free(zeros);
    if (buffer)
        context_add_own(context);
    return buffer;
}

struct log *log_new(const struct log_home *home, const struct log_request *request, cl_int *status)
{
    cl_context context = home->context;
    size_t slots =
        picture_slots() + (slots_of(request) > USUAL_SLOTS ? slots_of(request) : USUAL_SLOTS);
    size_t size = bytes_before_lines(slots) + request->line_words * sizeof(uint64_t);
    struct log *log = calloc(1, sizeof *log);
    *status = CL_OUT_OF_HOST_MEMORY;
    if (!log)
        return NULL;
    struct shared_buffer memory = {0};
    struct fixed_memory fixed = {0};
    if (request->by_address)
        memory.buffer =
            fixed_buffer_new(&fixed, context, home->own_queue, home->host_queue, size, status);
    else if (home->in_host_memory)
        memory = shared_buffer_new(context, size, status);
    else
        memory.buffer = zeroed_buffer(context, size, status);
    if (!memory.buffer) {
        free(log);
        return NULL;
    }
    *log = (struct log){.context = context,
                        .buffer = memory.buffer,
                        .words = memory.words,
                        .fixed = fixed,
                        .slot_room = slots,
                        .slots_used = picture_slots(),
                        .lines_start = bytes_before_lines(slots) / sizeof(uint64_t),
                        .line_room = request->line_words,
                        .serial = ++made};
    return log;
}

static void replace_event(cl_event *held, cl_event event)
{
    if (event)
        next.clRetainEvent(event);
    if (*held)
        next.clReleaseEvent(*held);
    *held = event;
}

void log_set_first(struct log *log, cl_event event)
{
    if (!log->first)
        replace_event(&log->first, event);
}

void log_set_end(struct log *log, cl_event event, uint64_t time)
{
    log->time = time;
    replace_event(&log->end, event);
    log_set_first(log, event);
}

void log_forget_launches(struct log *log)
{
    replace_event(&log->first, NULL);
    replace_event(&log->end, NULL);
    free(log->progress);
    log->progress = NULL;
    while (log->region_count) {
        struct region *region = &log->regions[--log->region_count];
        history_free(&region->history);
        instrumented_drop(region->owner);
    }
    log->slots_used = picture_slots();
    log->last = log->fetched = 0;
    log->state = LOG_OPEN;
    log->waited_in_vain = log->was_dirty = false;
}

void log_free(struct log *log)
{
    log_forget_launches(log);
    bell_free(&log->bell);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        scratch_free(&log->scratches[kind], log->context);
    next.clReleaseMemObject(log->buffer);
    fixed_memory_free(&log->fixed, log->context);
    context_remove_own(log->context);
    free(log->regions);
    free(log);
}

/* NULL if the launch is to get a new one. Once the log is half full, a kernel's launches share a
 * region whatever their stacks, and the rest is left for other kernels. */
static struct region *region_of(const struct log *log, const struct log_request *request)
{
    struct region *shared = NULL;
    for (size_t i = log->region_count; i--;) {
        struct region *region = &log->regions[i];
        if (region->kernel != request->kernel)
            continue;
        if (region->stack == request->stack)
            return region;
        shared = shared ? shared : region;
    }
    bool has_room = log->region_count < USUAL_REGIONS &&
                    log->slots_used + slots_of(request) <= (picture_slots() + log->slot_room) / 2;
    return has_room ? NULL : shared;
}

bool log_fits(const struct log *log, const struct log_request *request)
{
    return request->line_words <= log->line_room && (log->fixed.block || !request->by_address) &&
           (slots_of(request) <= log->slot_room - log->slots_used || region_of(log, request));
}

static bool waits_for(const struct log_request *request, cl_event event)
{
    for (cl_uint i = 0; i < request->waits; i++)
        if (request->wait_list[i] == event)
            return true;
    return false;
}

void log_remember_waits(struct log *log, const struct log_request *request)
{
    log->waits = request->waits;
    for (cl_uint i = 0; i < request->waits && i < REMEMBERED_WAITS; i++)
        log->wait_list[i] = request->wait_list[i];
}

bool log_adds_no_wait(const struct log *log, const struct log_request *request)
{
    bool covered = log->waits <= REMEMBERED_WAITS;
    for (cl_uint i = 0; covered && i < log->waits; i++)
        covered = waits_for(request, log->wait_list[i]);
    return covered || waits_for(request, log->end);
}

struct region *log_admit(struct log *log, const struct log_request *request)
{
    struct region *region = region_of(log, request);
    if (!region) {
        struct region *regions = reallocarray(log->regions, log->region_count + 1, sizeof *regions);
        if (!regions)
            return NULL;
        log->regions = regions;
        regions[log->region_count] = (struct region){.table = request->program->table,
                                                     .kernel = request->kernel,
                                                     .program = request->program->name,
                                                     .first_slot = (uint32_t)log->slots_used,
                                                     .owner = instrumented_hold(request->program),
                                                     .stack = request->stack};
        region = &regions[log->region_count++];
        log->slots_used += slots_of(request);
    }
    return region;
}

static cl_int fetch(const struct log *log, cl_command_queue reader, size_t offset, size_t size,
                    void *to)
{
    return size ? next.clEnqueueReadBuffer(reader, log->buffer, CL_TRUE, offset, size, to, 0, NULL,
                                           NULL)
                : CL_SUCCESS;
}

static size_t lines_used(const struct log *log, const uint32_t *header)
{
    size_t used = header[CLASSERT_LINES_USED];
    return used < log->line_room ? used : log->line_room;
}

size_t log_size(const struct log *log)
{
    return bytes_before_lines(log->slot_room) + log->line_room * sizeof(uint64_t);
}

static void decode_whole(const struct log *log, const uint32_t *words, struct batch *batch)
{
    const char *lines = (const char *)words + bytes_before_lines(log->slot_room);
    decode_log(&(struct log_copy){words, (const uint64_t *)lines, lines_used(log, words),
                                  log->regions, log->region_count, log->progress},
               batch);
}

bool log_read_early(struct log *log, const uint32_t *copy, struct batch *batch)
{
    if (!log->progress)
        log->progress = calloc(1, sizeof *log->progress + log->slot_room * sizeof(uint64_t));
    if (log->progress)
        decode_whole(log, copy, batch);
    return log->progress;
}

/* Most of the room for records stays zero, so only what lies on either side of that is copied. */
struct used_parts {
    size_t start_bytes, count_bytes;
};

static struct used_parts used_parts(const struct log *log, size_t record_words)
{
    record_words = record_words < CLASSERT_RECORD_ROOM ? record_words : CLASSERT_RECORD_ROOM;
    return (struct used_parts){CLASSERT_RECORDS * sizeof(uint32_t) +
                                   record_words * sizeof(uint64_t),
                               bytes_before_lines(log->slots_used) - bytes_before_lines(0)};
}

static cl_int zero(const struct log *log, cl_command_queue reader, size_t offset, size_t size,
                   const void *zeros)
{
    return size ? next.clEnqueueWriteBuffer(reader, log->buffer, CL_FALSE, offset, size, zeros, 0,
                                            NULL, NULL)
                : CL_SUCCESS;
}

/* Tells each kernel's shapes how its launches went. `words` is NULL for a log that is clean. */
static void judge_trials(const struct log *log, const uint32_t *words)
{
    for (const struct region *region = log->regions; region < log->regions + log->region_count;
         region++) {
        struct instrumented *owner = region->owner;
        unsigned failed = 0;
        for (size_t at = 0; words && at < region->table->sites.count; at++) {
            const struct site *site = &region->table->sites.at[at];
            if (words[CLASSERT_COUNTS + CLASSERT_COUNT_WORDS * (region->first_slot + at) +
                      CLASSERT_LAUNCHES])
                failed |= kind_bit(site->kind) | site->doubts;
        }
        /* A launch that waited for a failed event leaves a clean log too. */
        shapes_judge(&owner->experiences[region->kernel - region->table->kernels.at].shapes,
                     region->on_trial, user_events_any_failed() ? 0 : region->trial_count, failed);
    }
}

static void read_in_place(struct log *log, struct batch *batch)
{
    decode_whole(log, log->words, batch);
    judge_trials(log, log->words);
    const struct used_parts parts = used_parts(log, log->words[CLASSERT_RECORDS_USED]);
    memset(log->words, 0, parts.start_bytes);
    memset(log->words + CLASSERT_COUNTS, 0, parts.count_bytes);
}

/* A wait for the device costs more than many bytes do. So the first read takes a good number of
 * records, before the header has said how many there are. */
static cl_int fetch_parts(const struct log *log, cl_command_queue reader, uint32_t *words)
{
    enum { USUAL_RECORD_WORDS = 1024 };
    const struct used_parts usual = used_parts(log, USUAL_RECORD_WORDS);
    cl_int status = fetch(log, reader, 0, usual.start_bytes, words);
    if (!status)
        status =
            fetch(log, reader, bytes_before_lines(0), usual.count_bytes, words + CLASSERT_COUNTS);
    if (status || words[CLASSERT_RECORDS_USED] <= USUAL_RECORD_WORDS)
        return status;
    return fetch(log, reader, usual.start_bytes,
                 used_parts(log, words[CLASSERT_RECORDS_USED]).start_bytes - usual.start_bytes,
                 (char *)words + usual.start_bytes);
}

/* The device can zero the log while the host decodes its copy. After a flush, the last wait might
 * not wait (quirks.h: QUIRK_LATE_EVENTS). */
static cl_int decode_and_zero(struct log *log, cl_command_queue reader, const uint32_t *words,
                              struct batch *batch)
{
    const size_t line_words = lines_used(log, words);
    const struct used_parts parts = used_parts(log, words[CLASSERT_RECORDS_USED]);
    uint64_t *lines = malloc((line_words + 1) * sizeof *lines);
    void *zeros = calloc(parts.start_bytes + parts.count_bytes + 1, 1);
    const cl_int status = lines && zeros ? fetch(log, reader, bytes_before_lines(log->slot_room),
                                                 line_words * sizeof *lines, lines)
                                         : CL_OUT_OF_HOST_MEMORY;
    if (!status) {
        const bool failed = zero(log, reader, 0, parts.start_bytes, zeros) ||
                            zero(log, reader, bytes_before_lines(0), parts.count_bytes, zeros);
        decode_log(&(struct log_copy){words, lines, line_words, log->regions, log->region_count,
                                      log->progress},
                   batch);
        judge_trials(log, words);
        if (next.clFinish(reader) || failed)
            log->state = LOG_ABANDONED;
    }
    free(lines);
    free(zeros);
    return status;
}

static cl_int read_records(struct log *log, cl_command_queue reader, struct batch *batch)
{
    uint32_t *words = malloc(bytes_before_lines(log->slots_used));
    cl_int status = words ? fetch_parts(log, reader, words) : CL_OUT_OF_HOST_MEMORY;
    if (!status)
        status = decode_and_zero(log, reader, words, batch);
    free(words);
    return status;
}

static bool is_clean(const uint32_t *header)
{
    uint32_t any = 0;
    for (int word = 0; word < CLASSERT_HEADER_WORDS; word++)
        any |= __atomic_load_n(&header[word], __ATOMIC_RELAXED);
    return !any;
}

bool log_is_seen_clean(const struct log *log, const struct shared_buffer *trial)
{
    return log->bell.buffer ? !*log->bell.word
                            : log_is_in_place(log, trial) && is_clean(log->words);
}

cl_int log_read(struct log *log, cl_command_queue reader, struct batch *batch)
{
    uint32_t header[CLASSERT_HEADER_WORDS] = {0};
    cl_int status = CL_SUCCESS;
    if (log->bell.buffer)
        header[CLASSERT_OWN_BELL] = bell_answer(&log->bell);
    else if (!reader)
        memcpy(header, log->words, sizeof header);
    else if (log->fetched && log->fetched == log->last)
        memcpy(header, log->header, sizeof header);
    else
        status = fetch(log, reader, 0, sizeof header, header);
    log->was_dirty = !status && log->region_count && !is_clean(header);
    if (log->was_dirty && !reader)
        read_in_place(log, batch);
    else if (log->was_dirty)
        status = read_records(log, reader, batch);
    else if (!status)
        judge_trials(log, NULL);
    return status;
}
