#include "report/held.h"

#include "report/host.h"

#include <stdio.h>
#include <string.h>
#include <utlist.h>

#define KEEP(room, text) snprintf(room, sizeof(room), "%s", (text) ? (text) : "")

/* A process that crashed may have scribbled on the text. */
#define TEXT_IN(fault, room) fault_text(fault, "%.*s", (int)sizeof(room), room)

static void keep_place(struct held_place *place, const struct location *at)
{
    KEEP(place->file, at->file);
    KEEP(place->source, at->source);
    place->line = at->line;
}

void held_fill(struct held_fault *held, const struct fault *fault)
{
    struct fault own = {0};
    const struct location host = fault_host_location(&own, fault->host);
    const char *notes = "";
    const struct note *note;
    LL_FOREACH (fault->notes, note)
        notes = fault_text(&own, "%s%s\n", notes, note->text);
    held->kind = fault->kind;
    keep_place(&held->at, &fault->at);
    keep_place(&held->host, &host);
    KEEP(held->kernel, fault->kernel);
    KEEP(held->error, fault->error);
    KEEP(held->message, fault->message);
    KEEP(held->notes, notes);
    fault_free(&own);
}

void held_drop(struct held_fault *held)
{
    if (held)
        held->process = 0;
}

static struct location location_of(struct fault *fault, const struct held_place *place)
{
    return (struct location){.file = TEXT_IN(fault, place->file),
                             .line = place->line,
                             .function = "",
                             .source = TEXT_IN(fault, place->source)};
}

struct fault held_left_behind(const struct held_fault *held)
{
    struct fault fault = fault_new(held->kind < KIND_COUNT ? held->kind : KIND_API, "", NULL, "");
    fault.process = held->process;
    fault.kernel = TEXT_IN(&fault, held->kernel);
    fault.error = *held->error ? TEXT_IN(&fault, held->error) : NULL;
    fault.message = TEXT_IN(&fault, held->message);
    fault.at = location_of(&fault, &held->at);
    fault.other.at = location_of(&fault, &held->host);
    fault.other.message = *held->host.file ? "called here" : NULL;
    for (const char *note = TEXT_IN(&fault, held->notes), *end; (end = strchr(note, '\n'));
         note = end + 1)
        fault_note(&fault, "%.*s", (int)(end - note), note);
    return fault;
}
