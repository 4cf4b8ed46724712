#include "runtime/reference/remote.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/messages.h"
#include "base/text.h"
#include "classert.h"
#include "runtime/process.h"
#include "runtime/reference/workers.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_FOR_BUILDS = 600 };

static const char *fail(struct remote *remote, enum news news, const char *words)
{
    remote->reply.news = words ? news : NEWS_CANNOT;
    return remote->reply.words = words ? words : NO_MEMORY;
}

static bool write_at(int file, size_t offset, const void *bytes, size_t size)
{
    return lseek(file, (off_t)offset, SEEK_SET) >= 0 && file_write(file, bytes, size);
}

static bool read_at(int file, size_t offset, void *bytes, size_t size)
{
    for (ssize_t got; size; bytes = (char *)bytes + got, offset += (size_t)got, size -= (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(pread(file, bytes, size, (off_t)offset))) <= 0)
            return false;
    return true;
}

static const char *send_input(struct remote *remote)
{
    struct replay *replay = remote->replay;
    const struct launch_order *order = &remote->order;
    const int file = remote->worker->data;
    cl_int status = ftruncate(file, (off_t)order->trace_words) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    for (size_t i = 0; !status && i < order->pieces.count; i++) {
        struct piece *piece = &replay->memory.pieces[i];
        const struct placement whole = {piece, piece->start, piece->end - piece->start, 0};
        const unsigned char *bytes = copies_read(&replay->input, &whole, &status);
        if (bytes && !write_at(file, order->pieces.at[i].input, bytes, whole.size))
            status = CL_OUT_OF_HOST_MEMORY;
    }
    for (size_t i = 0; !status && i < order->arguments.count; i++)
        if (replay->plan->entry->parameters.at[i].takes == TAKES_VALUE &&
            !write_at(file, order->arguments.at[i].start, replay->arguments[i].bytes,
                      replay->arguments[i].size))
            status = CL_OUT_OF_HOST_MEMORY;
    return status ? classert_error_name(status) : NULL;
}

static const char *get_ready(struct remote *remote)
{
    const char *why_not =
        order_describe(&remote->order, remote->replay, remote->change, &remote->pool);
    remote->order.choice = remote->choice;
    if (why_not)
        return why_not;
    if ((remote->worker = workers_take(remote->choice, remote->options)))
        return send_input(remote);
    why_not = pool_adopt(&remote->pool, text_format("no worker can start: %s", strerror(errno)));
    return why_not ? why_not : NO_MEMORY;
}

/* The cursor is put back afterwards, so that a line which the host has begun stays whole. */
static bool show_progress(const struct remote *remote, double seconds)
{
    const struct launch *launch = remote->replay->launch;
    return !options.log && isatty(STDERR_FILENO) &&
           dprintf(STDERR_FILENO,
                   "\0337classert: launch %" PRIu64 " of %.30s: %s, %.0f s\033[K\0338",
                   launch->number, launch->command.kernel->name,
                   remote->was_launched ? "comparing" : "building", seconds) > 0;
}

/* Returns whether the worker has spoken in time. */
static bool await(const struct remote *remote, double patience)
{
    enum { MILLISECONDS = 500 };
    struct pollfd wanted = {.fd = remote->worker->channel, .events = POLLIN};
    const double start = clock_seconds();
    bool has_spoken, has_shown = false;
    while (!(has_spoken = poll(&wanted, 1, MILLISECONDS) > 0) && clock_seconds() - start < patience)
        has_shown |= show_progress(remote, clock_seconds() - start);
    if (has_shown)
        dprintf(STDERR_FILENO, "\033[K");
    return has_spoken;
}

/* The last line that the driver has written. */
static const char *last_words(struct remote *remote)
{
    char *text = pool_adopt(&remote->pool, file_read_descriptor(remote->worker->errors, NULL));
    const char *last = "";
    for (const char *line; (line = strsep(&text, "\r\n"));)
        last = *line ? line : last;
    return last;
}

static void keep_reply(struct remote *remote, const struct launch_reply *reply)
{
    struct pool *pool = &remote->pool;
    const char *device = reply->device ? pool_copy(pool, reply->device) : remote->reply.device;
    remote->reply = *reply;
    remote->reply.device = device;
    remote->reply.words =
        reply->news == NEWS_DIED ? last_words(remote) : pool_copy(pool, reply->words);
    remote->reply.place.file = pool_copy(pool, reply->place.file);
    remote->reply.place.source = pool_copy(pool, reply->place.source);
    remote->reply.other_place.file = pool_copy(pool, reply->other_place.file);
    remote->reply.other_place.source = pool_copy(pool, reply->other_place.source);
    remote->reply.table = NULL;
    if (pool->failed)
        fail(remote, NEWS_CANNOT, NO_MEMORY);
}

/* Returns the last reply, for schema_drop; or NULL. */
static struct launch_reply *ask(struct remote *remote, double patience)
{
    double start = clock_seconds(), limit = PATIENCE_FOR_BUILDS;
    if (!message_send(remote->worker->channel, &launch_order_schema, &remote->order))
        limit = 0;
    for (;;) {
        const bool has_spoken = await(remote, limit);
        struct launch_reply *reply =
            has_spoken ? message_receive(remote->worker->channel, &launch_reply_schema) : NULL;
        remote->seconds = clock_seconds() - start;
        if (!reply) {
            fail(remote, has_spoken || !limit ? NEWS_CANNOT : NEWS_TOO_SLOW,
                 has_spoken || !limit ? "the worker was lost" : "it takes too long there");
            return NULL;
        }
        keep_reply(remote, reply);
        if (reply->news != NEWS_BUILDING && reply->news != NEWS_LAUNCHING)
            return reply;
        if ((remote->was_launched = reply->news == NEWS_LAUNCHING))
            limit = patience + 10 * remote->seconds;
        start = clock_seconds();
        schema_drop(reply);
    }
}

static bool take_results(const struct remote *remote, struct copies *results)
{
    const struct launch_order *order = &remote->order;
    *results = (struct copies){&remote->replay->memory,
                               calloc(order->pieces.count + 1, sizeof *results->at)};
    bool is_whole = results->at;
    for (size_t i = 0; is_whole && i < order->pieces.count; i++) {
        const struct piece_order *piece = &order->pieces.at[i];
        if (piece->results)
            is_whole =
                (results->at[i].bytes = malloc(piece->size)) &&
                read_at(remote->worker->data, piece->results, results->at[i].bytes, piece->size);
    }
    return is_whole;
}

/* The worker's table stands in for a twin of this process. */
static bool take_traces(const struct remote *remote, struct launch_reply *reply,
                        struct tracing *tracing)
{
    tracing_clear(tracing);
    if (!reply->table || !(tracing->program = calloc(1, sizeof *tracing->program)))
        return false;
    *tracing->program = (struct instrumented){
        .references = 1, .table = reply->table, .documents = {schema_hold(reply)}};
    strcpy(tracing->program->name, remote->replay->twin->instrumented->name);
    tracing->kernel = remote->replay->plan->entry;
    return trace_buffer_start(&tracing->copy, reply->table) &&
           read_at(remote->worker->data, remote->order.trace_words, tracing->copy.words,
                   tracing->copy.all_words * sizeof *tracing->copy.words);
}

const char *remote_run(struct remote *remote, struct way way, double patience,
                       struct tracing *tracing, struct copies *results)
{
    struct launch_order *order = &remote->order;
    remote->was_launched = false;
    const char *why_not = remote->worker ? NULL : get_ready(remote);
    order->program.units.count = 0;
    if (!why_not && !set_find(remote->worker->programs, order->program.key))
        why_not = order_add_units(order, remote->replay, remote->change, &remote->pool);
    order->way = way;
    if (tracing) {
        order->way.traces.at = (struct trace_order *)tracing->copy.orders;
        order->way.traces.count = tracing->copy.count;
        order->way.trace_bytes = tracing->copy.bytes;
    }
    struct launch_reply *reply = why_not ? NULL : ask(remote, patience);
    if (why_not)
        fail(remote, NEWS_CANNOT, why_not);
    if (remote->was_launched)
        set_add(&remote->worker->programs, order->program.key);
    if (reply && remote->reply.news == NEWS_RAN &&
        (!take_results(remote, results) || (tracing && !take_traces(remote, reply, tracing))))
        fail(remote, NEWS_CANNOT, NO_MEMORY);
    /* A failed launch may have killed the worker's queue. */
    if (!reply || reply->news == NEWS_DIED || (reply->news == NEWS_REFUSED && !reply->limit)) {
        workers_end(remote->worker);
        remote->worker = NULL;
    }
    schema_drop(reply);
    return remote->reply.news == NEWS_RAN        ? NULL
           : remote->reply.news == NEWS_DIED     ? "it crashes there"
           : remote->reply.news == NEWS_NO_BUILD ? "it does not build there"
                                                 : remote->reply.words;
}

void remote_close(struct remote *remote)
{
    (remote->options ? workers_end : workers_give_back)(remote->worker);
    pool_free(&remote->pool);
}
