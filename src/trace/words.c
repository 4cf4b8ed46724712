#include "trace/words.h"

#include "base/text.h"
#include "data/element.h"
#include "report/values.h"
#include "sites/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* All of a step's texts are written into one stream, each with its terminator. */
struct wording {
    const struct trace *trace;
    struct step_words *words;
    FILE *out;
    char *text;
    size_t size, taken;
};

/* Returns what has been written since the last call. */
static const char *take_text(struct wording *wording)
{
    fputc(0, wording->out);
    bool is_whole = !fflush(wording->out) && wording->taken < wording->size;
    const char *text =
        is_whole ? pool_copy(&wording->words->pool, wording->text + wording->taken) : NULL;
    wording->taken = wording->size;
    return text ? text : "";
}

static struct element element_at(const struct trace *trace, unsigned layout)
{
    return (struct element){trace->table, trace->table->layouts.at[layout]};
}

/* Only the first `size` bytes are known. A union shows each of its members. */
static void put_typed(FILE *out, struct element element, const unsigned char *bytes, size_t size)
{
    if (element_is_number(element)) {
        fputs(element_size(element) <= size ? number_text(element_number_type(element), bytes).text
                                            : "...",
              out);
        return;
    }
    const bool is_vector = element.layout.form == LAYOUT_VECTOR;
    const size_t count =
        element_has_members(element) ? element.layout.members.count : element_part_count(element);
    fputc(is_vector ? '(' : '{', out);
    for (size_t i = 0; i < count; i++) {
        const struct part part = element_part(element, i);
        fputs(i ? ", " : "", out);
        if (part.offset >= size) {
            fputs("...", out);
            break;
        }
        if (part.name && *part.name)
            fprintf(out, "%s = ", part.name);
        put_typed(out, part.element, bytes + part.offset, size - part.offset);
    }
    fputc(is_vector ? ')' : '}', out);
}

static const struct object_entry *object_of(const struct trace *trace, struct trace_address address)
{
    const uint32_t index = address.object - CLASSERT_FIRST_OBJECT;
    return index < trace->table->objects.count ? &trace->table->objects.at[index] : NULL;
}

static bool is_lone(const struct object_entry *object)
{
    return strstr(object->role, " variable");
}

/* The index counts the object's own elements, or else bytes. */
static void put_pointer(FILE *out, const struct trace *trace, struct trace_address address)
{
    const struct object_entry *object = object_of(trace, address);
    if (!object) {
        fprintf(out, address.offset ? "%#" PRIx64 : "NULL", address.offset);
        return;
    }
    const bool is_whole = object->element_size > 0 && address.offset % object->element_size == 0;
    const int64_t index = is_whole ? address.offset / object->element_size : address.offset;
    if (is_whole && index && object->strides.count) {
        fprintf(out, "&%s%s", object->name, subscripts_text(object, index).text);
        return;
    }
    fprintf(out, "%s%s%s", is_whole ? "" : "(char *)", is_lone(object) ? "&" : "", object->name);
    if (index)
        fprintf(out, " %c %" PRIu64, index < 0 ? '-' : '+',
                index < 0 ? -(uint64_t)index : (uint64_t)index);
}

static const char *text_of(struct wording *wording, const struct value_entry *entry,
                           const unsigned char *bytes)
{
    if (!bytes)
        return NULL;
    if (entry->is_truth)
        return *bytes ? "true" : "false";
    if (entry->is_pointer)
        put_pointer(wording->out, wording->trace, *(const struct trace_address *)bytes);
    else
        put_typed(wording->out, element_at(wording->trace, entry->layout), bytes,
                  trace_value_size(wording->trace, entry));
    return take_text(wording);
}

/* a[7], a[8..11] or *(float *)(bytes + 96) */
static void put_element(FILE *out, const struct trace *trace, const struct trace_value *value)
{
    const struct value_entry *entry = value->entry;
    const struct object_entry *object = object_of(trace, value->element);
    const int64_t offset = value->element.offset, index = offset / entry->root_size;
    if (offset % entry->root_size || strcmp(entry->plain_root, object->plain_element) != 0) {
        const bool has_more = entry->pattern[1];
        fprintf(out, "%s*(%s *)(", has_more ? "(" : "", entry->root);
        put_pointer(out, trace, value->element);
        fputs(has_more ? "))" : ")", out);
    } else if (entry->touched > 1) {
        const struct subscripts_text first = subscripts_text(object, index);
        const long long last = strtoll(strrchr(first.text, '[') + 1, NULL, 10) + entry->touched - 1;
        fprintf(out, "%s%.*s..%lld]", object->name, (int)strlen(first.text) - 1, first.text, last);
    } else if (!is_lone(object) || offset) {
        fprintf(out, "%s%s", object->name, subscripts_text(object, index).text);
    } else {
        fputs(object->name, out);
    }
}

static void put_index(FILE *out, const struct trace *trace, const struct value_entry *entry,
                      const uint64_t *index)
{
    if (entry->index_layout < 0)
        fprintf(out, "%" PRId64, (int64_t)*index);
    else
        put_typed(out, element_at(trace, (unsigned)entry->index_layout),
                  (const unsigned char *)index, sizeof *index);
}

static bool fills_pattern(const struct trace *trace, const struct trace_value *value)
{
    const char *pattern = value->entry->pattern;
    return pattern && (value->indices || !strchr(pattern, PATTERN_INDEX)) &&
           (*pattern != PATTERN_ELEMENT ||
            (value->has_element && object_of(trace, value->element)));
}

static const char *name_of(struct wording *wording, const struct trace_value *value)
{
    const struct value_entry *entry = value->entry;
    const uint64_t *index = value->indices;
    if (!fills_pattern(wording->trace, value))
        return entry->text;
    for (const char *at = entry->pattern; *at; at++)
        if (*at == PATTERN_ELEMENT)
            put_element(wording->out, wording->trace, value);
        else if (*at == PATTERN_INDEX)
            put_index(wording->out, wording->trace, entry, index++);
        else
            fputc(*at, wording->out);
    return take_text(wording);
}

static void add(struct wording *wording, struct detail wanted)
{
    struct detail *detail = pool_new(&wording->words->pool, sizeof *detail);
    if (!detail)
        return;
    *detail = wanted;
    DL_APPEND(wording->words->details, detail);
}

static const char *owner_of(const struct trace *trace, const struct trace_value *value)
{
    const struct value_entry *entry = value->entry;
    if (!entry->pattern || *entry->pattern != PATTERN_ELEMENT)
        return trace->table->functions
            .at[trace->table->trace->statements.at[entry->statement].function]
            .name;
    const struct object_entry *object =
        value->has_element ? object_of(trace, value->element) : NULL;
    return object ? object->function : NULL;
}

static void add_value(struct wording *wording, const struct trace_value *value)
{
    const struct value_entry *entry = value->entry;
    const char *name = name_of(wording, value);
    if (value->earlier)
        add(wording, (struct detail){.sort = SHOWS_READ,
                                     .name = name,
                                     .expression = entry->text,
                                     .value = text_of(wording, entry, value->earlier)});
    add(wording, (struct detail){.sort = entry->role == VALUE_RESULT            ? SHOWS_RESULT
                                         : entry->role == VALUE_OPERAND         ? SHOWS_OPERAND
                                         : entry->mode & WRITES && value->bytes ? SHOWS_ASSIGNED
                                                                                : SHOWS_READ,
                                 .name = name,
                                 .expression = entry->text,
                                 .value = text_of(wording, entry, value->bytes),
                                 .variable = entry->variable,
                                 .owner = owner_of(wording->trace, value)});
}

static const char *failure_of(struct wording *wording, const struct step *step)
{
    const struct trace *trace = wording->trace;
    if (trace->ending && step == &trace->steps.at[trace->steps.count - 1])
        return trace->ending;
    if (!step->failed)
        return NULL;
    fprintf(wording->out, "the %s check of %s fails", kinds[step->failed->kind].name,
            step->failed->message);
    return take_text(wording);
}

struct step_words step_words(const struct trace *trace, const struct step *step)
{
    struct step_words words = {0};
    struct wording wording = {.trace = trace, .words = &words};
    if (!(wording.out = open_memstream(&wording.text, &wording.size))) {
        words.pool.failed = true;
        return words;
    }
    for (size_t i = 0; step->variables && i < step->statement->reads.count; i++) {
        const struct trace_value *set = step->variables[i];
        if (set && set->bytes)
            add(&wording, (struct detail){.sort = SHOWS_VARIABLE,
                                          .name = set->entry->text,
                                          .expression = set->entry->text,
                                          .value = text_of(&wording, set->entry, set->bytes)});
    }
    for (const struct trace_value *value = step->values; value; value = value->next)
        add_value(&wording, value);
    if (step->outcome)
        words.outcome = text_of(&wording, step->outcome->entry, step->outcome->bytes);
    words.failure = failure_of(&wording, step);
    free(text_close(wording.out, &wording.text, true));
    return words;
}
