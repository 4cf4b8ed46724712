#include "runtime/recording/heading.h"

#include "base/lock.h"
#include "base/text.h"
#include "data/element.h"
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

static void put_sizes(FILE *out, char before, const size_t *sizes, cl_uint dimensions)
{
    for (cl_uint axis = 0; sizes && axis < dimensions; axis++) {
        if (axis || before)
            fputc(axis ? 'x' : before, out);
        fprintf(out, "%zu", sizes[axis]);
    }
}

/* A value of many bytes, such as a table, would make the line unreadable. */
static void put_argument(FILE *out, const struct site_table *table,
                         const struct parameter_entry *parameter, const struct argument *argument)
{
    enum { LONGEST_VALUE = 128 };
    const struct element element = element_of_parameter(table, parameter);
    const bool is_pointer = parameter->takes == TAKES_BUFFER || parameter->takes == TAKES_LOCAL;
    fprintf(out, "%s=", parameter->name);
    if (is_pointer && !argument->unbounded && element_size(element))
        fprintf(out, "%s[%" PRIu64 "]", element.layout.name ? element.layout.name : "",
                (argument->extent.size - argument->extent.offset) / element_size(element));
    else if (parameter->takes == TAKES_VALUE && argument->has_bytes &&
             argument->size == element_size(element) && argument->size <= LONGEST_VALUE)
        element_put(out, element, argument->bytes);
    else
        fputs(parameter->takes == TAKES_IMAGE ? "image" : "...", out);
}

static void put_arguments(FILE *out, const struct launch *launch)
{
    struct kernel *kernel = launch->command.kernel;
    pthread_mutex_lock(&kernel->lock);
    const struct binding *binding =
        kernel->selected ? kernel_binding(kernel, launch->command.ledger->device) : NULL;
    const bool is_known = binding && !binding->why_unchecked;
    for (cl_uint i = 0; is_known && i < kernel->argument_count; i++)
        if (kernel->arguments[i].state == ARGUMENT_VALUE) {
            fputs(i ? "; " : "", out);
            put_argument(out, binding->twin->table, &binding->plan->entry->parameters.at[i],
                         &kernel->arguments[i]);
        }
    pthread_mutex_unlock(&kernel->lock);
}

static void put_host(FILE *out, const struct stack *stack)
{
    struct fault own = {0};
    const struct location at = host_place(&own, stack);
    fputs(*at.file ? fault_place(&own, &at) : "unknown", out);
    fault_free(&own);
}

/* The three texts are written into one stream, each with its terminator. */
void heading_write(struct recorded_launch *line, const struct launch *launch, struct pool *pool)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!thread)
        thread = ++thread_count;
    line->number = launch->number;
    line->thread = thread;
    line->kernel = heading_word(launch->command.kernel->name, pool);
    if (!out) {
        pool->failed = true;
        return;
    }
    put_sizes(out, 0, launch->global, launch->dimensions);
    put_sizes(out, '/', launch->local, launch->dimensions);
    put_sizes(out, '+', launch->offset, launch->dimensions);
    bool is_whole = fputc(0, out) != EOF;
    put_arguments(out, launch);
    is_whole &= fputc(0, out) != EOF;
    put_host(out, launch->command.stack);
    text = text_close(out, &text, is_whole);
    const char **fields[] = {&line->range, &line->arguments, &line->host};
    char *field = text;
    for (size_t i = 0; text && i < sizeof fields / sizeof *fields; i++, field += strlen(field) + 1)
        *fields[i] = pool_copy(pool, as_field(field));
    pool->failed |= !text;
    free(text);
}
