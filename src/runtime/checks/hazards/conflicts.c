#include "runtime/checks/hazards/conflicts.h"

#include "runtime/checks/hazards/overlaps.h"
#include "runtime/checks/hazards/suspects.h"

/* Of one command's overlaps with launches, in one use, the older ones are not judged. */
enum { MOST_JUDGED = 32 };

struct search {
    const struct placed *placed;
    int judged;
    bool has_unjudged;
    struct finding latest; /* the latest certain one; its `other` has a time of 0 until then */
};

static struct finding finding_of(const struct deed *deed, const struct entry *entry,
                                 const struct overlap *overlap)
{
    const struct storage *storage = entry->use.area.storage;
    return (struct finding){.what = entry->mapped ? STILL_MAPPED : UNORDERED,
                            .evidence = overlap->evidence,
                            .deed = *deed,
                            .other = entry->deed,
                            .start = overlap->area.start,
                            .width = overlap->area.width,
                            .size = storage ? storage->size : 0,
                            .made = storage ? storage->made : NULL,
                            .noun = storage ? storage_noun(storage) : "the host's memory"};
}

static void compare(struct search *search, const struct use *use, const struct entry *entry)
{
    const struct placed *placed = search->placed;
    if (!((use->mode | entry->use.mode) & WRITES))
        return;
    /* A command that is behind a map in its own order meets the mapping whenever it runs, unless
     * it waits for a gate that is opened only after the unmap. */
    const bool is_open = (placed->gates || moment_is_gated(entry->gates)) &&
                         !clock_has(placed->before, entry->deed.stamp);
    if (!is_open && (placed->gates || entry->deed.stamp.time <= search->latest.other.stamp.time))
        return;
    const struct area shared = area_first_shared(&use->area, &entry->use.area);
    if (!shared.width)
        return;
    const struct deed deed = deed_of(placed, use);
    struct overlap overlap = {NO_EVIDENCE};
    if ((!use->launch && !entry->use.launch) || search->judged++ < MOST_JUDGED)
        overlap = overlap_judge((struct party){&deed, use},
                                (struct party){&entry->deed, &entry->use}, &shared);
    if (is_open) {
        const struct finding finding = finding_of(&deed, entry, &overlap);
        suspect_add(&finding, placed->gates, entry->gates);
    } else if (overlap.evidence) {
        search->latest = finding_of(&deed, entry, &overlap);
    } else {
        search->has_unjudged = true;
    }
}

/* A pointer into mapped SVM is fit for the host's side of a transfer, and to be freed. */
static bool minds_mappings(const struct command *command, const struct storage *storage)
{
    return storage && (!storage->is_svm || command->kernel ||
                       (command->is_svm_call && command->action != ACTION_FREE));
}

static bool is_unordered(const struct placed *placed, struct stamp earlier)
{
    return !clock_has(placed->before, earlier) && !clock_has(&may_have_ended, earlier);
}

/* Goes through the entries, newest first, from NULL to NULL. */
static const struct entry *next_older(const struct entries *entries, const struct entry *entry)
{
    if (!entries->oldest || entry == entries->oldest)
        return NULL;
    return entry ? entry->prev : entries->oldest->prev;
}

static void search_history(struct search *search, const struct use *use)
{
    const struct placed *placed = search->placed;
    const struct history *history = use->area.width ? history_of(use->area.storage) : NULL;
    if (!history)
        return;
    search->judged = 0;
    search->has_unjudged |= is_unordered(placed, history->forgotten);
    if (minds_mappings(placed->command, use->area.storage))
        for (const struct entry *entry = NULL; (entry = next_older(&history->mappings, entry));)
            compare(search, use, entry);
    if (history_is_own(history, placed))
        return;
    for (const struct entry *entry = NULL; (entry = next_older(&history->uses, entry));) {
        if (is_unordered(placed, entry->deed.stamp))
            compare(search, use, entry);
        /* The rest could only be counted, and the command is counted once. */
        if (use->launch && search->judged > MOST_JUDGED && search->has_unjudged)
            break;
    }
}

void conflicts_find(const struct placed *placed)
{
    struct search search;
    search.placed = placed;
    search.has_unjudged = false;
    search.latest.other.stamp.time = 0;
    for (size_t i = 0; i < placed->use_count; i++)
        search_history(&search, &placed->uses[i]);
    if (search.latest.other.stamp.time)
        convict(&search.latest);
    else if (search.has_unjudged)
        convict(&(struct finding){.what = UNORDERED, .deed = placed->deed});
}
