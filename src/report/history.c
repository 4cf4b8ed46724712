#include "report/history.h"

#include "report/host.h"
#include "report/values.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A host need never wait for its launches, so there is a limit. */
enum { MOST_BYTES = 16 << 20, MOST_LANES = 16 };

struct setup {
    const struct stack *stack;
    struct nd_range range;
    const struct stack *made[]; /* for each parameter that takes a buffer */
};

/* Launches in a row that differ only in their numbers. */
struct entry {
    uint64_t first, last;
    uint32_t setup; /* its offset among the setups */
    char values[];  /* for each parameter that is shown: whether it is known, and its bytes */
};

struct scalar {
    const void *value; /* or NULL */
    size_t size;
};

static bool is_shown(const struct parameter_entry *parameter)
{
    bool is_half = parameter->lane_type == VALUE_FLOAT && parameter->lane_bits == 16;
    return parameter->takes == TAKES_VALUE && parameter->lanes > 0 &&
           parameter->lanes <= MOST_LANES && parameter->lane_bits >= 8 &&
           parameter->lane_bits <= 64 && !is_half;
}

static size_t aligned(size_t size)
{
    return (size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
}

static bool start(struct history *history, const struct kernel_entry *kernel)
{
    size_t setup = sizeof(struct setup), entry = offsetof(struct entry, values);
    EACH_IN (parameter, kernel->parameters) {
        setup += parameter->takes == TAKES_BUFFER ? sizeof(void *) : 0;
        entry += is_shown(parameter) ? 1 + (size_t)parameter->size : 0;
    }
    history->setups.row_size = aligned(setup);
    history->entries.row_size = aligned(entry);
    history->scalars = calloc(kernel->parameters.count + 1, sizeof *history->scalars);
    return history->scalars;
}

static void *last_row(const struct history_rows *rows)
{
    return rows->used ? rows->bytes + rows->used - rows->row_size : NULL;
}

/* Room for one more row, which does not count as used yet; or NULL. */
static void *next_row(struct history_rows *rows)
{
    size_t needed = rows->used + rows->row_size;
    if (needed > rows->room) {
        char *bytes = needed <= MOST_BYTES ? realloc(rows->bytes, 2 * needed) : NULL;
        if (!bytes)
            return NULL;
        rows->bytes = bytes;
        rows->room = 2 * needed;
    }
    return rows->bytes + rows->used;
}

/* Makes it the last of the setups. Fails only for lack of room. */
static bool add_setup(struct history_rows *setups, const struct kernel_entry *kernel,
                      const struct past_setup *given)
{
    struct setup *setup = next_row(setups);
    if (!setup)
        return false;
    setup->stack = given->stack;
    setup->range = given->range;
    const struct stack **made = setup->made;
    for (size_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.at[i].takes == TAKES_BUFFER)
            *made++ = given->arguments[i].made;
    if (!setups->used || memcmp(last_row(setups), setup, setups->row_size) != 0)
        setups->used += setups->row_size;
    return true;
}

bool history_set(struct history *history, const struct kernel_entry *kernel,
                 const struct past_setup *setup)
{
    history->has_other_stacks |= history->entries.row_size && setup->stack != history->stack;
    history->stack = setup->stack;
    history->lacks_setup = (!history->scalars && !start(history, kernel)) ||
                           !add_setup(&history->setups, kernel, setup);
    if (history->lacks_setup)
        return false;
    history->scalar_count = 0;
    for (size_t i = 0; i < kernel->parameters.count; i++)
        if (is_shown(&kernel->parameters.at[i]))
            history->scalars[history->scalar_count++] =
                (struct scalar){setup->arguments[i].value, (size_t)kernel->parameters.at[i].size};
    return true;
}

/* Returns how many bytes they take. */
static size_t put_values(const struct history *history, char *values)
{
    char *at = values;
    for (size_t i = 0; i < history->scalar_count; i++) {
        const struct scalar scalar = history->scalars[i];
        *at++ = (char)(scalar.value != NULL);
        if (scalar.value)
            memcpy(at, scalar.value, scalar.size);
        else
            memset(at, 0, scalar.size);
        at += scalar.size;
    }
    return (size_t)(at - values);
}

void history_add(struct history *history, uint64_t number)
{
    struct entry *entry = history->lacks_setup ? NULL : next_row(&history->entries);
    if (!entry) {
        if (!history->first_lost || number < history->first_lost)
            history->first_lost = number;
        return;
    }
    struct entry *last = last_row(&history->entries);
    entry->first = entry->last = number;
    entry->setup = (uint32_t)(history->setups.used - history->setups.row_size);
    size_t size = put_values(history, entry->values);
    /* Threads may enqueue out of the order of their numbers. An entry must not grow over a number
     * that an earlier entry has. */
    if (last && last->last == history->highest && number > last->last &&
        last->setup == entry->setup && !memcmp(last->values, entry->values, size))
        last->last = number;
    else
        history->entries.used += history->entries.row_size;
    if (number > history->highest)
        history->highest = number;
}

void history_free(struct history *history)
{
    free(history->setups.bytes);
    free(history->entries.bytes);
    free(history->scalars);
}

static const struct entry *entry_of(const struct history *history, uint64_t number)
{
    const struct history_rows *entries = &history->entries;
    if (history->first_lost && number >= history->first_lost)
        return NULL;
    for (size_t at = entries->used; at;) {
        const struct entry *entry =
            (const struct entry *)(entries->bytes + (at -= entries->row_size));
        if (entry->first <= number && number <= entry->last)
            return entry;
    }
    return NULL;
}

static void add_argument(struct fault *fault, const struct parameter_entry *parameter,
                         const char *bytes)
{
    uint64_t words[MOST_LANES] = {0};
    const size_t size = (size_t)parameter->lane_bits / 8;
    const int unused = 64 - parameter->lane_bits;
    for (int lane = 0; lane < parameter->lanes; lane++) {
        memcpy(&words[lane], bytes + lane * size, size);
        if (parameter->lane_type == VALUE_SIGNED)
            words[lane] = (uint64_t)((int64_t)(words[lane] << unused) >> unused);
    }
    struct named_value *argument = pool_new(&fault->pool, sizeof *argument);
    const char *text =
        pool_adopt(&fault->pool, values_text(parameter->lane_type, parameter->lanes, words));
    if (!argument || !text)
        return;
    *argument = (struct named_value){fault_text(fault, "%s", parameter->name), text, NULL};
    LL_APPEND(fault->arguments, argument);
}

static void note_origin(struct fault *fault, const struct stack *made)
{
    if (fault->other.message || !*(fault->other.at = fault_host_location(fault, made)).file)
        return;
    fault->other.message = fault_text(fault, "the buffer for %s was made here", fault->object.name);
}

void history_explain(const struct history *history, const struct kernel_entry *kernel,
                     struct fault *fault)
{
    const struct entry *entry = entry_of(history, fault->launch);
    const struct setup *setup =
        entry ? (const struct setup *)(history->setups.bytes + entry->setup) : NULL;
    fault->host = setup ? setup->stack : history->has_other_stacks ? NULL : history->stack;
    if (!setup || fault->kind == KIND_PRINT)
        return;
    fault->range = setup->range;
    const char *at = entry->values;
    const struct stack *const *made = setup->made;
    EACH_IN (parameter, kernel->parameters) {
        if (is_shown(parameter) && *at++)
            add_argument(fault, parameter, at);
        if (parameter->takes == TAKES_BUFFER && fault->object.is_argument &&
            !strcmp(parameter->name, fault->object.name))
            note_origin(fault, *made);
        at += is_shown(parameter) ? parameter->size : 0;
        made += parameter->takes == TAKES_BUFFER;
    }
}
