#include "trace/page.h"

#include "base/text.h"
#include "report/journal.h"
#include "trace/words.h"

#include <stdlib.h>
#include <string.h>

/* The page numbers only the statements that have run, in the order in which they first did. */
struct writer {
    FILE *out;
    struct trace *trace;
    size_t *numbers; /* for each of the table's statements: 1 + its number, or 0 */
    struct location *places;
    json_t *statements;
    bool is_whole;
};

static void append(struct writer *writer, json_t *list, json_t *item)
{
    writer->is_whole &= !json_array_append_new(list, item);
}

static void put(struct writer *writer, const char *before, json_t *json, size_t flags)
{
    writer->is_whole &=
        fputs(before, writer->out) != EOF && !json_dumpf(json, writer->out, JSON_COMPACT | flags);
    json_decref(json);
}

static json_t *statement_as_json(struct writer *writer, const struct statement_entry *statement)
{
    static const char *const sorts[] = {[STATEMENT_PLAIN] = "plain",
                                        [STATEMENT_ENTRY] = "entry",
                                        [STATEMENT_CONDITION] = "condition",
                                        [STATEMENT_SWITCH] = "switch",
                                        [STATEMENT_RETURN] = "return"};
    const struct value_entry *values = writer->trace->table->trace->values.at;
    const unsigned first = statement->place.line, last = statement->last_line;
    json_t *declares = json_array();
    EACH_IN (variable, statement->declares)
        append(writer, declares,
               json_pack("[io]", *variable, text_as_json(values[*variable].text)));
    return json_pack(
        "{ss si si so so*}", "sort", sorts[statement->sort], "lines",
        last > first ? last - first : 0, "at", statement->at, "declares", declares, "loop",
        statement->loop_end ? json_pack("[ii]", statement->loop_start, statement->loop_end) : NULL);
}

static json_int_t number_of(struct writer *writer, const struct statement_entry *statement)
{
    size_t *number = &writer->numbers[statement - writer->trace->table->trace->statements.at];
    if (!*number) {
        *number = json_array_size(writer->statements) + 1;
        writer->places[*number - 1] = *trace_location(writer->trace, statement);
        append(writer, writer->statements, statement_as_json(writer, statement));
    }
    return (json_int_t)*number - 1;
}

static json_t *unless_empty(json_t *list)
{
    if (json_array_size(list))
        return list;
    json_decref(list);
    return NULL;
}

static json_t *detail_as_json(const struct detail *detail)
{
    json_t *name = text_as_json(detail->name);
    if (detail->sort == SHOWS_ASSIGNED)
        return json_pack("[o s? i o?]", name, detail->value, detail->variable,
                         detail->owner ? text_as_json(detail->owner) : NULL);
    const bool is_named = strcmp(detail->name, detail->expression) != 0;
    return json_pack("[o s? o*]", name, detail->value,
                     is_named ? text_as_json(detail->expression) : NULL);
}

static json_t *step_as_json(struct writer *writer, const struct step *step)
{
    struct step_words words = step_words(writer->trace, step);
    json_t *values = json_array(), *reads = json_array();
    for (const struct detail *detail = words.details; detail; detail = detail->next)
        append(writer, detail->sort == SHOWS_ASSIGNED ? values : reads, detail_as_json(detail));
    json_t *json =
        json_pack("{sI sI si so* so* ss* so* so*}", "statement", number_of(writer, step->statement),
                  "number", (json_int_t)step->number, "depth", step->depth, "values",
                  unless_empty(values), "reads", unless_empty(reads), "outcome", words.outcome,
                  "fault", words.failure ? text_as_json(words.failure) : NULL, "lost_before",
                  step->lost_before ? json_integer((json_int_t)step->lost_before) : NULL);
    writer->is_whole &= !words.pool.failed;
    pool_free(&words.pool);
    return json;
}

static void put_trace(struct writer *writer)
{
    const struct trace *trace = writer->trace;
    fputs("{\"steps\":[", writer->out);
    for (size_t i = 0; writer->is_whole && i < trace->steps.count; i++)
        put(writer, i ? ",\n" : "", step_as_json(writer, &trace->steps.at[i]), 0);
    put(writer, "],",
        json_pack("{ss sO}", "kernel", trace->heading.kernel, "statements", writer->statements),
        JSON_EMBED);
    writer->is_whole &= fputc('}', writer->out) != EOF;
}

void trace_add_to_page(struct trace *trace)
{
    if (!journal_feeds_page())
        return;
    const size_t count = trace->table->trace->statements.count + 1;
    char *json = NULL;
    size_t size;
    struct writer writer = {.out = open_memstream(&json, &size),
                            .trace = trace,
                            .numbers = calloc(count, sizeof *writer.numbers),
                            .places = calloc(count, sizeof *writer.places),
                            .statements = json_array()};
    writer.is_whole = writer.out && writer.numbers && writer.places && writer.statements;
    if (writer.is_whole)
        put_trace(&writer);
    json = writer.out ? text_close(writer.out, &json, writer.is_whole) : NULL;
    if (json)
        journal_add_trace(&trace->heading, writer.places, json_array_size(writer.statements), json);
    else
        journal_note_loss();
    free(json);
    free(writer.numbers);
    free(writer.places);
    json_decref(writer.statements);
}
