#include "report/history.h"

#include "report/values.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A host need never wait for its launches, so there is a limit. */
enum { MOST_BYTES = 16 << 20, MOST_LANES = 16 };

/* Launches in a row that differ only in their numbers. */
struct entry {
    uint64_t first, last;
    const struct stack *stack;
    struct nd_range range;
    /* For each buffer, the stack that made it. For each number, whether it is known, and its bytes.
     */
    char arguments[];
};

static bool is_shown(const struct parameter_entry *parameter)
{
    bool is_half = parameter->lane_type == VALUE_FLOAT && parameter->lane_bits == 16;
    return parameter->takes == TAKES_VALUE && parameter->lanes > 0 &&
           parameter->lanes <= MOST_LANES && parameter->lane_bits >= 8 &&
           parameter->lane_bits <= 64 && !is_half;
}

static size_t room_for(const struct parameter_entry *parameter)
{
    return parameter->takes == TAKES_BUFFER ? sizeof(void *)
           : is_shown(parameter)            ? 1 + (size_t)parameter->size
                                            : 0;
}

static size_t entry_size(const struct kernel_entry *kernel)
{
    size_t size = sizeof(struct entry);
    EACH_IN (parameter, kernel->parameters)
        size += room_for(parameter);
    return (size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
}

static bool make_room(struct history *history)
{
    size_t needed = history->used + history->entry_size;
    if (needed <= history->room)
        return true;
    char *entries = needed <= MOST_BYTES ? realloc(history->entries, 2 * needed) : NULL;
    if (entries) {
        history->entries = entries;
        history->room = 2 * needed;
    }
    return entries;
}

static void fill(struct entry *entry, const struct kernel_entry *kernel,
                 const struct past_launch *launch)
{
    entry->first = entry->last = launch->number;
    entry->stack = launch->stack;
    entry->range = launch->range;
    char *at = entry->arguments;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const struct parameter_entry *parameter = &kernel->parameters.at[i];
        const struct past_argument *argument = &launch->arguments[i];
        size_t room = room_for(parameter);
        if (parameter->takes == TAKES_BUFFER) {
            memcpy(at, &argument->made, room);
        } else if (room && argument->value) {
            *at = true;
            memcpy(at + 1, argument->value, room - 1);
        }
        at += room;
    }
}

void history_add(struct history *history, const struct kernel_entry *kernel,
                 const struct past_launch *launch)
{
    if (!history->entry_size) {
        history->entry_size = entry_size(kernel);
        history->stack = launch->stack;
    }
    history->has_other_stacks |= launch->stack != history->stack;
    if (!make_room(history)) {
        if (!history->first_lost || launch->number < history->first_lost)
            history->first_lost = launch->number;
        return;
    }
    const size_t size = history->entry_size, numbers = offsetof(struct entry, stack);
    char *bytes = memset(history->entries + history->used, 0, size);
    fill((struct entry *)bytes, kernel, launch);
    /* Threads may enqueue out of the order of their numbers. An entry must not grow over a number
     * that an earlier entry has. */
    struct entry *last = history->used ? (struct entry *)(bytes - size) : NULL;
    if (last && last->last == history->highest && launch->number > last->last &&
        !memcmp(bytes - size + numbers, bytes + numbers, size - numbers))
        last->last = launch->number;
    else
        history->used += size;
    if (launch->number > history->highest)
        history->highest = launch->number;
}

void history_free(struct history *history)
{
    free(history->entries);
}

static const struct entry *entry_of(const struct history *history, uint64_t number)
{
    if (history->first_lost && number >= history->first_lost)
        return NULL;
    for (size_t at = history->used; at;) {
        const struct entry *entry =
            (const struct entry *)(history->entries + (at -= history->entry_size));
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

static void note_origin(struct fault *fault, const char *bytes)
{
    const struct stack *made;
    memcpy(&made, bytes, sizeof(void *));
    if (fault->other.message || !*(fault->other.at = fault_host_location(fault, made)).file)
        return;
    fault->other.message = fault_text(fault, "the buffer for %s was made here", fault->object.name);
}

void history_explain(const struct history *history, const struct kernel_entry *kernel,
                     struct fault *fault)
{
    const struct entry *entry = entry_of(history, fault->launch);
    fault->host = entry ? entry->stack : history->has_other_stacks ? NULL : history->stack;
    if (!entry || fault->kind == KIND_PRINT)
        return;
    fault->range = entry->range;
    const char *at = entry->arguments;
    EACH_IN (parameter, kernel->parameters) {
        if (is_shown(parameter) && *at)
            add_argument(fault, parameter, at + 1);
        if (parameter->takes == TAKES_BUFFER && fault->object.is_argument &&
            !strcmp(parameter->name, fault->object.name))
            note_origin(fault, at);
        at += room_for(parameter);
    }
}
