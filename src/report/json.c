#include "report/json.h"

#include "base/map.h"
#include "base/text.h"
#include "data/differences.h"
#include "report/command.h"
#include "report/host.h"
#include "stacks/frames.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

/* Each of these returns NULL for lack of memory, which makes the call that takes it fail too. */

static json_t *count_of(uint64_t count)
{
    return json_integer((json_int_t)(count & INT64_MAX));
}

static json_t *ids_of(const uint64_t *ids)
{
    return json_pack("[III]", (json_int_t)ids[0], (json_int_t)ids[1], (json_int_t)ids[2]);
}

static json_t *location_of(const struct location *at)
{
    return json_pack("{ss ss sI}", "function", at->function, "file", at->file, "line",
                     (json_int_t)at->line);
}

static json_t *appended(json_t *array, json_t *item)
{
    if (!json_array_append_new(array, item))
        return array;
    json_decref(array);
    return NULL;
}

static json_t *with(json_t *object, const char *field, json_t *value)
{
    if (!json_object_set_new(object, field, value))
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_work_item(json_t *json, const struct fault *fault)
{
    if (fault->item.dimensions)
        json = with(json, "dimensions", json_integer(fault->item.dimensions));
    if (fault->item.has_group) {
        json = with(json, "group_id", ids_of(fault->item.group));
        json = with(json, "local_id", ids_of(fault->item.local));
    } else if (fault->kind != KIND_TRACE && !fault->callers) {
        return json;
    }
    json_t *calls = json_array();
    const struct caller *caller;
    LL_FOREACH (fault->callers, caller)
        calls = appended(calls, location_of(&caller->at));
    return with(json, "calls", calls);
}

static json_t *values_of(const struct named_value *list)
{
    json_t *values = json_array();
    const struct named_value *entry;
    LL_FOREACH (list, entry)
        values = appended(values, json_pack("{ss ss}", "name", entry->name, "value", entry->value));
    return values;
}

static json_t *notes_of(const struct fault *fault)
{
    json_t *notes = json_array();
    const struct note *note;
    LL_FOREACH (fault->notes, note)
        notes = appended(notes, json_string(note->text));
    return notes;
}

static json_t *with_object(json_t *json, const struct fault *fault)
{
    json = with(json, "object", json_string(fault->object.name));
    json = with(json, "object_bytes", count_of(fault->object.bytes));
    if (fault->object.has_index)
        json = with(json, "index", json_integer(fault->object.index));
    if (fault->object.has_offset)
        json = with(json, "offset", json_integer(fault->object.offset));
    return json;
}

static json_t *map_of(const struct fault *fault)
{
    const struct difference_map *map = &fault->differences->map;
    json_t *cells = json_array();
    for (size_t i = 0; i < map->cell_count; i++)
        cells = appended(cells, count_of(map->cells[i]));
    return json_pack("{ss so so so so}", "buffer", fault->object.name, "elements",
                     count_of(map->elements), "width", count_of(map->width), "cells", cells,
                     "per_cell", count_of(map->per_cell));
}

static json_t *other_of(const struct fault *fault)
{
    json_t *json =
        with(location_of(&fault->other.at), "message", json_string(fault->other.message));
    return fault->other.item.dimensions ? with(json, "global_id", ids_of(fault->other.item.global))
                                        : json;
}

static json_t *with_origin(json_t *json, const struct location *at)
{
    if (at->in_program.file)
        json = with(json, "program",
                    json_pack("{ss sI}", "file", at->in_program.file, "line",
                              (json_int_t)at->in_program.line));
    if (at->saved.file)
        json =
            with(json, "saved",
                 json_pack("{ss sI}", "file", at->saved.file, "line", (json_int_t)at->saved.line));
    return json;
}

static json_t *with_launch(json_t *json, const struct fault *fault)
{
    if (fault->launches > 1) {
        json = with(json, "launches", count_of(fault->launches));
        json = with(json, "last_launch", count_of(fault->last_launch));
    }
    if (!fault->range.dimensions)
        return json;
    json = with(json, "global_size", ids_of(fault->range.global));
    json = with(json, "local_size", ids_of(fault->range.local));
    json = with(json, "global_offset", ids_of(fault->range.offset));
    return with(json, "arguments", values_of(fault->arguments));
}

static json_t *frame_of(const struct frame *frame)
{
    if (frame->line || !*frame->module)
        return json_pack("{so so sI}", "function", text_as_json(frame->function), "file",
                         text_as_json(host_short_path(frame->file)), "line",
                         (json_int_t)frame->line);
    json_t *json = json_pack("{so so}", "module", text_as_json(frame->module), "offset",
                             count_of(frame->offset));
    return *frame->function ? with(json, "function", text_as_json(frame->function)) : json;
}

static const struct frames *frames_of(const struct fault *fault)
{
    return fault->kind == KIND_PRINT ? NULL : stack_frames(fault->host);
}

static json_t *host_of(const struct frames *frames)
{
    json_t *host = json_array();
    for (size_t i = 0; i < frames->count; i++)
        host = appended(host, frame_of(&frames->at[i]));
    return host;
}

static json_t *with_process(json_t *json, const struct fault *fault)
{
    json = with(json, "pid", json_integer(fault->process ? fault->process : getpid()));
    if (!fault->process)
        json = with(json, "command", text_as_json(command_name()));
    return stack_label(fault->host) ? with(json, "label", text_as_json(stack_label(fault->host)))
                                    : json;
}

static json_t *all_but_host(const struct fault *fault)
{
    json_t *json = json_pack(
        "{ss ss sI ss ss so so so ss ss* ss* ss*}", "kind", kinds[fault->kind].name, "file",
        fault->at.file, "line", (json_int_t)fault->at.line, "function", fault->at.function,
        "kernel", fault->kernel, "launch", count_of(fault->launch), "count", count_of(fault->count),
        "global_id", ids_of(fault->item.global), "message", fault->message, "source",
        *fault->at.source ? fault->at.source : NULL, "expression", fault->expression, "access",
        fault->access ? access_name(fault->access) : NULL);
    json = with_work_item(json, fault);
    if (fault->has_values)
        json = with(json, "values", values_of(fault->values));
    if (fault->notes)
        json = with(json, "notes", notes_of(fault));
    if (fault->object.name)
        json = with_object(json, fault);
    if (fault->reference)
        json = with(json, "reference", json_string(fault->reference));
    if (fault->differences)
        json = with(json, "map", map_of(fault));
    if (fault->other.message)
        json = with(json, "other", other_of(fault));
    if (fault->cause)
        json = with(json, "cause",
                    json_pack("{ss sI}", "file", fault->cause->file, "line",
                              (json_int_t)fault->cause->line));
    if (fault->error)
        json = with(json, "error", json_string(fault->error));
    if (fault->lost_lines)
        json = with(json, "lost", json_true());
    if (fault->no_checks)
        json = with(json, "no_checks", json_true());
    json = with_origin(json, &fault->at);
    json = with_launch(json, fault);
    return with_process(json, fault);
}

json_t *fault_as_object(const struct fault *fault)
{
    const struct frames *frames = frames_of(fault);
    return frames ? with(all_but_host(fault), "host", host_of(frames)) : all_but_host(fault);
}

/* This takes the value. */
static char *dumped(json_t *json)
{
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;
    json_decref(json);
    return text;
}

/* A stack is half of a record, and a fault that repeats has the same one each time. */
static const char *host_text(const struct fault *fault, const struct frames *frames)
{
    static struct host_text {
        const struct stack *stack;
        char *text; /* NULL for lack of memory */
        UT_hash_handle hh;
    } * all;
    struct host_text *known;
    HASH_FIND_PTR(all, &fault->host, known);
    if (!known && (known = calloc(1, sizeof *known))) {
        known->stack = fault->host;
        HASH_ADD_PTR(all, stack, known);
        if (!HASH_ADDED(known)) {
            free(known);
            return NULL;
        }
    }
    if (known && !known->text)
        known->text = dumped(host_of(frames));
    return known ? known->text : NULL;
}

bool fault_put_json(FILE *out, const struct fault *fault)
{
    const struct frames *frames = frames_of(fault);
    const char *host = frames ? host_text(fault, frames) : "";
    char *rest = host ? dumped(all_but_host(fault)) : NULL;
    const bool is_put = rest && fprintf(out, "%.*s%s%s}\n", (int)strlen(rest) - 1, rest,
                                        frames ? ",\"host\":" : "", host) >= 0;
    free(rest);
    return is_put;
}
