#include "page/page.h"

#include "base/text.h"
#include "generated/page.h"
#include "page/excerpts.h"
#include "report/overwrite.h"
#include "tester/memory.h"

#include <stdlib.h>
#include <string.h>

/* How many lines are shown on each side of a place. */
enum { AROUND_FAULT = 60, AROUND_NOTE = 8 };

/* Inside a script element, a "<" could start its end tag. JSON has that character only in strings.
 */
static void put_escaped(FILE *out, const char *json)
{
    for (const char *mark; (mark = strchr(json, '<')); json = mark + 1)
        fprintf(out, "%.*s\\u003c", (int)(mark - json), json);
    fputs(json, out);
}

/* Takes over the object, and writes it without its braces. */
static void put_members(FILE *out, json_t *object)
{
    char *json = must(json_dumps(must(object), JSON_COMPACT | JSON_EMBED));
    put_escaped(out, json);
    free(json);
    json_decref(object);
}

static json_t *text_or_null(const char *text)
{
    return text ? text_as_json(text) : NULL;
}

/* NULL for no place. */
static json_t *place_of(struct excerpts *excerpts, const struct journal_place *place,
                        unsigned reach)
{
    if (!place->name)
        return NULL;
    const int file = excerpts_add(excerpts, place, reach);
    return json_pack("{so si so* so* so* so* so*}", "name", text_as_json(place->name), "line",
                     place->line, "function", text_or_null(place->function), "source",
                     text_or_null(place->source), "note", text_or_null(place->note), "file",
                     file < 0 ? NULL : json_integer(file), "row",
                     file < 0 ? NULL : json_integer(place->listed_line));
}

static json_t *places_of(struct excerpts *excerpts, journal_places places)
{
    json_t *list = must(json_array());
    EACH_IN (place, places)
        json_array_append_new(list, place_of(excerpts, place, AROUND_FAULT));
    return list;
}

static void put_entry(FILE *out, struct excerpts *excerpts, const struct journal_entry *entry)
{
    json_t *at = place_of(excerpts, &entry->at, AROUND_FAULT);
    json_t *other = place_of(excerpts, &entry->other, AROUND_NOTE);
    json_t *host = place_of(excerpts, &entry->host, AROUND_NOTE);
    fputc('{', out);
    put_members(out,
                json_pack("{so sb so so so* so* so* so so}", "kind", text_as_json(entry->kind),
                          "is_fault", entry->is_fault, "title", text_as_json(entry->title),
                          "details", text_as_json(entry->details ? entry->details : ""), "at", at,
                          "other", other, "host", host, "calls", places_of(excerpts, entry->calls),
                          "statements", places_of(excerpts, entry->statements)));
    if (entry->record || entry->trace) {
        fputs(entry->trace ? ",\"trace\":" : ",\"record\":", out);
        put_escaped(out, entry->trace ? entry->trace : entry->record);
    }
    fputs("}\n", out);
}

static void put_run(FILE *out, const struct page *page)
{
    struct excerpts excerpts = {0};
    fputs("{\"entries\":[", out);
    EACH_IN (entry, page->entries) {
        fputs(entry == page->entries.at ? "" : ",", out);
        put_entry(out, &excerpts, *entry);
    }
    fputs("],", out);
    put_members(out, json_pack("{so so* so* so*}", "files", excerpts_finish(&excerpts), "subject",
                               text_or_null(page->subject), "summary", text_or_null(page->summary),
                               "trouble", text_or_null(page->trouble)));
    fputs("}\n", out);
}

bool page_write(const char *path, const struct page *page)
{
    FILE *out = fopen(path, overwrite_is_stream(path) ? "ae" : "we");
    if (!out)
        return false;
    fprintf(out, "%s<style>\n%s</style>\n<body>\n<script type=\"application/json\" id=\"run\">\n",
            page_head, page_style);
    put_run(out, page);
    fprintf(out, "</script>\n<script>\n\"use strict\";\n%s</script>\n", page_script);
    const bool is_whole = !ferror(out);
    return !fclose(out) && is_whole;
}
