#include "report/render.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static const char bold[] = "\033[1m", red[] = "\033[1;31m", yellow[] = "\033[1;33m",
                  faint[] = "\033[2m", plain[] = "\033[0m";

struct printer {
    FILE *out;
    bool colour;
    const struct fault *fault;
};

static void style(const struct printer *printer, const char *code)
{
    if (printer->colour)
        fputs(code, printer->out);
}

/* `before` is ours, and `text` may be the user's. */
static void put_text(const struct printer *printer, const char *before, const char *text)
{
    fputs(before, printer->out);
    text_put(printer->out, text);
}

static void put_place(const struct printer *printer, const char *before, const struct location *at)
{
    put_text(printer, before, *at->file ? at->file : "classert");
    if (at->line)
        fprintf(printer->out, ":%u", at->line);
}

static void put_ids(const struct printer *printer, const char *before, const uint64_t *ids)
{
    fprintf(printer->out, "%s%s", before, ids_text(ids, printer->fault->item.dimensions).text);
}

/* Each line of a PRINT gets the whole prefix, so that it can be searched for. */
static void put_printed_lines(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    char *message = strdup(fault->message), *rest = message;
    while (rest) {
        style(printer, faint);
        put_place(printer, "", &fault->at);
        if (fault->launch) {
            fprintf(printer->out, ": launch %" PRIu64, fault->launch);
            put_ids(printer, ", work-item ", fault->item.global);
        }
        fputs(": ", printer->out);
        style(printer, plain);
        text_put(printer->out, strsep(&rest, "\n"));
        fputc('\n', printer->out);
    }
    free(message);
}

/* file:line: heading message
 *     9 | the source line */
static void put_heading(const struct printer *printer, const struct location *at,
                        const char *colour, const char *heading, const char *message)
{
    style(printer, bold);
    put_place(printer, "", at);
    fputs(": ", printer->out);
    style(printer, colour);
    put_text(printer, heading, message);
    style(printer, plain);
    fputc('\n', printer->out);
    if (!*at->source)
        return;
    style(printer, faint);
    fprintf(printer->out, "%5u | ", at->line);
    style(printer, plain);
    put_text(printer, "", at->source);
    fputc('\n', printer->out);
}

static void put_details(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    const struct named_value *entry;
    const struct note *note;
    LL_FOREACH (fault->values, entry) {
        put_text(printer, entry == fault->values ? "  with " : ", ", entry->name);
        put_text(printer, " = ", entry->value);
    }
    if (fault->values)
        fputc('\n', printer->out);
    LL_FOREACH (fault->notes, note) {
        put_text(printer, "  ", note->text);
        fputc('\n', printer->out);
    }
}

static void put_callers(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    const char *function = fault->at.function;
    const struct caller *caller;
    LL_FOREACH (fault->callers, caller) {
        put_text(printer, "  in ", function);
        put_place(printer, "(), called at ", &caller->at);
        fputc('\n', printer->out);
        function = caller->at.function;
    }
    if (!fault->callers && *function && strcmp(function, fault->kernel) != 0) {
        put_text(printer, "  in ", function);
        fputs("()\n", printer->out);
    }
}

static void put_launch(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    if (*fault->kernel) {
        put_text(printer, "  in kernel ", fault->kernel);
        if (fault->launch)
            fprintf(printer->out, ", launch %" PRIu64, fault->launch);
        fputc('\n', printer->out);
    }
    if (!fault->item.has_group)
        return;
    put_ids(printer, "  work-item ", fault->item.global);
    put_ids(printer, " = group ", fault->item.group);
    put_ids(printer, ", local ", fault->item.local);
    if (fault->count > 1)
        fprintf(printer->out, ", and %" PRIu64 " more", fault->count - 1);
    fputc('\n', printer->out);
}

static bool is_same_line(const struct location *a, const struct location *b)
{
    return a->line == b->line && !strcmp(a->file, b->file);
}

static void put_host(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    struct fault own = {0};
    struct location at = fault_host_location(&own, fault->host);
    if (*at.file && !is_same_line(&at, &fault->at) &&
        !(fault->other.message && is_same_line(&at, &fault->other.at)))
        put_heading(printer, &at, plain, "note: ", fault->launch ? "launched here" : "called here");
    fault_free(&own);
    if (stack_label(fault->host)) {
        put_text(printer, "  during ", stack_label(fault->host));
        fputc('\n', printer->out);
    }
}

void render(FILE *out, const struct fault *fault, bool colour)
{
    const struct printer printer = {out, colour, fault};
    const struct kind_row *kind = &kinds[fault->kind];
    if (fault->kind == KIND_PRINT) {
        put_printed_lines(&printer);
        return;
    }
    put_heading(&printer, &fault->at, kind->status == NO_FAULT ? yellow : red, kind->heading,
                fault->message);
    put_details(&printer);
    put_callers(&printer);
    put_launch(&printer);
    if (fault->other.message)
        put_heading(&printer, &fault->other.at, plain, "note: ", fault->other.message);
    put_host(&printer);
}
