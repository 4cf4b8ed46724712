#include "trace/orders.h"

#include "OpenCL/trace/layout.h"
#include "sites/layout.h"

#include <stdlib.h>
#include <string.h>

/* Enough for the largest value on each side of a gap. */
enum { LEAST_ROOM = 512 };

static size_t words_for(size_t bytes)
{
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static bool is_in(const struct site_table *table, unsigned function, const struct trace_stop *stop)
{
    return !strcmp(table->functions.at[function].name, stop->function);
}

/* The site of a bounds check also reports a forbidden access. */
static void mark_sites(unsigned char *row, const struct site_table *table,
                       const struct trace_stop *stop)
{
    row[0] = (kinds[stop->kind].traits & SET_BY_TIMEOUT) != 0;
    EACH_IN (site, table->sites)
        row[1 + (site - table->sites.at)] =
            (site->kind == stop->kind ||
             (site->kind == KIND_BOUNDS && stop->kind == KIND_ACCESS)) &&
            site->place.line == stop->line && is_in(table, site->function, stop) &&
            !strcmp(site->message, stop->expression);
}

static void mark_values(unsigned char *row, const struct site_table *table,
                        const struct trace_stop *stop)
{
    EACH_IN (value, table->trace->values) {
        const struct statement_entry *statement = &table->trace->statements.at[value->statement];
        row[value - table->trace->values.at] =
            value->mode & stop->access &&
            (!stop->function ||
             (is_in(table, statement->function, stop) && statement->place.line <= stop->line &&
              stop->line <= statement->last_line));
    }
}

/* An access that names a variable has no object. Its value's holder says which variable that is. */
static void mark_objects(unsigned char *objects, unsigned char *values,
                         const struct site_table *table, const struct trace_stop *stop)
{
    objects[CLASSERT_UNKNOWN] = stop->function != NULL;
    EACH_IN (object, table->objects)
        objects[CLASSERT_FIRST_OBJECT + (object - table->objects.at)] =
            !strcmp(object->name, stop->object);
    EACH_IN (value, table->trace->values)
        if (value->holder && strcmp(value->holder, stop->object) != 0)
            values[value - table->trace->values.at] = 0;
}

static size_t first_word_of(const struct trace_buffer *buffer, size_t order)
{
    return buffer->head_words + order * buffer->room * CLASSERT_SLOT_WORDS;
}

/* The order's rows are the `sizes` words from `rows` on. */
static void write_order(struct trace_buffer *buffer, size_t index, const struct site_table *table,
                        size_t rows, const size_t sizes[3])
{
    const struct trace_order *order = &buffer->orders[index];
    const size_t start = index * CLASSERT_ORDER_WORDS;
    uint64_t *words = buffer->words + start;
    memcpy(words + CLASSERT_TRACED_ID, order->item, sizeof order->item);
    words[CLASSERT_TRACE_ROOM] = order->is_for_all ? 0 : buffer->room;
    words[CLASSERT_TRACE_SLOTS] = first_word_of(buffer, index) - start;
    words[CLASSERT_STOP_SITES] = rows - start;
    words[CLASSERT_STOP_VALUES] = words[CLASSERT_STOP_SITES] + sizes[0];
    words[CLASSERT_STOP_OBJECTS] = words[CLASSERT_STOP_VALUES] + sizes[1];
    words[CLASSERT_STOP_START] = (uint64_t)order->stop.start;
    words[CLASSERT_STOP_END] = (uint64_t)order->stop.end;
    unsigned char *values = (unsigned char *)(words + words[CLASSERT_STOP_VALUES]);
    if (order->stop.sort == STOP_AT_FAILURE)
        mark_sites((unsigned char *)(buffer->words + rows), table, &order->stop);
    if (order->stop.sort != STOP_AT_ACCESS)
        return;
    mark_values(values, table, &order->stop);
    mark_objects((unsigned char *)(words + words[CLASSERT_STOP_OBJECTS]), values, table,
                 &order->stop);
}

bool trace_buffer_start(struct trace_buffer *buffer, const struct site_table *table)
{
    const size_t sizes[] = {words_for(1 + table->sites.count),
                            words_for(table->trace->values.count),
                            words_for(CLASSERT_FIRST_OBJECT + table->objects.count)};
    const size_t row_words = sizes[0] + sizes[1] + sizes[2], count = buffer->count;
    const size_t share = words_for(buffer->bytes) / CLASSERT_SLOT_WORDS / count;
    trace_buffer_free(buffer);
    buffer->room = share < LEAST_ROOM ? LEAST_ROOM : share;
    buffer->head_words = count * (CLASSERT_ORDER_WORDS + row_words);
    buffer->all_words = first_word_of(buffer, count);
    if (!(buffer->words = calloc(buffer->all_words, sizeof *buffer->words)))
        return false;
    for (size_t i = 0; i < count; i++)
        write_order(buffer, i, table, count * CLASSERT_ORDER_WORDS + i * row_words, sizes);
    return true;
}

void trace_buffer_free(struct trace_buffer *buffer)
{
    free(buffer->words);
    buffer->words = NULL;
}

struct trace_progress trace_buffer_progress(const struct trace_buffer *buffer, size_t order)
{
    const uint64_t *words = buffer->words + order * CLASSERT_ORDER_WORDS;
    const size_t next = words[CLASSERT_TRACE_NEXT] < buffer->room ? words[CLASSERT_TRACE_NEXT] : 0;
    const bool has_ring = words[CLASSERT_TRACE_WRAPPED] && next >= buffer->room / 2;
    return (struct trace_progress){first_word_of(buffer, order), has_ring ? buffer->room : next,
                                   next, (uint32_t)words[CLASSERT_TRACE_STOPPED],
                                   words + CLASSERT_TRACED_ID};
}
