#include "runtime/checks/hazards/sources.h"

#include "runtime/checks/hazards/samples.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { MOST_SOURCES = 256, MOST_AVOIDED = 64 };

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

static void settle(struct source *source, const char *call, const struct stack *stack)
{
    struct finding finding = {
        .evidence = SAME_BYTES, .deed = source->write, .other = {.call = call, .stack = stack}};
    const enum sample_state state =
        sample_compare(&source->area, source->bytes, span_everywhere, &finding.start);
    finding.what = state == SAMPLE_FREED ? SOURCE_FREED : SOURCE_CHANGED;
    if (state != SAMPLE_SAME)
        finding_add(&finding);
    DL_DELETE(sources, source);
    source_count--;
    free(source);
}

static bool overlaps(struct span span, const struct area *area)
{
    return span.start < area_end(area) && area->start < span.end;
}

static void forget_ended_writers(void)
{
    for (unsigned i = avoided_count; i--;)
        if (stamp_has_surely_ended(avoided[i].until))
            avoided[i] = avoided[--avoided_count];
}

bool sources_may_be_written(const struct area *area)
{
    for (unsigned lane = 0; avoids_all && lane < MOST_LANES; lane++)
        if (!stamp_has_surely_ended((struct stamp){lane, avoid_all_until.at[lane]}))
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
    /* A loop that writes the same bytes again needs no new copy: they must just last longer. */
    struct source *last = sources ? sources->prev : NULL;
    if (last && last->write.stack == write->stack && last->write.stamp.lane == write->stamp.lane &&
        !memcmp(&last->area, area, sizeof *area)) {
        last->write = *write;
        return;
    }
    if (source_count == MOST_SOURCES || sources_may_be_written(area))
        return;
    struct source *source = malloc(sizeof *source + sample_size(area));
    if (!source || !sample_take(area, source->bytes)) {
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
