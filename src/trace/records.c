#include "trace/records.h"

#include "base/text.h"
#include "report/json.h"
#include "trace/words.h"

#include <stdlib.h>
#include <string.h>

/* The fields that a step has in common with a fault. They are the same for each run of a statement
 * in one chain of calls. */
static json_t *common_fields(struct trace *trace, const struct step *step)
{
    struct fault record = trace->heading;
    record.pool = (struct pool){0};
    record.notes = NULL;
    record.at = *trace_location(trace, step->statement);
    record.message = fault_text(&record, "%s", step->statement->text);
    fault_add_callers(&record, trace->program, trace->table, step->statement->function, step->path);
    json_t *json = fault_as_object(&record);
    fault_free(&record);
    return json;
}

static bool add_detail(json_t *list, const struct detail *detail)
{
    bool is_named = strcmp(detail->name, detail->expression) != 0;
    return !json_array_append_new(
        list, json_pack("{so ss* so*}", "name", text_as_json(detail->name), "value", detail->value,
                        "expression", is_named ? text_as_json(detail->expression) : NULL));
}

static json_t *own_fields(const struct trace *trace, const struct step *step)
{
    struct step_words words = step_words(trace, step);
    json_t *values = json_array(), *reads = json_array();
    bool is_whole = !words.pool.failed;
    for (const struct detail *detail = words.details; detail; detail = detail->next)
        is_whole &= add_detail(detail->sort == SHOWS_ASSIGNED ? values : reads, detail);
    json_t *json =
        json_pack("{sI so so ss* so* so*}", "step", (json_int_t)step->number, "values", values,
                  "reads", reads, "outcome", words.outcome, "fault",
                  words.failure ? text_as_json(words.failure) : NULL, "lost_before",
                  step->lost_before ? json_integer((json_int_t)step->lost_before) : NULL);
    pool_free(&words.pool);
    if (is_whole)
        return json;
    json_decref(json);
    return NULL;
}

bool trace_put_records(FILE *out, struct trace *trace)
{
    json_t *known = json_object();
    bool is_whole = known;
    for (size_t i = 0; is_whole && i < trace->steps.count; i++) {
        const struct step *step = &trace->steps.at[i];
        char key[48];
        snprintf(key, sizeof key, "%p %u", (const void *)step->statement, step->path);
        if (!json_object_get(known, key))
            json_object_set_new(known, key, common_fields(trace, step));
        json_t *record = json_copy(json_object_get(known, key)), *own = own_fields(trace, step);
        is_whole = !json_object_update(record, own) && !json_dumpf(record, out, JSON_COMPACT) &&
                   fputc('\n', out) != EOF;
        json_decref(record);
        json_decref(own);
    }
    json_decref(known);
    return is_whole;
}
