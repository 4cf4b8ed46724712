#include "tester/results.h"

#include "tester/contents.h"
#include "tester/memory.h"

struct expectation {
    struct named_buffer *named;
    struct contents wanted;
};

static struct expectation read_expectation(struct trial *trial)
{
    struct reader *reader = &trial->reader;
    reader->argument = NULL;
    const char *name = reader_name(reader, "NAME=VALUES, or \"fault KIND\"");
    struct expectation expectation = {.named = trial_find(trial, name, false)};
    struct contents *wanted = &expectation.wanted;
    reader->argument = name;
    reader_expect(reader, "=");
    if (!contents_read(reader, expectation.named->element, wanted)) {
        const char *other = reader_name(reader, "values, such as {1, 2} or @FILE.npy");
        wanted->bytes = trial_fetch(trial, trial_find(trial, other, false)->buffer);
    }
    size_t size = expectation.named->buffer->size, unit = element_size(expectation.named->element);
    if (!wanted->bytes.at)
        mistake(reader, "unset[N] has no values to expect");
    if (wanted->is_start ? wanted->bytes.size > size : wanted->bytes.size != size)
        mistake(reader, "wrong count: the buffer has %zu elements, and the expectation has %zu",
                size / unit, wanted->bytes.size / unit);
    reader->argument = NULL;
    return expectation;
}

static void check(struct trial *trial, const struct expectation *expectation,
                  struct tolerance tolerance)
{
    struct named_buffer *named = expectation->named;
    struct comparison comparison = {named->name, named->element, tolerance,
                                    trial_fetch(trial, named->buffer), expectation->wanted.bytes};
    comparison.got.size = comparison.wanted.size;
    trial->failed |= !compare(&trial->reader, &comparison);
}

/* A tolerance holds for the buffers before it, back to the last tolerance. */
void results_expect(struct trial *trial)
{
    struct reader *reader = &trial->reader;
    do {
        ARRAY(struct expectation) group = {0};
        struct tolerance tolerance = {0};
        do
            *PUSH(&trial->pool, group) = read_expectation(trial);
        while (!tolerance_read(reader, &tolerance) && reader_peek(reader));
        /* A difference is reported at the first line of a list that has several. */
        const char *rest = reader->at;
        reader->at = reader->comment.text;
        EACH_IN (expectation, group)
            check(trial, expectation, tolerance);
        reader->at = rest;
    } while (reader_peek(reader));
}
