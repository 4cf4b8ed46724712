#include "runtime/recording/tool.h"

#include "runtime/collect/exit.h"
#include "runtime/process.h"
#include "runtime/recording/digests.h"
#include "runtime/recording/matching.h"
#include "runtime/recording/writer.h"

static void finish(void)
{
    digests_finish();
    writer_end();
}

static void *begin(struct launch *launch)
{
    struct sample *sample = options.record || options.recordings ? sample_new(launch) : NULL;
    if (!sample)
        return NULL;
    const enum need need = options.recordings ? matching_need(sample) : NEEDS_NOTHING;
    sample->is_compared = need != NEEDS_NOTHING;
    sample->keeps_data = options.record && writer_has_room(sample);
    const bool keeps_before =
        options.record && sample_has_hosts_bytes(sample) && !sample->keeps_data;
    if (sample->keeps_data || keeps_before || need == NEEDS_BEFORE)
        sample_read_before(sample);
    for (size_t i = 0; keeps_before && !sample->line.why_not && i < sample->line.results.count;
         i++) {
        sample->line.results.at[i].has_before = true;
        sample->line.results.at[i].before = sample_hash_before(sample, i);
    }
    return sample;
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    struct sample *sample = state;
    if (options.record)
        collect_call_at_exit(finish);
    if (!outcome || !sample) {
        if (outcome && options.record)
            writer_fail(NO_MEMORY);
        if (outcome && options.recordings)
            matching_see(NULL, launch);
        sample_free(sample);
        return;
    }
    if (!options.recordings && !sample->keeps_data && digests_take(sample))
        return;
    if (options.record || sample->is_compared)
        sample_read_after(sample);
    if (sample->keeps_data)
        writer_keep_data(sample);
    if (options.recordings)
        matching_see(sample, launch);
    if (!options.record) {
        sample_free(sample);
        return;
    }
    sample_close(sample);
    writer_add(sample, true);
    writer_flush();
}

const struct tool recording_tool = {begin, end};
