#include "runtime/checks/uninit/shadow.h"

#include "base/clock.h"
#include "base/lock.h"
#include "report/report.h"
#include "runtime/checks/uninit/retired.h"
#include "runtime/objects/spans.h"
#include "runtime/objects/user_events.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { MOST_COPIES = 8192, SMALL = 1 << 20, LAUNCHES_BEFORE_LARGE_REVIEW = 16 };

/* A read of a whole shadow, which some thread is making without the lock. */
struct review {
    struct shadow *shadow; /* NULL once the bytes that are read may be out of date */
};

struct shadow {
    struct attachment attachment;
    bool is_followed;     /* we see all that writes it */
    bool starts_written;  /* what holds where `written` has nothing, until there is a buffer */
    struct spans written; /* by the host, since its buffer was last brought up to date */

    struct shadow_memory memory;
    cl_event ready;                 /* of our last command on its buffer, or NULL */
    uint64_t launches, reviewed_at; /* the second is the count of launches at the last review */
    struct span seen;               /* a byte that its buffer has shown to be written, or nothing */
    struct review *review;
    cl_command_queue due_on;    /* the queue whose next wait is followed by a review, or NULL */
    struct shadow *prev, *next; /* in the list `due`, with `due_on` */
};

PROCESS_LOCK(lock);
static atomic_bool svm_ended, all_ended;
static struct shadow *due;

/* A review that began before unwritten bytes came in says nothing. */
static void forget_review(struct shadow *shadow)
{
    if (shadow->review)
        shadow->review->shadow = NULL;
    if (shadow->due_on)
        DL_DELETE(due, shadow);
    shadow->review = NULL;
    shadow->due_on = NULL;
}

static void set_ready(struct shadow *shadow, cl_event event)
{
    if (shadow->ready)
        next.clReleaseEvent(shadow->ready);
    shadow->ready = event;
}

static void count_as_written(struct shadow *shadow)
{
    set_ready(shadow, NULL);
    forget_review(shadow);
    spans_clear(&shadow->written);
    shadow_memory_free(&shadow->memory);
    *shadow = (struct shadow){.attachment = shadow->attachment,
                              .is_followed = shadow->is_followed,
                              .starts_written = true};
}

static void end_shadow(struct attachment *attachment)
{
    pthread_mutex_lock(&lock);
    shadow_memory_retire(&((struct shadow *)attachment)->memory);
    count_as_written((struct shadow *)attachment);
    pthread_mutex_unlock(&lock);
    free(attachment);
}

/* The host can write to fine-grained SVM and to its own memory with no call. A flag or a property
 * that we do not know may share the memory with something else. */
static bool can_be_followed(const struct storage *root)
{
    const cl_mem_flags plain = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY |
                               CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR |
                               CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY |
                               CL_MEM_HOST_NO_ACCESS;
    if (root->is_foreign || root->flags & ~plain)
        return false;
    if (root->is_svm)
        return true;
    cl_mem handle = (cl_mem)root->object.key.handle;
    cl_mem_object_type type = 0;
    size_t properties = 0;
    next.clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof type, &type, NULL);
    next.clGetMemObjectInfo(handle, CL_MEM_PROPERTIES, 0, NULL, &properties);
    return type == CL_MEM_OBJECT_BUFFER && properties <= sizeof(cl_mem_properties);
}

/* This needs the lock. Returns NULL for a storage that always counts as written. */
static struct shadow *shadow_of(struct storage *storage)
{
    if (!storage)
        return NULL;
    struct storage *root = storage->root;
    struct shadow *shadow = (struct shadow *)root->attached[ATTACHED_SHADOW];
    /* A buffer may lie in SVM, which its writes would then change behind our back. */
    struct shadow *under = !root->is_svm && root->host ? shadow_of(storage_at(root->host)) : NULL;
    if (under) {
        under->is_followed = false;
        count_as_written(under);
    }
    if (!shadow && (shadow = malloc(sizeof *shadow))) {
        *shadow = (struct shadow){.attachment = {end_shadow},
                                  .is_followed = can_be_followed(root),
                                  .starts_written = root->flags & CL_MEM_COPY_HOST_PTR};
        root->attached[ATTACHED_SHADOW] = &shadow->attachment;
    }
    all_ended |= !shadow;
    if (!shadow || !shadow->is_followed || all_ended || (root->is_svm && svm_ended))
        return NULL;

    return shadow;
}

static bool is_written(const struct shadow *shadow, struct span span)
{
    return !shadow || (shadow->starts_written && !shadow->memory.buffer) ||
           spans_cover(&shadow->written, span);
}

static struct span row_of(const struct area *area, uint64_t row)
{
    return (struct span){area_row(area, row), area_row(area, row) + area->width};
}

static uint64_t row_count(const struct area *area)
{
    return area->width ? area->rows * area->slices : 0;
}

static void add_written(struct shadow *shadow, const struct area *area)
{
    struct span all = {0, area->storage->size};
    bool is_kept = true;
    for (uint64_t row = 0; is_kept && row < row_count(area) && !is_written(shadow, all); row++)
        is_kept = spans_add(&shadow->written, row_of(area, row));
    if (!is_kept || is_written(shadow, all))
        count_as_written(shadow);
}

void shadow_note_write(const struct area *area)
{
    pthread_mutex_lock(&lock);
    struct shadow *shadow = shadow_of(area->storage);
    if (shadow)
        add_written(shadow, area);
    pthread_mutex_unlock(&lock);
}

void shadow_drop(struct storage *storage)
{
    pthread_mutex_lock(&lock);
    struct shadow *shadow = shadow_of(storage);
    if (shadow)
        count_as_written(shadow);
    pthread_mutex_unlock(&lock);
}

void shadows_end(bool only_svm)
{
    *(only_svm ? &svm_ended : &all_ended) = true;
}

void shadows_see_queue_end(void)
{
    pthread_mutex_lock(&lock);
    retired_shadows_free();
    pthread_mutex_unlock(&lock);
}

bool shadow_may_be_unwritten(struct storage *storage)
{
    pthread_mutex_lock(&lock);
    bool written =
        !storage || is_written(shadow_of(storage),
                               (struct span){storage->offset, storage->offset + storage->size});
    pthread_mutex_unlock(&lock);
    return !written;
}

static cl_int fill(struct shadow *shadow, cl_command_queue queue, struct span span, bool written)
{
    const cl_uint pattern = written ? 0 : UINT32_MAX;
    size_t size = (span.start | span.end) % sizeof pattern ? 1 : sizeof pattern;
    cl_event done;
    cl_int status = next.clEnqueueFillBuffer(queue, shadow->memory.buffer, &pattern, size,
                                             span.start, span.end - span.start, !!shadow->ready,
                                             shadow->ready ? &shadow->ready : NULL, &done);
    if (!status)
        set_ready(shadow, done);
    return status;
}

/* Makes the queue's later commands wait for ours, which may be on another queue. */
static cl_int wait_until_ready(struct shadow *shadow, cl_command_queue queue)
{
    cl_int state = CL_COMPLETE;
    if (shadow->ready)
        next.clGetEventInfo(shadow->ready, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                            NULL);
    if (state > CL_COMPLETE)
        return next.clEnqueueBarrierWithWaitList(queue, 1, &shadow->ready, NULL);
    set_ready(shadow, NULL);
    return state;
}

/* Returns whether the shadow has a buffer that is up to date for the queue's next command. */
static bool bring_up_to_date(struct shadow *shadow, uint64_t size, struct shadow_turn turn,
                             cl_int *status)
{
    cl_context context;
    cl_device_id device;
    *status = next.clGetCommandQueueInfo(turn.queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                                         NULL);
    if (!*status)
        *status = next.clGetCommandQueueInfo(turn.queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                             &device, NULL);
    /* Behind a user event, commands need not run in the order in which we see them. And two devices
     * that write different parts of one shadow could lose each other's bytes. */
    if (*status || user_events_may_block(UINT64_MAX) ||
        (shadow->memory.buffer &&
         (context != shadow->memory.context || device != shadow->memory.device)))
        return false;
    shadow_memory_use(&shadow->memory, turn.queue);
    bool has_work = !shadow->memory.buffer || shadow->written.count;
    if (!shadow->memory.buffer) {
        shadow->memory = (struct shadow_memory){.size = size, .context = context, .device = device};
        if ((*status = shadow_memory_make(&shadow->memory, turn.queue)))
            return false;
        *status = fill(shadow, turn.queue, (struct span){0, size}, shadow->starts_written);
    } else if (has_work && turn.waits) {
        *status = next.clEnqueueBarrierWithWaitList(turn.queue, turn.waits, turn.wait_list, NULL);
    }
    for (size_t i = 0; !*status && i < shadow->written.count; i++)
        *status = fill(shadow, turn.queue, shadow->written.at[i], true);
    spans_clear(&shadow->written);
    if (!*status)
        *status = wait_until_ready(shadow, turn.queue);
    if (!*status && has_work)
        *status = next.clFlush(turn.queue);
    return !*status;
}

cl_mem shadow_take(struct storage *storage, struct shadow_turn turn, bool takes_copies,
                   cl_int *status)
{
    cl_mem buffer = NULL;
    *status = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    struct shadow *shadow =
        takes_copies || shadow_may_be_unwritten(storage) ? shadow_of(storage) : NULL;
    if (shadow && !bring_up_to_date(shadow, storage->root->size, turn, status)) {
        count_as_written(shadow);
    } else if (shadow) {
        next.clRetainMemObject(buffer = shadow->memory.buffer);
        if (takes_copies)
            forget_review(shadow);
    }
    pthread_mutex_unlock(&lock);
    return buffer;
}

/* The two areas have the same bytes in the same order, but their rows may differ. */
static cl_int copy_rows(struct shadow *source, const struct area *from, struct shadow *target,
                        const struct area *to, cl_command_queue queue)
{
    cl_int status = CL_SUCCESS;
    for (uint64_t at = 0, size; !status && at < to->width * row_count(to); at += size) {
        uint64_t from_left = from->width - at % from->width, to_left = to->width - at % to->width;
        size = from_left < to_left ? from_left : to_left;
        cl_event done;
        status =
            next.clEnqueueCopyBuffer(queue, source->memory.buffer, target->memory.buffer,
                                     row_of(from, at / from->width).end - from_left,
                                     row_of(to, at / to->width).end - to_left, size,
                                     !!target->ready, target->ready ? &target->ready : NULL, &done);
        if (!status)
            set_ready(target, done);
    }
    if (!status && source != target) {
        next.clRetainEvent(target->ready);
        set_ready(source, target->ready);
    }
    return status ? status : next.clFlush(queue);
}

static bool copy_shadow(struct shadow *source, const struct area *from, struct shadow *target,
                        const struct area *to, struct shadow_turn turn)
{
    bool all_written = true;
    for (uint64_t row = 0; all_written && row < row_count(from); row++)
        all_written = is_written(source, row_of(from, row));
    cl_int status;
    if (all_written || row_count(from) + row_count(to) > MOST_COPIES ||
        from->width * row_count(from) != to->width * row_count(to))
        return false;
    if (!bring_up_to_date(source, from->storage->size, turn, &status)) {
        count_as_written(source);
        return false;
    }
    forget_review(target);
    if (!bring_up_to_date(target, to->storage->size, turn, &status) ||
        (turn.waits &&
         next.clEnqueueBarrierWithWaitList(turn.queue, turn.waits, turn.wait_list, NULL)) ||
        copy_rows(source, from, target, to, turn.queue))
        count_as_written(target);
    return true;
}

void shadow_note_copy(const struct area *from, const struct area *to, struct shadow_turn turn)
{
    pthread_mutex_lock(&lock);
    struct shadow *source = shadow_of(from->storage), *target = shadow_of(to->storage);
    if (target && (!source || !copy_shadow(source, from, target, to, turn)))
        add_written(target, to);
    pthread_mutex_unlock(&lock);
}

static bool has_written_part(const struct shadow *shadow, const struct area *area)
{
    for (uint64_t row = 0; row < row_count(area); row++)
        if (spans_meet(&shadow->written, row_of(area, row)) ||
            !span_order(shadow->seen, row_of(area, row)))
            return true;
    return shadow->starts_written && !shadow->memory.buffer;
}

static bool start_fetch(struct shadow *shadow, const struct area *area, struct shadow_turn turn,
                        struct shadow_part *part)
{
    const size_t size = area_end(area) - area->start;
    cl_event *waits = calloc(turn.waits + 1, sizeof(cl_event));
    cl_uint count = turn.wait_list ? turn.waits : 0;
    if (waits && count)
        memcpy(waits, turn.wait_list, count * sizeof(cl_event));
    if (waits && shadow->ready)
        waits[count++] = shadow->ready;
    shadow_memory_use(&shadow->memory, turn.queue);
    cl_device_id device = NULL;
    next.clGetCommandQueueInfo(turn.queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    part->bytes = waits && device == shadow->memory.device ? malloc(size) : NULL;
    const bool has_started =
        part->bytes &&
        !next.clEnqueueReadBuffer(turn.queue, shadow->memory.buffer, CL_FALSE, area->start, size,
                                  part->bytes, count, count ? waits : NULL, &part->done);
    if (!has_started)
        free(part->bytes);
    free(waits);
    return has_started;
}

/* quirks.h: PAGEABLE READ. A CPU device has no other sort of memory. */
static bool can_leave_read_pending(const struct shadow *shadow)
{
    cl_device_type type = 0;
    next.clGetDeviceInfo(shadow->memory.device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (!(type & CL_DEVICE_TYPE_CPU))
        report_gap(KIND_UNINIT);
    return type & CL_DEVICE_TYPE_CPU;
}

bool shadow_fetch(const struct area *area, struct shadow_turn turn, bool is_awaited,
                  struct shadow_part *part)
{
    pthread_mutex_lock(&lock);
    struct shadow *shadow = user_events_may_block(UINT64_MAX) ? NULL : shadow_of(area->storage);
    const bool may_be_unwritten =
        shadow && !has_written_part(shadow, area) &&
        (!shadow->memory.buffer ||
         ((is_awaited || can_leave_read_pending(shadow)) && start_fetch(shadow, area, turn, part)));
    pthread_mutex_unlock(&lock);
    return may_be_unwritten;
}

void shadow_note_seen(struct storage *storage, uint64_t offset)
{
    pthread_mutex_lock(&lock);
    struct shadow *shadow = (struct shadow *)storage->root->attached[ATTACHED_SHADOW];
    if (shadow)
        shadow->seen = (struct span){offset, offset + 1};
    pthread_mutex_unlock(&lock);
}

/* Reviews may take a twentieth of the process's time, and a little more at first. A host that makes
 * new buffers for each step would otherwise do little else. This needs the lock. */
static bool can_afford_review(uint64_t size)
{
    enum { TIMES_AS_LONG = 20, SECONDS_AHEAD = 2 };
    static double paid_until;
    const double now = clock_seconds(), cost = 1e-3 + (double)size / 4e9;
    if (paid_until > now + SECONDS_AHEAD)
        return false;
    paid_until = (paid_until > now ? paid_until : now) + TIMES_AS_LONG * cost;
    return true;
}

/* Reviews come ever more rarely, so that a buffer which is never filled costs little. A large one
 * first has to show that it is no temporary. */
void shadow_note_launch(struct storage *storage, cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    struct shadow *shadow = shadow_of(storage);
    if (shadow && shadow->memory.buffer && ++shadow->launches >= 2 * shadow->reviewed_at &&
        (shadow->memory.size <= SMALL || shadow->launches >= LAUNCHES_BEFORE_LARGE_REVIEW)) {
        forget_review(shadow);
        shadow->due_on = queue;
        DL_APPEND(due, shadow);
    }
    pthread_mutex_unlock(&lock);
}

/* This lets go of the lock meanwhile. */
static void review(struct shadow *shadow, cl_command_queue queue)
{
    struct review own = {shadow};
    cl_mem buffer = shadow->memory.buffer;
    const size_t size = shadow->memory.size;
    forget_review(shadow);
    shadow->review = &own;
    shadow->reviewed_at = shadow->launches;
    next.clRetainMemObject(buffer);
    pthread_mutex_unlock(&lock);
    unsigned char *bytes = malloc(size);
    const bool all_written =
        bytes && !next.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL) &&
        !*bytes && !memcmp(bytes, bytes + 1, size - 1);
    free(bytes);
    next.clReleaseMemObject(buffer);
    pthread_mutex_lock(&lock);
    if (own.shadow)
        (all_written ? count_as_written : forget_review)(own.shadow);
}

void shadows_review(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    for (struct shadow *shadow; !user_events_may_block(UINT64_MAX);) {
        DL_SEARCH_SCALAR(due, shadow, due_on, queue);
        if (!shadow || !can_afford_review(shadow->memory.size))
            break;
        review(shadow, queue);
    }
    pthread_mutex_unlock(&lock);
}
