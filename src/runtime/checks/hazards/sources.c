#include "runtime/checks/hazards/sources.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utlist.h>

/* A source of up to MOST_BYTES is compared whole. Of a larger one, or one with more rows than
 * MOST_PIECES, pieces are taken evenly from its first byte to its last. */
enum { MOST_PIECES = 64, MOST_BYTES = 64 * 1024, MOST_SOURCES = 256, MOST_AVOIDED = 64 };

struct source {
    struct deed write;
    struct area area;
    struct source *prev, *next;
    unsigned char bytes[];
};

static struct source *sources;
static atomic_uint source_count;

static struct avoided {
    struct span span;
    struct stamp until;
} avoided[MOST_AVOIDED];
static unsigned avoided_count;
static struct clock avoid_all_until; /* for those that found no room */
static bool avoids_all;

struct sample {
    struct iovec pieces[MOST_PIECES];
    size_t count, size;
};

static void choose_pieces(struct sample *sample, const struct area *area)
{
    const uint64_t rows = area->rows * area->slices;
    const bool is_whole = rows <= MOST_PIECES && rows * area->width <= MOST_BYTES;
    const uint64_t most = MOST_BYTES / MOST_PIECES;
    const uint64_t width = is_whole || area->width < most ? area->width : most;
    sample->count = is_whole ? rows : MOST_PIECES;
    sample->size = sample->count * width;
    for (uint64_t i = 0, last = sample->count - 1; i <= last; i++) {
        uint64_t row = last ? (rows - 1) * i / last : 0;
        uint64_t inset = last ? (area->width - width) * i / last : 0;
        sample->pieces[i] = (struct iovec){(void *)(uintptr_t)(area_row(area, row) + inset), width};
    }
}

/* The memory may have been given back to the system. A load would then crash the host, whereas this
 * call only fails. Returns 0, or EFAULT for such memory, or another error. */
static int read_pieces(const struct sample *sample, void *bytes)
{
    const struct iovec into = {bytes, sample->size};
    ssize_t size = process_vm_readv(gettid(), &into, 1, sample->pieces, sample->count, 0);
    return size < 0 ? errno : (size_t)size < sample->size ? EFAULT : 0;
}

static void settle(struct source *source, const char *call, const struct stack *stack)
{
    static unsigned char now[MOST_BYTES];
    struct sample sample;
    struct finding finding = {.what = SOURCE_FREED,
                              .evidence = SAME_BYTES,
                              .deed = source->write,
                              .other = {.call = call, .stack = stack}};
    choose_pieces(&sample, &source->area);
    int error = read_pieces(&sample, now);
    if (error == EFAULT) {
        finding_add(&finding);
    } else if (!error && memcmp(now, source->bytes, sample.size) != 0) {
        size_t at = 0, width = sample.pieces->iov_len;
        while (now[at] == source->bytes[at])
            at++;
        finding.what = SOURCE_CHANGED;
        finding.start =
            (uintptr_t)sample.pieces[at / width].iov_base + at % width - source->area.start;
        finding_add(&finding);
    }
    DL_DELETE(sources, source);
    source_count--;
    free(source);
}

static bool overlaps(struct span span, const struct area *area)
{
    return span.start < area_end(area) && area->start < span.end;
}

static bool has_ended(struct stamp writer)
{
    return clock_has(&surely_ended, writer) && !stamp_is_lost(writer);
}

static void forget_ended_writers(void)
{
    for (unsigned i = avoided_count; i--;)
        if (has_ended(avoided[i].until))
            avoided[i] = avoided[--avoided_count];
}

static bool is_avoided(const struct area *area)
{
    for (unsigned lane = 0; avoids_all && lane < MOST_LANES; lane++)
        if (!has_ended((struct stamp){lane, avoid_all_until.at[lane]}))
            return true;
    avoids_all = false;
    forget_ended_writers();
    for (unsigned i = 0; i < avoided_count; i++)
        if (overlaps(avoided[i].span, area))
            return true;
    return false;
}

void sources_avoid(struct span span, struct stamp until)
{
    for (struct avoided *each = avoided; each < avoided + avoided_count; each++)
        if (each->until.lane == until.lane && each->span.start == span.start &&
            each->span.end == span.end && !stamp_is_lost(each->until)) {
            each->until = until;
            return;
        }
    if (avoided_count == MOST_AVOIDED)
        forget_ended_writers();
    if (avoided_count < MOST_AVOIDED) {
        avoided[avoided_count++] = (struct avoided){span, until};
    } else {
        clock_add(&avoid_all_until, until);
        avoids_all = true;
    }
}

void sources_remember(const struct deed *write, const struct area *area)
{
    struct sample sample;
    /* A loop that writes the same bytes again needs no new copy: they must just last longer. */
    struct source *last = sources ? sources->prev : NULL;
    if (last && last->write.stack == write->stack && last->write.stamp.lane == write->stamp.lane &&
        !memcmp(&last->area, area, sizeof *area)) {
        last->write = *write;
        return;
    }
    if (source_count == MOST_SOURCES || is_avoided(area))
        return;
    choose_pieces(&sample, area);
    struct source *source = malloc(sizeof *source + sample.size);
    if (!source || read_pieces(&sample, source->bytes)) {
        free(source);
        return;
    }
    source->write = *write;
    source->area = *area;
    DL_APPEND(sources, source);
    source_count++;
}

bool sources_any(void)
{
    return source_count;
}

void sources_settle_ended(const char *call, const struct stack *stack)
{
    struct source *source, *following;
    DL_FOREACH_SAFE (sources, source, following)
        if (clock_has(&may_have_ended, source->write.stamp))
            settle(source, call, stack);
}

void sources_settle_in(struct span span, const char *call, const struct stack *stack)
{
    struct source *source, *following;
    DL_FOREACH_SAFE (sources, source, following)
        if (overlaps(span, &source->area))
            settle(source, call, stack);
}
