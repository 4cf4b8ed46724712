#include "runtime/objects/spans.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SPANS = 8192 };

/* The first span that ends at or after `at`. */
static size_t first_reaching(const struct spans *spans, uint64_t at)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans->at[middle].end < at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool spans_add(struct spans *spans, struct span span)
{
    size_t first = first_reaching(spans, span.start), after = first;
    for (; after < spans->count && spans->at[after].start <= span.end; after++) {
        span.start = spans->at[after].start < span.start ? spans->at[after].start : span.start;
        span.end = spans->at[after].end > span.end ? spans->at[after].end : span.end;
    }
    if (after == first) {
        struct span *more = spans->count < MOST_SPANS
                                ? reallocarray(spans->at, spans->count + 1, sizeof *more)
                                : NULL;
        if (!more)
            return false;
        spans->at = more;
    }
    memmove(spans->at + first + 1, spans->at + after, (spans->count - after) * sizeof span);
    spans->at[first] = span;
    spans->count += first + 1 - after;
    return true;
}

bool spans_cover(const struct spans *spans, struct span span)
{
    size_t at = first_reaching(spans, span.end);
    return at < spans->count && spans->at[at].start <= span.start;
}

bool spans_meet(const struct spans *spans, struct span span)
{
    size_t at = first_reaching(spans, span.start + 1);
    return at < spans->count && spans->at[at].start < span.end;
}

void spans_clear(struct spans *spans)
{
    free(spans->at);
    *spans = (struct spans){0};
}
