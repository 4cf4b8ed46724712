#include "report/render.h"

#include "base/text.h"
#include "report/host.h"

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
        /* A C++ host's function comes with its parameters. */
        fputs(strchr(function, '(') ? "\n" : "()\n", printer->out);
    }
}

static void put_launch(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    if (*fault->kernel) {
        put_text(printer, "  in kernel ", fault->kernel);
        if (fault->launch)
            fprintf(printer->out, ", launch %" PRIu64, fault->launch);
        if (fault->differences && fault->item.dimensions)
            put_ids(printer, ", work-item ", fault->item.global);
        fputc('\n', printer->out);
    }
    if (!fault->item.has_group)
        return;
    put_ids(printer, "  work-item ", fault->item.global);
    put_ids(printer, " = group ", fault->item.group);
    put_ids(printer, ", local ", fault->item.local);
    if (fault->count > 1)
        fprintf(printer->out, ", and %" PRIu64 " more", fault->count - 1);
    if (fault->launches > 1)
        fprintf(printer->out, " in %" PRIu64 " launches, up to launch %" PRIu64, fault->launches,
                fault->last_launch);
    fputc('\n', printer->out);
}

/* Such as 640 x 480. */
static const char *sizes_text(struct fault *own, const uint64_t *sizes, uint64_t dimensions)
{
    const char *text = fault_text(own, "%" PRIu64, sizes[0]);
    for (uint64_t axis = 1; axis < dimensions; axis++)
        text = fault_text(own, "%s x %" PRIu64, text, sizes[axis]);
    return text;
}

/* launch 1 of tally, 128 work-items in groups of 64, rounds = 3 */
const char *render_launch(struct fault *own, const struct fault *fault)
{
    const struct nd_range *range = &fault->range;
    const struct named_value *argument;
    if (!range->dimensions)
        return fault->launch || fault->launches ? "launched here" : "called here";
    const char *size = sizes_text(own, range->global, range->dimensions);
    const char *text = fault_text(own, "launch %" PRIu64 " of %s, %s work-item%s", fault->launch,
                                  fault->kernel, size, strcmp(size, "1") ? "s" : "");
    if (range->local[0])
        text = fault_text(own, "%s in groups of %s", text,
                          sizes_text(own, range->local, range->dimensions));
    if (range->offset[0] || range->offset[1] || range->offset[2])
        text = fault_text(own, "%s from %s", text,
                          ids_text(range->offset, (unsigned)range->dimensions).text);
    LL_FOREACH (fault->arguments, argument)
        text = fault_text(own, "%s, %s = %s", text, argument->name, argument->value);
    return text;
}

static void put_host(const struct printer *printer)
{
    const struct fault *fault = printer->fault;
    struct fault own = {0};
    struct location at = fault_host_location(&own, fault->host);
    bool is_named = !*at.file || is_same_line(&at, &fault->at) ||
                    (fault->other.message && is_same_line(&at, &fault->other.at));
    if (is_named)
        at.source = "";
    if (!is_named || fault->range.dimensions)
        put_heading(printer, &at, plain, "note: ", render_launch(&own, fault));
    const struct frames *frames = stack_frames(fault->host);
    if (frames && frames->packages && frames->packages != frames->users) {
        at = host_frame_location(&own, frames->packages);
        put_heading(printer, &at, plain, "note: ", "by way of this line of an installed package");
    }
    fault_free(&own);
    if (stack_label(fault->host)) {
        put_text(printer, "  during ", stack_label(fault->host));
        fputc('\n', printer->out);
    }
}

static void put_saved(const struct printer *printer)
{
    const struct location *at = &printer->fault->at;
    if (at->saved.file)
        put_heading(
            printer,
            &(struct location){.file = at->saved.file, .line = at->saved.line, .source = ""}, plain,
            "note: a saved copy of ", at->file);
}

void render_details(FILE *out, const struct fault *fault)
{
    const struct printer printer = {out, false, fault};
    put_details(&printer);
    put_callers(&printer);
    put_launch(&printer);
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
    render_details(out, fault);
    struct location other = fault->other.at;
    if (fault->other.message && is_same_line(&other, &fault->at))
        other.source = "";
    if (fault->other.message)
        put_heading(&printer, &other, plain, "note: ", fault->other.message);
    put_host(&printer);
    put_saved(&printer);
}
