#include "tester/contents.h"

#include "tester/confine.h"
#include "tester/memory.h"
#include "tester/values.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Small integers keep sums and products from overflowing, unless a test asks for others. */
enum { USUAL_RANDOM_INTEGERS = 100 };

static void read_list(struct reader *reader, struct element element, struct contents *contents)
{
    size_t size = element_size(element), count = 0;
    unsigned char *items = NULL;
    while (!(contents->is_start = reader_take(reader, "...")) && reader_peek(reader) != '}') {
        items = pooled_room(reader->pool, items, count, size);
        value_read_item(reader, element, items + size * count++);
        if (!reader_take(reader, ",") && reader_peek(reader) != '}')
            reader_expected(reader, "\",\" or \"}\"");
    }
    reader_expect(reader, "}");
    if (!count)
        mistake(reader, "a buffer cannot be empty");
    contents->bytes = (struct bytes){items, size * count};
}

/* A name with blanks is in quotes, or else ends in .npy. */
static const char *read_file_name(struct reader *reader)
{
    const char *start = reader->at, *suffix = strstr(start, ".npy");
    bool quoted = *start == '"' || *start == '\'';
    const char *end = quoted ? strchr(start + 1, *start)
                      : suffix && suffix < start + strcspn(start, "=") &&
                              strchr(BLANKS "[:)", suffix[strlen(".npy")])
                          ? suffix + strlen(".npy")
                          : start + strcspn(start, BLANKS "[:)");
    if (!end || end == start + quoted)
        reader_expected(reader, "a file's name");
    reader->at = end + quoted;
    return pooled_part(reader->pool, start + quoted, (size_t)(end - start - quoted));
}

static struct bytes read_file(struct reader *reader, struct element element)
{
    const char *name = read_file_name(reader);
    int descriptor = open(confine_path(reader, name), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        mistake(reader, "cannot read %s: %s", name, strerror(errno));
    struct bytes file = {.size = (size_t)lseek(descriptor, 0, SEEK_END)}, contents;
    file.at = file.size ? mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    close(descriptor);
    if (file.at == MAP_FAILED)
        mistake(reader, "cannot read %s: %s", name, strerror(errno));
    const char *problem = npy_read(file, element, reader->pool, &contents);
    munmap(file.at, file.size);
    if (problem)
        mistake(reader, "%s %s", name, problem);
    return contents;
}

static struct bytes read_length(struct reader *reader, struct element element, bool allocates)
{
    struct bytes bytes = {0};
    size_t count = reader_count(reader, "a number of elements");
    if (!count)
        mistake(reader, "a buffer cannot be empty");
    if (__builtin_mul_overflow(count, element_size(element), &bytes.size) ||
        bytes.size > (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) ||
        (allocates && !(bytes.at = pool_new(reader->pool, bytes.size))))
        mistake(reader, "%zu x %s is too large for the memory", count, element.layout.name);
    return bytes;
}

static void fill_with_value(struct reader *reader, struct element element, struct bytes bytes)
{
    reader_expect(reader, ",");
    value_read(reader, element, bytes.at);
    for (size_t at = element_size(element); at < bytes.size; at += element_size(element))
        memcpy(bytes.at + at, bytes.at, element_size(element));
}

static void fill_with_iota(struct reader *reader, struct element element, struct bytes bytes)
{
    leaf_array leaves = element_leaves(element, reader->pool);
    uint64_t number = reader_take(reader, ",") ? reader_count(reader, "the first number") : 0;
    for (size_t at = 0; at < bytes.size; at += element_size(element))
        EACH_IN (leaf, leaves) {
            if (leaf->type.kind == 'f')
                number_store(leaf->type, bytes.at + at + leaf->offset, number);
            else
                memcpy(bytes.at + at + leaf->offset, &number, leaf->type.size);
            number++;
        }
}

/* SplitMix64. Users' tests depend on these very numbers, so they are part of the format. */
static long double next_fraction(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return ldexpl(bits ^ bits >> 31, -64);
}

/* random[N], random[N, LOW, HIGH] or random[N, LOW, HIGH, SEED] */
static void fill_at_random(struct reader *reader, struct element element, struct bytes bytes)
{
    leaf_array leaves = element_leaves(element, reader->pool);
    bool has_range = reader_take(reader, ",");
    long double low = 0, high = 1;
    if (has_range) {
        const char *range = reader->at;
        /* The ends must fit every member. */
        EACH_IN (leaf, leaves) {
            reader->at = range;
            low = value_read_number(reader, leaf->type);
            reader_expect(reader, ",");
            high = value_read_number(reader, leaf->type);
        }
    }
    if (!(low <= high) || isinf(low) || isinf(high))
        mistake(reader, "a range is two finite numbers, the lower one first");
    uint64_t state = 0;
    for (const char *letter = reader->argument; *letter; letter++)
        state = 31 * state + (unsigned char)*letter;
    if (has_range && reader_take(reader, ","))
        state = reader_count(reader, "a seed");
    for (size_t at = 0; at < bytes.size; at += element_size(element))
        EACH_IN (leaf, leaves) {
            long double fraction = next_fraction(&state);
            long double choices = has_range ? high - low + 1 : USUAL_RANDOM_INTEGERS;
            number_store(leaf->type, bytes.at + at + leaf->offset,
                         low + (leaf->type.kind == 'f' ? fraction * (high - low)
                                                       : floorl(fraction * choices)));
        }
}

bool contents_read(struct reader *reader, struct element element, struct contents *contents)
{
    static const struct {
        const char *name;
        void (*fill)(struct reader *reader, struct element element, struct bytes bytes);
    } patterns[] = {{"zero", NULL},
                    {"unset", NULL},
                    {"iota", fill_with_iota},
                    {"fill", fill_with_value},
                    {"random", fill_at_random}};
    *contents = (struct contents){0};
    if (reader_take(reader, "{"))
        read_list(reader, element, contents);
    else if (reader_take(reader, "@"))
        contents->bytes = read_file(reader, element);
    for (size_t i = 0; !contents->bytes.size && i < sizeof patterns / sizeof *patterns; i++) {
        if (!reader_take_call(reader, patterns[i].name, "["))
            continue;
        contents->bytes = read_length(reader, element, strcmp(patterns[i].name, "unset") != 0);
        if (patterns[i].fill)
            patterns[i].fill(reader, element, contents->bytes);
        reader_expect(reader, "]");
    }
    return contents->bytes.size;
}
