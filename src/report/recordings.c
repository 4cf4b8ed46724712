#include "report/recordings.h"

#include "recording/reader.h"
#include "report/host_folder.h"
#include "report/nest.h"
#include "report/patterns.h"
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>

struct mark {
    char text[PATH_MAX];
};

static const char *mark_of(struct mark *mark, const char *event, const char *folder)
{
    snprintf(mark->text, sizeof mark->text, "%s %s", event, folder);
    return mark->text;
}

void recordings_note_parted(const char *folder)
{
    struct mark mark;
    patterns_note_met(mark_of(&mark, "parted from", folder));
}

bool recordings_have_parted(const char *folder)
{
    struct mark mark;
    return patterns_was_met(mark_of(&mark, "parted from", folder));
}

void recordings_note_drift(const char *folder)
{
    struct mark mark;
    patterns_note_met(mark_of(&mark, "drifted from", folder));
}

void recordings_report_unread(const char *folder, uint64_t launch, const char *cause)
{
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
    fault.no_checks = true;
    fault.launch = launch;
    fault_say(&fault, "--compare %s: %s", host_short_path(folder), cause);
    report(&fault);
}

static void report_rest(const struct recording *recording, uint64_t count, bool is_whole)
{
    struct mark mark;
    const bool has_one_thread = !recording->threads->next_thread;
    const struct entry *next = has_one_thread ? recording->threads : NULL;
    for (uint64_t i = 0; next && i < count; i++)
        next = next->next;
    struct fault fault = fault_new(KIND_DIFFERS, "", NULL, "");
    fault.reference = fault_text(&fault, "%s", host_short_path(recording->folder));
    fault_say(
        &fault,
        "the launches of this run and of the recording %s stop matching: this run has %" PRIu64
        ", and the recording has %zu",
        fault.reference, count, recording->launches);
    if (next)
        fault_note(&fault, "its next is launch %" PRIu64 " of %s, from %s", next->launch.number,
                   next->launch.kernel, next->launch.host);
    if (is_whole && (has_one_thread || !count) &&
        !patterns_was_met(mark_of(&mark, "drifted from", recording->folder))) {
        report(&fault);
        return;
    }
    report_remark("%s", fault.message);
    fault_free(&fault);
}

void recordings_report_rest(const struct options *options, size_t inherited, bool is_whole)
{
    const uint64_t count = nest_tally(0)->followed_launches;
    size_t number = 0;
    for (const struct set *folder = options->recordings; folder; folder = folder->hh.next) {
        if (number++ < inherited || recordings_have_parted(folder->key))
            continue;
        struct recording recording = {0};
        char *error = recording_read(&recording, folder->key);
        if (!error && count < recording.launches)
            report_rest(&recording, count, is_whole);
        free(error);
        recording_free(&recording);
    }
}
