#include "report/render.h"

#include "base/text.h"
#include "sites/kinds.h"
#include "sites/table.h"

#include <stdlib.h>
#include <string.h>

static const char bold[] = "\033[1m", red[] = "\033[1;31m", yellow[] = "\033[1;33m",
                  faint[] = "\033[2m", plain[] = "\033[0m";

struct page {
    FILE *out;
    bool colour;
    const json_t *record;
};

static void style(const struct page *page, const char *code)
{
    if (page->colour)
        fputs(code, page->out);
}

static void put_field(const struct page *page, const char *before, const json_t *holder,
                      const char *field)
{
    fputs(before, page->out);
    text_put(page->out, table_text(holder, field));
}

static void put_place(const struct page *page, const char *before, const json_t *holder)
{
    put_field(page, before, holder, "file");
    if (!*table_text(holder, "file"))
        fputs("classert", page->out);
    if (table_number(holder, "line"))
        fprintf(page->out, ":%lld", table_number(holder, "line"));
}

static void put_ids(const struct page *page, const char *before, const char *field)
{
    fputs(before, page->out);
    for (json_int_t axis = 0; axis < table_number(page->record, "dimensions"); axis++)
        fprintf(page->out, "%s%llu", axis ? ", " : "(",
                (unsigned long long)table_cell(json_object_get(page->record, field), (size_t)axis));
    fputc(')', page->out);
}

/* Each line of a PRINT gets the whole prefix, so that it can be searched for. */
static void put_lines(const struct page *page)
{
    char *message = strdup(table_text(page->record, "message")), *rest = message;
    while (rest) {
        style(page, faint);
        put_place(page, "", page->record);
        if (table_number(page->record, "launch")) {
            fprintf(page->out, ": launch %lld", table_number(page->record, "launch"));
            put_ids(page, ", work-item ", "global_id");
        }
        fputs(": ", page->out);
        style(page, plain);
        text_put(page->out, strsep(&rest, "\n"));
        fputc('\n', page->out);
    }
    free(message);
}

static void put_details(const struct page *page)
{
    size_t i;
    json_t *item;
    if (*table_text(page->record, "source")) {
        style(page, faint);
        fprintf(page->out, "%5lld | ", table_number(page->record, "line"));
        style(page, plain);
        put_field(page, "", page->record, "source");
        fputc('\n', page->out);
    }
    json_array_foreach (json_object_get(page->record, "values"), i, item) {
        put_field(page, i ? ", " : "  with ", item, "name");
        put_field(page, " = ", item, "value");
    }
    if (table_count(page->record, "values"))
        fputc('\n', page->out);
    json_array_foreach (json_object_get(page->record, "notes"), i, item) {
        fputs("  ", page->out);
        text_put(page->out, json_string_value(item));
        fputc('\n', page->out);
    }
}

static void put_whereabouts(const struct page *page)
{
    const json_t *record = page->record, *callee = record;
    const char *function = table_text(record, "function"), *kernel = table_text(record, "kernel");
    size_t i;
    json_t *call;
    json_array_foreach (json_object_get(record, "calls"), i, call) {
        put_field(page, "  in ", callee, "function");
        put_place(page, "(), called at ", call);
        fputc('\n', page->out);
        callee = call;
    }
    if (callee == record && *function && strcmp(function, kernel) != 0) {
        put_field(page, "  in ", record, "function");
        fputs("()\n", page->out);
    }
    if (*kernel) {
        put_field(page, "  in kernel ", record, "kernel");
        if (table_number(record, "launch"))
            fprintf(page->out, ", launch %lld", table_number(record, "launch"));
        fputc('\n', page->out);
    }
    if (!json_object_get(record, "group_id"))
        return;
    put_ids(page, "  work-item ", "global_id");
    put_ids(page, " = group ", "group_id");
    put_ids(page, ", local ", "local_id");
    if (table_number(record, "count") > 1)
        fprintf(page->out, ", and %lld more", table_number(record, "count") - 1);
    fputc('\n', page->out);
}

void render(FILE *out, const json_t *record, bool colour)
{
    struct page page = {out, colour, record};
    enum kind kind = kind_named(table_text(record, "kind"));
    if (kind == KIND_PRINT) {
        put_lines(&page);
        return;
    }
    style(&page, bold);
    put_place(&page, "", record);
    fputs(": ", out);
    style(&page, kinds[kind].is_check ? red : yellow);
    put_field(&page, kinds[kind].heading, record, "message");
    style(&page, plain);
    fputc('\n', out);
    put_details(&page);
    put_whereabouts(&page);
}
