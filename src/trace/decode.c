/* Turns slots into steps. A kernel can write anywhere, so no word is trusted.
 *
 * No function calls itself, so a statement has at most one run that has begun and not ended. Its
 * values are gathered until a slot ends the step. */
#include "OpenCL/trace/layout.h"
#include "data/number.h"
#include "sites/layout.h"
#include "trace/trace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* What is known of one of the table's statements. */
struct running {
    struct trace_value *values; /* of the step that has begun */
    const struct site *failed;
    unsigned path;
};

struct decoding {
    struct trace *trace;
    const struct trace_table *table;
    struct pool *pool;

    struct running *running;               /* by statement */
    struct trace_value **open;             /* by value: those that some `running` has */
    const struct trace_value **variables;  /* by a variable's first value: its last assignment */
    const struct statement_entry *current; /* of the latest slot, unless that has ended its step */

    uint64_t ended;      /* how many steps have, by the device's count */
    uint64_t last_shown; /* the number of the latest step in the trace */
    uint32_t failed;     /* as in a slot */
};

static struct running *running_of(const struct decoding *decoding,
                                  const struct statement_entry *statement)
{
    return &decoding->running[statement - decoding->table->statements.at];
}

static unsigned depth_of(const struct site_table *table, unsigned function, unsigned path)
{
    const struct call_entry *call = function_last_call(&table->functions.at[function], &path);
    return call ? 1 + depth_of(table, call->caller, path) : 0;
}

static void note_variables(struct decoding *decoding, struct step *step)
{
    const struct statement_entry *statement = step->statement;
    EACH_IN (first, statement->declares)
        decoding->variables[*first] = NULL;
    if (statement->reads.count)
        step->variables =
            pool_new(decoding->pool, statement->reads.count * sizeof(struct trace_value *));
    for (size_t i = 0; step->variables && i < statement->reads.count; i++)
        step->variables[i] = decoding->variables[statement->reads.at[i]];
    for (const struct trace_value *value = step->values; value; value = value->next)
        if (value->entry->variable >= 0)
            decoding->variables[value->entry->variable] = value;
}

/* The device has recorded what a vstore_half was given. Halves are in the order of their bits, on
 * each side of zero. */
static void round_to_halves(const struct site_table *table, struct trace_value *value)
{
    const struct number_type half = {'f', 2};
    const struct layout_entry *layout = &table->layouts.at[value->entry->layout];
    const bool is_vector = layout->form == LAYOUT_VECTOR;
    const struct number_type type = {
        'f', (unsigned char)(is_vector ? table->layouts.at[layout->element].size : layout->size)};
    const int mode = value->entry->half_rounding;
    for (long long lane = 0; lane < (is_vector ? layout->count : 1); lane++) {
        unsigned char *bytes = value->bytes + lane * type.size;
        const long double given = number_load(type, bytes);
        const bool goes_out = mode == (signbit(given) ? 'n' : 'p');
        uint16_t bits;
        number_store(half, &bits, given);
        const long double excess = fabsl(number_load(half, &bits)) - fabsl(given);
        bits += mode == 'e' ? 0 : goes_out ? excess < 0 : -(excess > 0);
        number_store(type, bytes, number_load(half, &bits));
    }
}

static void end_step(struct decoding *decoding, const struct statement_entry *statement)
{
    struct trace *trace = decoding->trace;
    struct running *running = running_of(decoding, statement);
    struct step *step = &trace->steps.at[trace->steps.count++];
    *step = (struct step){.statement = statement,
                          .number = ++decoding->ended,
                          .path = running->path,
                          .depth = depth_of(trace->table, statement->function, running->path),
                          .failed = running->failed};
    step->lost_before = step->number - decoding->last_shown - 1;
    decoding->last_shown = step->number;
    struct trace_value *value, *following;
    DL_FOREACH_SAFE (running->values, value, following) {
        decoding->open[value->entry - decoding->table->values.at] = NULL;
        if (value->entry->half_rounding && value->bytes)
            round_to_halves(trace->table, value);
        if (value->entry->role == VALUE_OUTCOME)
            step->outcome = value;
        else
            DL_APPEND(step->values, value);
    }
    *running = (struct running){0};
    decoding->current = NULL;
    note_variables(decoding, step);
}

static bool has_site(const struct statement_entry *statement, const struct site *site)
{
    return statement && statement->function == site->function &&
           statement->place.line <= site->place.line && site->place.line <= statement->last_line;
}

/* A failure shows in the next slot, whose statement is `next` or else NULL. A group votes on a
 * condition, and a loop is cut, after that condition has ended its step. */
static void note_failure(struct decoding *decoding, const struct statement_entry *next,
                         uint32_t failed)
{
    struct trace *trace = decoding->trace;
    if (failed == decoding->failed || failed - 1 >= trace->table->sites.count)
        return;
    decoding->failed = failed;
    const struct site *site = &trace->table->sites.at[failed - 1];
    struct step *last = trace->steps.count ? &trace->steps.at[trace->steps.count - 1] : NULL;
    if (site->kind == KIND_NONE || site->kind == KIND_PRINT)
        return;
    if (has_site(decoding->current, site))
        running_of(decoding, decoding->current)->failed = site;
    else if (next && (!last || has_site(next, site) ||
                      (site->kind != KIND_BARRIER && !(kinds[site->kind].traits & SET_BY_TIMEOUT))))
        running_of(decoding, next)->failed = site;
    else if (last)
        last->failed = site;
}

static struct trace_address address_in(const uint64_t *slot)
{
    return (struct trace_address){slot[CLASSERT_SLOT_PART] & CLASSERT_NUMBER_MASK,
                                  (int64_t)slot[CLASSERT_SLOT_BITS]};
}

static void take_bytes(struct decoding *decoding, const struct value_entry *entry,
                       unsigned char **bytes, const uint64_t *slot)
{
    const size_t size = trace_value_size(decoding->trace, entry), word = sizeof(uint64_t);
    const size_t start = (uint32_t)slot[CLASSERT_SLOT_PART] * word;
    /* A value whose start was lost stays unknown. */
    if (!*bytes && (entry->is_pointer || !start))
        *bytes = pool_new(decoding->pool, size);
    if (*bytes && entry->is_pointer)
        *(struct trace_address *)*bytes = address_in(slot);
    else if (*bytes && start < size)
        memcpy(*bytes + start, &slot[CLASSERT_SLOT_BITS],
               size - start < word ? size - start : word);
}

static void take_index(struct decoding *decoding, struct trace_value *value, const uint64_t *slot)
{
    size_t count = 0, which = (uint32_t)slot[CLASSERT_SLOT_PART];
    for (const char *at = value->entry->pattern; at && *at; at++)
        count += *at == PATTERN_INDEX;
    if (!value->indices && count && !which)
        value->indices = pool_new(decoding->pool, count * sizeof *value->indices);
    if (value->indices && which < count)
        value->indices[which] = slot[CLASSERT_SLOT_BITS];
}

static void take_part(struct decoding *decoding, const struct value_entry *entry,
                      struct running *running, const uint64_t *slot)
{
    struct trace_value **open = &decoding->open[entry - decoding->table->values.at];
    if (!*open && (*open = pool_new(decoding->pool, sizeof **open))) {
        (*open)->entry = entry;
        DL_APPEND(running->values, *open);
    }
    struct trace_value *value = *open;
    const unsigned sort = slot[CLASSERT_SLOT_POINT] & CLASSERT_POINT_SORT;
    if (value && sort == CLASSERT_POINT_INDEX) {
        take_index(decoding, value, slot);
    } else if (value && sort == CLASSERT_POINT_PLACE) {
        value->has_element = true;
        value->element = address_in(slot);
    } else if (value) {
        take_bytes(decoding, entry, sort == CLASSERT_POINT_VALUE ? &value->bytes : &value->earlier,
                   slot);
    }
}

static void take_slot(struct decoding *decoding, const uint64_t *slot)
{
    const uint32_t point = (uint32_t)slot[CLASSERT_SLOT_POINT];
    const size_t number = point >> CLASSERT_POINT_SHIFT;
    const struct value_entry *entry =
        number < decoding->table->values.count ? &decoding->table->values.at[number] : NULL;
    const struct statement_entry *statement =
        entry ? &decoding->table->statements.at[entry->statement] : NULL;
    note_failure(decoding, statement, slot[CLASSERT_SLOT_PART] >> 32);
    if (!entry)
        return;
    struct running *running = running_of(decoding, statement);
    running->path = slot[CLASSERT_SLOT_POINT] >> 32;
    decoding->current = statement;
    if (entry->role != VALUE_ENDS)
        take_part(decoding, entry, running, slot);
    if (point & CLASSERT_ENDS_STEP)
        end_step(decoding, statement);
}

/* What is known from before lost slots no longer holds. */
static void forget(struct decoding *decoding)
{
    memset(decoding->running, 0, decoding->table->statements.count * sizeof *decoding->running);
    for (size_t i = 0; i < decoding->table->values.count; i++) {
        decoding->open[i] = NULL;
        if (!decoding->table->values.at[i].is_set_once)
            decoding->variables[i] = NULL;
    }
    decoding->current = NULL;
}

/* The ring has overwritten some slots, and with them the start of the oldest step that is left.
 * Returns how many slots that step still has. */
static size_t pass_gap(struct decoding *decoding, const uint64_t *const *slots, size_t count)
{
    size_t cut = 0;
    while (cut < count && slots[cut][CLASSERT_SLOT_STEP] == slots[0][CLASSERT_SLOT_STEP]) {
        uint32_t failed = slots[cut++][CLASSERT_SLOT_PART] >> 32;
        decoding->failed = failed ? failed : decoding->failed;
    }
    forget(decoding);
    if (slots[0][CLASSERT_SLOT_STEP] >= decoding->ended)
        decoding->ended = slots[0][CLASSERT_SLOT_STEP] + 1;
    return cut;
}

/* The device has gone on until a step ended. That may have been the start of a function which the
 * failed statement calls, or the statement after the failed one. */
static void end_at_failure(struct decoding *decoding)
{
    struct trace *trace = decoding->trace;
    const struct step *steps = trace->steps.at;
    const size_t count = trace->steps.count;
    if (count && steps[count - 1].failed)
        return;
    EACH_IN (statement, decoding->table->statements)
        if (running_of(decoding, statement)->failed) {
            end_step(decoding, statement);
            return;
        }
    trace->steps.count -= count > 1 && steps[count - 2].failed;
}

/* The slots that were kept, from the oldest on. */
static void put_in_order(const uint64_t **slots, const struct trace_buffer *buffer,
                         struct trace_progress progress)
{
    const size_t half = buffer->room / 2;
    for (size_t i = 0; i < progress.used; i++) {
        size_t at = i < half || progress.used < buffer->room
                        ? i
                        : half + (i - half + progress.next - half) % (buffer->room - half);
        slots[i] = buffer->words + progress.first_word + at * CLASSERT_SLOT_WORDS;
    }
}

void trace_decode(struct trace *trace, const struct trace_buffer *buffer, size_t order)
{
    const struct trace_table *table = trace->table->trace;
    const struct trace_progress progress = trace_buffer_progress(buffer, order);
    const size_t count = progress.used, value_bytes = table->values.count * sizeof(void *);
    struct pool scratch = {0};
    struct decoding decoding = {
        .trace = trace,
        .table = table,
        .pool = &trace->heading.pool,
        .running = pool_new(&scratch, table->statements.count * sizeof(struct running)),
        .open = pool_new(&scratch, value_bytes),
        .variables = pool_new(&scratch, value_bytes)};
    const uint64_t **slots = pool_new(&scratch, count * sizeof *slots);
    trace->steps.at = calloc(count + 1, sizeof *trace->steps.at);
    trace->heading.pool.failed |= scratch.failed || !trace->steps.at;
    if (!trace->heading.pool.failed) {
        put_in_order(slots, buffer, progress);
        for (size_t i = 0; i < count; i++) {
            if (count == buffer->room && i == count / 2)
                i += pass_gap(&decoding, slots + i, count - i);
            if (i < count)
                take_slot(&decoding, slots[i]);
        }
        if (progress.stopped && buffer->orders[order].stop.sort == STOP_AT_FAILURE)
            end_at_failure(&decoding);
    }
    pool_free(&scratch);
}
