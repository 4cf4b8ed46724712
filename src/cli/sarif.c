#include "cli/sarif.h"

#include "base/set.h"
#include "base/text.h"
#include "cli/sarif_places.h"
#include "report/overwrite.h"
#include "sites/kinds.h"
#include "tester/memory.h"

#include <errno.h>
#include <stdlib.h>

#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* One fault may come from any number of the host's lines, and services limit a result's size. */
enum { MOST_PLACES = 32 };

/* The entries that are one fault, at one line. */
struct result {
    journal_entries entries;
};

struct writer {
    const struct sarif_run *run;
    struct pool pool;
    struct set *fingerprints; /* each with the number of results that have had it */
};

static json_t *rule_of(const char *id, const char *title, const char *description, bool is_fault)
{
    return must(json_pack("{ss so so so s{ss} s{s[ss]}}", "id", id, "shortDescription",
                          sarif_message(title), "fullDescription", sarif_message(description),
                          "help", sarif_message(description), "defaultConfiguration", "level",
                          is_fault ? "error" : "warning", "properties", "tags", "opencl",
                          "correctness"));
}

static json_t *rules_of(void)
{
    json_t *rules = must(json_array());
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kind != KIND_PRINT && kind != KIND_ROUNDING)
            json_array_append_new(rules,
                                  rule_of(kinds[kind].name, kinds[kind].title,
                                          kinds[kind].description, kinds[kind].status != NO_FAULT));
    json_array_append_new(rules, rule_of(JOURNAL_TEST, "Failed kernel test",
                                         "A test of classert test did not build, gave a wrong "
                                         "value, had a fault, or lacked one that it expects.",
                                         true));
    return rules;
}

/* GitHub refuses the whole file if one result has no file. So a fault in a program that was built
 * from strings stands at the host's line, and one that has no place at all on the program. */
static struct journal_place main_place(struct writer *writer, const struct journal_entry *entry)
{
    struct journal_place place = sarif_has_file(&entry->at)                         ? entry->at
                                 : sarif_has_file(&entry->host) && entry->host.line ? entry->host
                                 : sarif_has_file(&entry->saved)                    ? entry->saved
                                                                                    : entry->host;
    if (!sarif_has_file(&place)) {
        const char *subject = writer->run->subject;
        char *path = realpath(subject, NULL);
        place =
            (struct journal_place){.path = path ? must(pool_adopt(&writer->pool, path)) : subject};
    }
    place.note = NULL;
    return place;
}

static const char *place_text(struct writer *writer, const struct journal_place *place)
{
    const char *name = place->name ? place->name : "";
    return place->line ? pooled_format(&writer->pool, "%s:%u", name, place->line) : name;
}

/* The message of a result, and the places that it links to. */
struct story {
    FILE *out;
    json_t *related;
    struct set *told;
};

/* GitHub shows a related location only if the message links to it. */
static void tell_place(struct writer *writer, struct story *story,
                       const struct journal_place *place)
{
    const char *name = place_text(writer, place);
    if (!place->note || !*name || set_find(story->told, name) ||
        HASH_COUNT(story->told) == MOST_PLACES)
        return;
    must(set_add(&story->told, name));
    fputc('\n', story->out);
    if (sarif_has_file(place)) {
        json_t *location = sarif_location(place, writer->run->folder);
        size_t id = json_array_size(story->related) + 1;
        json_object_set_new(location, "id", json_integer((json_int_t)id));
        json_array_append_new(story->related, location);
        fputc('[', story->out);
        sarif_put_text(story->out, name, true);
        fprintf(story->out, "](%zu)", id);
    } else {
        sarif_put_text(story->out, name, false);
    }
    sarif_put_text(story->out, pooled_format(&writer->pool, ": %s", place->note), false);
}

static void tell_fault(struct writer *writer, FILE *out, const struct journal_entry *entry)
{
    const struct journal_place *at = &entry->at;
    struct pool *pool = &writer->pool;
    bool is_elsewhere = at->name && !sarif_has_file(at);
    char *text = pooled_format(
        pool, "%s%s\n%s%s", is_elsewhere ? pooled_format(pool, "%s: ", place_text(writer, at)) : "",
        entry->title,
        is_elsewhere && at->source ? pooled_format(pool, "%5u | %s\n", at->line, at->source) : "",
        entry->details ? entry->details : "");
    for (char *end = text + strlen(text); end > text && end[-1] == '\n';)
        *--end = 0;
    sarif_put_text(out, text, false);
}

/* A fault's rule has no line in it, so this stays the same when lines are added above. */
static json_t *fingerprints_of(struct writer *writer, const struct journal_entry *entry)
{
    const char *name = entry->rule
                           ? entry->rule
                           : pooled_format(&writer->pool, "%s %s", entry->at.name, entry->title);
    unsigned hash;
    HASH_VALUE(name, strlen(name), hash);
    struct set *known =
        must(set_add(&writer->fingerprints, pooled_format(&writer->pool, "%08x", hash)));
    return json_pack("{ss}", "classertFault/v1",
                     pooled_format(&writer->pool, "%s:%zu", known->key, ++known->number));
}

static json_t *unless_empty(json_t *array)
{
    if (json_array_size(array))
        return array;
    json_decref(array);
    return NULL;
}

static json_t *stacks_of(struct writer *writer, const struct journal_entry *entry)
{
    json_t *stacks = must(json_array());
    journal_places device = {0};
    *PUSH(&writer->pool, device) = entry->at;
    EACH_IN (call, entry->calls)
        *PUSH(&writer->pool, device) = *call;
    if (entry->calls.count)
        json_array_append_new(stacks, sarif_stack("the device", device, writer->run->folder));
    if (entry->stack.count)
        json_array_append_new(stacks, sarif_stack("the host", entry->stack, writer->run->folder));
    return unless_empty(stacks);
}

static json_t *result_of(struct writer *writer, const struct result *result)
{
    const struct journal_entry *first = result->entries.at[0];
    struct journal_place place = main_place(writer, first);
    char *text;
    size_t size;
    struct story story = {must(open_memstream(&text, &size)), must(json_array()), NULL};
    bool is_fault = false;
    tell_fault(writer, story.out, first);
    EACH_IN (entry, result->entries)
        tell_place(writer, &story, &(*entry)->other);
    set_free(&story.told);
    EACH_IN (entry, result->entries) {
        is_fault |= (*entry)->is_fault;
        if (strcmp(place_text(writer, &(*entry)->host), place_text(writer, &first->at)) != 0)
            tell_place(writer, &story, &(*entry)->host);
    }
    tell_place(writer, &story, &first->saved);
    set_free(&story.told);
    text = must(pool_adopt(&writer->pool, text_close(story.out, &text, true)));
    return must(json_pack("{ss ss s{ss} s[o] so* so* so}", "ruleId", first->kind, "level",
                          is_fault ? "error" : "warning", "message", "text", text, "locations",
                          sarif_location(&place, writer->run->folder), "relatedLocations",
                          unless_empty(story.related), "stacks", stacks_of(writer, first),
                          "partialFingerprints", fingerprints_of(writer, first)));
}

static json_t *results_of(struct writer *writer)
{
    struct set *keys = NULL; /* each with its result */
    EACH_IN (each, writer->run->entries) {
        const struct journal_entry *entry = *each;
        struct journal_place place = main_place(writer, entry);
        struct set *known =
            must(set_add(&keys, pooled_format(&writer->pool, "%s:%u %u %s %s",
                                              place.path ? place.path : place.name, place.line,
                                              entry->at.line, entry->rule ? entry->rule : "",
                                              entry->has_expression ? "" : entry->title)));
        if (!known->pointer)
            known->pointer = must(pool_new(&writer->pool, sizeof(struct result)));
        struct result *result = known->pointer;
        *PUSH(&writer->pool, result->entries) = *each;
    }
    json_t *list = must(json_array());
    for (const struct set *key = keys; key; key = key->hh.next)
        json_array_append_new(list, result_of(writer, key->pointer));
    set_free(&keys);
    return list;
}

static json_t *invocation_of(const struct sarif_run *run)
{
    json_t *notes = must(json_array());
    if (run->trouble)
        json_array_append_new(
            notes, json_pack("{ss so}", "level", "error", "message", sarif_message(run->trouble)));
    if (run->summary)
        json_array_append_new(
            notes, json_pack("{ss so}", "level", "note", "message", sarif_message(run->summary)));
    return json_pack("{sb so}", "executionSuccessful", !run->trouble, "toolExecutionNotifications",
                     notes);
}

bool sarif_write(const char *path, const struct sarif_run *run)
{
    struct writer writer = {.run = run};
    json_t *tool =
        json_pack("{s{ss ss ss so}}", "driver", "name", PACKAGE_NAME, "version", PACKAGE_VERSION,
                  "semanticVersion", PACKAGE_VERSION, "rules", rules_of());
    json_t *log =
        must(json_pack("{ss ss s[{so s[o] so so}]}", "$schema", SCHEMA, "version", "2.1.0", "runs",
                       "tool", tool, "invocations", invocation_of(run), "originalUriBaseIds",
                       sarif_bases(run->folder), "results", results_of(&writer)));
    set_free(&writer.fingerprints);
    pool_free(&writer.pool);
    FILE *out = fopen(path, overwrite_is_stream(path) ? "ae" : "we");
    bool written = out && !json_dumpf(log, out, JSON_INDENT(2)) && fputc('\n', out) != EOF;
    int cause = errno;
    json_decref(log);
    errno = cause;
    return out && !fclose(out) && written;
}
