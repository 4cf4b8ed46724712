#include "runtime/recording/digests.h"

#include "base/clock.h"
#include "base/lock.h"
#include "classert.h"
#include "runtime/collect/ledger.h"
#include "runtime/commands/queues.h"
#include "runtime/objects/user_events.h"
#include "runtime/process.h"
#include "runtime/recording/digester.h"
#include "runtime/recording/writer.h"

#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

/* Building the kernel pays once a queue has had so many launches, or bytes. */
enum { FIRST_LAUNCHES = 256, FIRST_BYTES = 64 << 20 };

/* Bounds what a kill can lose, in a host that never waits. */
static const double longest_wait = 0.25;

/* More samples would no longer fit a processor's cache. */
enum { MOST_SAMPLES = 512 };

enum { EXIT_PATIENCE_MS = 5000 };

struct queue_state {
    cl_command_queue queue;
    uint64_t launches, bytes;
    bool was_tried;
    struct digester *_Atomic digester; /* NULL before it pays, and if it cannot be built */
    struct queue_state *next;
};

/* The launches whose sums are on the device. */
struct batch_of_sums {
    struct queue_state *state;
    struct sample *samples;
    size_t count;
    double start;
    bool is_gated; /* a later command in the queue may be waiting for a user event */
};

/* No wait is made under the lock. */
PROCESS_LOCK(lock);
static struct queue_state *states;
static struct batch_of_sums batch;
static _Atomic(cl_command_queue) busy_queue; /* the batch's, or NULL */

static void forget_queues(void)
{
    states = NULL;
    batch = (struct batch_of_sums){0};
    busy_queue = NULL;
}
AFTER_FORK(forget_queues);

static bool has_ended(cl_event event)
{
    cl_int state = CL_QUEUED;
    for (int waited = 0; state > CL_COMPLETE && waited < EXIT_PATIENCE_MS; waited++)
        if (next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                NULL) ||
            (state > CL_COMPLETE && usleep(1000)))
            break;
    return state <= CL_COMPLETE;
}

static void fetch(bool is_exit)
{
    pthread_mutex_lock(&lock);
    batch.is_gated = user_events_may_block(UINT64_MAX) && (batch.is_gated || must_not_block);
    struct sample *samples = must_not_block || batch.is_gated ? NULL : batch.samples;
    struct partial_sums *sums = NULL;
    cl_event read = NULL;
    cl_int status = samples ? digester_fetch(batch.state->digester, &sums, &read) : CL_SUCCESS;
    if (samples) {
        batch = (struct batch_of_sums){0};
        busy_queue = NULL;
    }
    pthread_mutex_unlock(&lock);
    /* The driver may still write the sums of a read that is given up, so those are not freed. */
    if (!samples || (!status && is_exit && !has_ended(read)))
        return;
    status = status ? status : next.clWaitForEvents(1, &read);
    const struct partial_sums *rest = sums;
    struct sample *sample, *following;
    DL_FOREACH_SAFE2(samples, sample, following, later)
    {
        if (status)
            sample->line.why_not = classert_error_name(status);
        else
            rest = digester_add_up(sample, rest);
        writer_set_ready(sample);
    }
    if (read)
        next.clReleaseEvent(read);
    free(sums);
    writer_flush();
}

void digests_finish(void)
{
    fetch(true);
}

/* A command that waits for a user event would hold up the read, so the read has to come first. */
static void before_command(const struct command *command)
{
    cl_command_queue busy = busy_queue;
    if (busy && (busy != command->queue || (command->waits && user_events_may_block(UINT64_MAX))))
        fetch(false);
}

static void after_wait(const struct command *command)
{
    if (busy_queue && command->wait != WAIT_FOR_COPY)
        fetch(false);
}

/* Our objects must not keep the host's context alive. */
static void before_release(cl_command_queue queue)
{
    struct queue_state *state;
    if (busy_queue == queue)
        fetch(false);
    pthread_mutex_lock(&lock);
    LL_SEARCH_SCALAR(states, state, queue, queue);
    if (state)
        LL_DELETE(states, state);
    struct sample *sample, *following, *lost = state && batch.state == state ? batch.samples : NULL;
    if (lost) {
        batch = (struct batch_of_sums){0};
        busy_queue = NULL;
    }
    pthread_mutex_unlock(&lock);
    DL_FOREACH_SAFE2(lost, sample, following, later)
    {
        sample->line.why_not = CANNOT_WAIT;
        writer_set_ready(sample);
    }
    if (state)
        digester_free(state->digester);
    free(state);
}

static const struct command_follower follower = {before_command, after_wait, before_release};

/* The host may touch its own memory as soon as its launch has ended. */
static bool is_fit(const struct sample *sample)
{
    const struct replay *replay = &sample->replay;
    bool fits =
        !sample->line.why_not && !replay->launch->command.ledger->out_of_order && replay_can_wait();
    for (size_t i = 0; fits && i < sample->line.results.count; i++) {
        const struct output *output = &sample->outputs[i];
        const struct argument *argument = &replay->arguments[output->argument];
        fits = !output->has_padding &&
               !replay->memory.arguments[output->argument].piece->is_image &&
               !argument->host_bytes.end && !argument->extent.is_on_svm;
    }
    return fits;
}

/* NULL if the queue has no digester. The host's reference to the queue keeps the result alive. */
static struct queue_state *state_for(const struct sample *sample)
{
    const struct command *command = &sample->replay.launch->command;
    struct queue_state *state;
    command_follower = &follower;
    pthread_mutex_lock(&lock);
    LL_SEARCH_SCALAR(states, state, queue, command->queue);
    if (!state && (state = calloc(1, sizeof *state))) {
        state->queue = command->queue;
        LL_PREPEND(states, state);
    }
    bool builds = false;
    if (state && !state->was_tried) {
        EACH_IN (result, sample->line.results)
            state->bytes += result->size;
        builds = state->was_tried =
            ++state->launches > FIRST_LAUNCHES || state->bytes > FIRST_BYTES;
    }
    pthread_mutex_unlock(&lock);
    if (builds)
        state->digester =
            digester_new(command->ledger->context, command->ledger->device, command->queue);
    return state && state->digester ? state : NULL;
}

bool digests_take(struct sample *sample)
{
    struct queue_state *state = is_fit(sample) ? state_for(sample) : NULL;
    if (!state)
        return false;
    pthread_mutex_lock(&lock);
    const bool is_taken =
        (!batch.state || batch.state == state) && digester_enqueue(state->digester, sample);
    if (is_taken) {
        batch.start = batch.state ? batch.start : clock_seconds();
        batch.state = state;
        busy_queue = state->queue;
        DL_APPEND2(batch.samples, sample, earlier, later);
        sample_close(sample);
        writer_add(sample, false);
    }
    const bool is_due =
        is_taken && (++batch.count == MOST_SAMPLES || digester_is_half_full(state->digester) ||
                     clock_seconds() > batch.start + longest_wait);
    pthread_mutex_unlock(&lock);
    if (is_due)
        fetch(false);
    return is_taken;
}
