#include "runtime/recording/heading.h"

#include "base/lock.h"
#include "base/text.h"
#include "data/element.h"
#include "recording/digest.h"
#include "report/host.h"
#include "runtime/collect/ledger.h"
#include "stacks/chain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static atomic_uint thread_count;
static _Thread_local unsigned thread;

static void forget_threads(void)
{
    thread_count = thread = 0;
}
AFTER_FORK(forget_threads);

static char *replaced(char *text, const char *unwanted, char letter)
{
    for (char *at = text; at && (at = strpbrk(at, unwanted));)
        *at = letter;
    return text;
}

static char *as_field(char *text)
{
    return replaced(text, "\t\r\n", ' ');
}

const char *heading_word(const char *text, struct pool *pool)
{
    return replaced(pool_copy(pool, text), " \t\r\n", '_');
}

const char *heading_device(cl_device_id device)
{
    static _Thread_local struct {
        cl_device_id device;
        const char *text;
    } last;
    if (last.device == device && last.text)
        return last.text;
    char *name = device_text(device, CL_DEVICE_NAME),
         *version = device_text(device, CL_DRIVER_VERSION);
    char *text = name && version ? as_field(text_format("%s, driver %s", name, version)) : NULL;
    last.device = device;
    last.text = text ? chain_text(text) : NULL;
    free(name);
    free(version);
    free(text);
    return last.text;
}

/* A field of a line, which is cut short if it has no room. */
struct field_text {
    char text[4096];
    size_t length;
};

static void append(struct field_text *field, const char *text)
{
    const size_t length = strnlen(text, sizeof field->text - 1 - field->length);
    memcpy(field->text + field->length, text, length);
    field->text[field->length += length] = 0;
}

static uint64_t mixed_in(uint64_t key, const void *bytes, size_t size)
{
    const uint64_t both[] = {key + size, bytes ? digest_of(bytes, size, 0).hash : 0};
    return digest_of((const unsigned char *)both, sizeof both, 0).hash;
}

/* Wording a launch would take longer than a GPU takes to run it, and most of its words recur. So
 * they are remembered, by a hash of all that they are made from. */
enum { REMEMBERED = 4096 };
PROCESS_LOCK(lock);
static struct memo {
    uint64_t key;
    char *text;
} memos[REMEMBERED];

/* Returns false for lack of memory. */
static bool append_words(struct field_text *field, uint64_t key,
                         void (*put)(FILE *out, const void *subject), const void *subject)
{
    struct memo *memo = &memos[(key >> 32) % REMEMBERED];
    pthread_mutex_lock(&lock);
    const bool is_known = memo->text && memo->key == key;
    if (is_known)
        append(field, memo->text);
    pthread_mutex_unlock(&lock);
    char *text;
    size_t size;
    FILE *out = is_known ? NULL : open_memstream(&text, &size);
    if (!out)
        return is_known;
    put(out, subject);
    if (!(text = as_field(text_close(out, &text, !ferror(out)))))
        return false;
    append(field, text);
    pthread_mutex_lock(&lock);
    free(memo->text);
    *memo = (struct memo){key, text};
    pthread_mutex_unlock(&lock);
    return true;
}

static void put_range(FILE *out, const void *subject)
{
    const struct launch *launch = subject;
    const size_t *parts[] = {launch->global, launch->local, launch->offset};
    static const char *const marks[] = {"", "/", "+"};
    for (size_t i = 0; i < 3; i++)
        for (cl_uint axis = 0; parts[i] && axis < launch->dimensions; axis++)
            fprintf(out, "%s%zu", axis ? "x" : marks[i], parts[i][axis]);
}

static bool append_range(struct field_text *field, const struct launch *launch)
{
    const size_t size = launch->dimensions * sizeof(size_t);
    const uint64_t key = mixed_in(mixed_in(mixed_in(0, launch->global, size), launch->local, size),
                                  launch->offset, size);
    return append_words(field, key, put_range, launch);
}

struct given {
    const struct parameter_entry *parameter;
    struct element element;
    const void *value; /* NULL unless it is shown */
    uint64_t count;    /* of the elements that a pointer leads to; UINT64_MAX if not shown */
};

static void put_argument(FILE *out, const void *subject)
{
    const struct given *given = subject;
    const char *type = given->element.layout.name;
    fprintf(out, "%s=", given->parameter->name);
    if (given->count != UINT64_MAX)
        fprintf(out, "%s[%" PRIu64 "]", type ? type : "", given->count);
    else if (given->value)
        element_put(out, given->element, given->value);
    else
        fputs(given->parameter->takes == TAKES_IMAGE ? "image" : "...", out);
}

/* A value of many bytes, such as a table, would make the line unreadable. */
static bool append_argument(struct field_text *field, const struct site_table *table,
                            const struct parameter_entry *parameter,
                            const struct argument *argument)
{
    enum { LONGEST_VALUE = 128 };
    struct given given = {parameter, element_of_parameter(table, parameter), NULL, UINT64_MAX};
    const size_t size = element_size(given.element);
    if ((parameter->takes == TAKES_BUFFER || parameter->takes == TAKES_LOCAL) &&
        !argument->unbounded && size)
        given.count = (argument->extent.size - argument->extent.offset) / size;
    if (parameter->takes == TAKES_VALUE && argument->has_bytes && argument->size == size &&
        size <= LONGEST_VALUE)
        given.value = argument->bytes;
    /* A typedef may stand for another type in another program. */
    uint64_t key = mixed_in(given.count + (uintptr_t)parameter, given.value, size);
    key = mixed_in(key, parameter->name, strlen(parameter->name));
    key = mixed_in(key, parameter->type, strlen(parameter->type));
    append(field, field->length ? "; " : "");
    return append_words(field, key, put_argument, &given);
}

static bool append_arguments(struct field_text *field, const struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    bool is_whole = true;
    pthread_mutex_lock(&kernel->lock);
    const struct binding *binding =
        kernel->selected ? kernel_binding(kernel, launch->command.ledger->device) : NULL;
    const bool is_known = binding && !binding->why_unchecked;
    for (cl_uint i = 0; is_known && i < kernel->argument_count; i++)
        if (kernel->arguments[i].state == ARGUMENT_VALUE)
            is_whole &=
                append_argument(field, binding->twin->table,
                                &binding->plan->entry->parameters.at[i], &kernel->arguments[i]);
    pthread_mutex_unlock(&kernel->lock);
    return is_whole;
}

static void put_host(FILE *out, const void *stack)
{
    struct fault own = {0};
    const struct location at = host_place(&own, stack);
    fputs(*at.file ? fault_place(&own, &at) : "unknown", out);
    fault_free(&own);
}

static bool append_host(struct field_text *field, const struct launch *launch)
{
    const struct stack *stack = launch->command.stack;
    return append_words(field, mixed_in((uintptr_t)stack, NULL, 0), put_host, stack);
}

static const char *field_of(bool (*fill)(struct field_text *field, const struct launch *launch),
                            const struct launch *launch, struct pool *pool)
{
    struct field_text field;
    field.text[field.length = 0] = 0;
    pool->failed |= !fill(&field, launch);
    return pool_copy(pool, field.text);
}

void heading_write(struct recorded_launch *line, const struct launch *launch, struct pool *pool)
{
    if (!thread)
        thread = ++thread_count;
    line->number = launch->number;
    line->thread = thread;
    line->kernel = heading_word(launch->command.kernel->name, pool);
    line->range = field_of(append_range, launch, pool);
    line->arguments = field_of(append_arguments, launch, pool);
    line->host = field_of(append_host, launch, pool);
}
