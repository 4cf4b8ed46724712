#include "tester/results.h"

#include "tester/contents.h"
#include "tester/memory.h"

#include <errno.h>
#include <unistd.h>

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
    struct comparison comparison = {named->name,
                                    named->element,
                                    named->tolerance = tolerance,
                                    trial_fetch(trial, named->buffer),
                                    expectation->wanted.bytes,
                                    "wrong values in",
                                    "expected"};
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

/* What stands before each buffer's bytes in the shared file. */
struct shared_heading {
    char device[32];
    size_t size;
};

static bool has_later_name(const struct trial *trial, const struct named_buffer *named)
{
    EACH_IN (other, trial->names)
        if (other > named && other->buffer == named->buffer)
            return true;
    return false;
}

static void compare_shared(struct trial *trial, const struct named_buffer *named, struct bytes own,
                           FILE *file, const char *device)
{
    struct shared_heading heading;
    struct bytes other = {must(pool_new(&trial->pool, own.size)), own.size};
    if (!fread(&heading, sizeof heading, 1, file) || heading.size != own.size ||
        !fread(other.at, other.size, 1, file)) {
        reader_say(&trial->reader, "the devices differ in the size of %s", named->name);
        fseek(file, 0, SEEK_END);
        return;
    }
    compare(&trial->reader,
            &(struct comparison){named->name, named->element, named->tolerance, own, other,
                                 pooled_format(&trial->pool, "device %s differs from device %s in",
                                               device, heading.device),
                                 pooled_format(&trial->pool, "but on %s it is", heading.device)});
}

void results_share(struct trial *trial, int descriptor, const char *device)
{
    ARRAY(struct bytes) all = {0};
    EACH_IN (named, trial->names)
        *PUSH(&trial->pool, all) =
            has_later_name(trial, named) ? (struct bytes){0} : trial_fetch(trial, named->buffer);
    bool is_first = !lseek(descriptor, 0, SEEK_END);
    FILE *file = must(fdopen(dup(descriptor), "r+"));
    rewind(file);
    EACH_IN (own, all) {
        struct shared_heading heading = {.size = own->size};
        snprintf(heading.device, sizeof heading.device, "%s", device);
        if (own->at && is_first) {
            fwrite(&heading, sizeof heading, 1, file);
            fwrite(own->at, own->size, 1, file);
        } else if (own->at) {
            compare_shared(trial, &trial->names.at[own - all.at], *own, file, device);
        }
    }
    if (fclose(file))
        reader_say(&trial->reader, "cannot keep the results to compare: %s", strerror(errno));
}
