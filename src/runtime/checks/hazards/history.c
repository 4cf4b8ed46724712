#include "runtime/checks/hazards/history.h"

#include "report/report.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/prepare/launch_inputs.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    MOST_ENTRIES = 1024, /* past this the oldest are forgotten */
    /* How far back a use looks for ones that it makes needless, if it has nothing else
     * to look for. */
    NEWEST_SEARCHED = 12,
    /* How many launches from one line are kept, of those whose areas lie in the latest's. */
    KEPT_PER_LINE = 4,
};

static struct history host_history;

/* Most entries replace the one before, whose memory they then take. */
static struct entry *spare;

struct history *history_of(const struct storage *storage)
{
    return storage ? (struct history *)storage->attached[ATTACHED_USES] : &host_history;
}

static void remove_entry(struct entries *entries, struct entry *entry)
{
    DL_DELETE(entries->oldest, entry);
    entries->count--;
    moment_drop(entry->gates);
    launch_inputs_drop(entry->use.launch);
    free(spare);
    spare = entry;
}

static bool has_ended(const struct entry *entry)
{
    return clock_has(&may_have_ended, entry->deed.stamp);
}

struct deed deed_of(const struct placed *placed, const struct use *use)
{
    struct deed deed = placed->deed;
    deed.mode = use->mode;
    deed.parameter = use->parameter;
    return deed;
}

bool history_is_own(const struct history *history, const struct placed *placed)
{
    const struct entry *oldest = history->uses.oldest;
    return !oldest || (history->has_one_lane && placed->deed.stamp.time &&
                       oldest->deed.stamp.lane == placed->deed.stamp.lane);
}

/* For a launch's use, and another in the same storage. */
static bool is_same_use(const struct use *use, const struct use *other)
{
    return use->launch == other->launch && use->argument == other->argument &&
           use->mode == other->mode && use->origin == other->origin &&
           use->area.start == other->area.start && use->area.width == other->area.width &&
           use->whole.start == other->whole.start && use->whole.end == other->whole.end &&
           use->has_svm_atomics == other->has_svm_atomics;
}

/* Whatever overlaps the entry, and is not ordered after it, also overlaps this later use. That does
 * not hold behind a gate, since the host can still put other commands between the two. */
static bool covers(const struct placed *placed, const struct use *use, const struct entry *entry)
{
    return !placed->gates && clock_has(placed->before, entry->deed.stamp) &&
           (use->mode & WRITES || !(entry->use.mode & WRITES)) &&
           area_covers(&use->area, &entry->use.area);
}

/* An overlap with a launch may be less certain than one with the entry that the launch covers. So
 * such an entry stays, until its own line has made several more. `*kept` counts those. */
static bool is_needless(const struct placed *placed, const struct use *use,
                        const struct entry *entry, int *kept)
{
    if (!use->launch || is_same_use(use, &entry->use))
        return covers(placed, use, entry);
    return entry->deed.stack == placed->deed.stack && entry->deed.kernel == placed->deed.kernel &&
           entry->use.argument == use->argument && entry->use.mode == use->mode &&
           covers(placed, use, entry) && ++*kept >= KEPT_PER_LINE;
}

static void prune(struct history *history, const struct placed *placed, const struct use *use)
{
    struct entries *uses = &history->uses;
    while (uses->oldest && has_ended(uses->oldest))
        remove_entry(uses, uses->oldest);
    size_t left = uses->count;
    const bool is_own = history_is_own(history, placed);
    /* A long history is gone through whole only now and then. */
    if (left > NEWEST_SEARCHED && (is_own || ++history->additions < left / NEWEST_SEARCHED))
        left = NEWEST_SEARCHED;
    else
        history->additions = 0;
    history->has_one_lane = is_own || left == uses->count;
    int kept = 0;
    for (struct entry *entry = uses->oldest ? uses->oldest->prev : NULL, *older; entry && left--;
         entry = older) {
        older = entry->prev;
        if (has_ended(entry) || is_needless(placed, use, entry, &kept))
            remove_entry(uses, entry);
        else
            history->has_one_lane &= entry->deed.stamp.lane == placed->deed.stamp.lane;
    }
}

static void add_entry(struct history *history, struct entries *entries, const struct placed *placed,
                      const struct use *use, const void *mapped)
{
    if (entries->count == MOST_ENTRIES) {
        history->forgotten = entries->oldest->deed.stamp;
        remove_entry(entries, entries->oldest);
    }
    struct entry *entry = spare ? spare : malloc(sizeof *entry);
    spare = NULL;
    if (!entry) {
        history->forgotten = placed->deed.stamp;
        return;
    }
    entry->deed = deed_of(placed, use);
    entry->use = *use;
    entry->gates = moment_hold(placed->gates);
    entry->mapped = mapped;
    launch_inputs_hold(use->launch);
    DL_APPEND(entries->oldest, entry);
    entries->count++;
}

/* Among the newest entries, one that a launch in this lane has made for the same use; or NULL. */
static struct entry *repeated_in(const struct history *history, const struct placed *placed,
                                 const struct use *use)
{
    struct entry *entry = history->uses.oldest;
    for (size_t i = 0; i < history->uses.count && i < NEWEST_SEARCHED; i++) {
        entry = entry->prev;
        if (is_same_use(use, &entry->use) && !entry->gates &&
            entry->deed.stamp.lane == placed->deed.stamp.lane)
            return entry;
    }
    return NULL;
}

static void add_use(struct history *history, const struct placed *placed, const struct use *use)
{
    struct entry *entry = use->launch && !placed->gates ? repeated_in(history, placed, use) : NULL;
    if (entry) {
        entry->deed = deed_of(placed, use);
        DL_DELETE(history->uses.oldest, entry);
        DL_APPEND(history->uses.oldest, entry);
        return;
    }
    prune(history, placed, use);
    add_entry(history, &history->uses, placed, use, NULL);
}

/* The same pointer may have been mapped twice. Closing the greater can only hide a hazard. */
static bool is_greater(const struct use *a, const struct use *b)
{
    return (a->mode & WRITES) != (b->mode & WRITES) ? a->mode & WRITES
                                                    : area_end(&a->area) > area_end(&b->area);
}

/* The bytes stay mapped until the unmap has run, so it uses them as the mapping did. */
static void close_mapping(const struct placed *placed)
{
    const struct command *command = placed->command;
    const struct storage *storage =
        command->is_svm_call ? storage_at(command->mapped) : storage_find(*command->objects);
    struct history *history = storage ? history_of(storage->root) : NULL;
    struct entry *entry, *closed = NULL;
    if (!history)
        return;
    DL_FOREACH (history->mappings.oldest, entry)
        if (entry->mapped == command->mapped && (!closed || is_greater(&entry->use, &closed->use)))
            closed = entry;
    if (!closed)
        return;
    add_use(history, placed, &closed->use);
    remove_entry(&history->mappings, closed);
}

static void end_history(struct attachment *attachment)
{
    struct history *history = (struct history *)attachment;
    hazards_lock();
    while (history->uses.oldest)
        remove_entry(&history->uses, history->uses.oldest);
    while (history->mappings.oldest)
        remove_entry(&history->mappings, history->mappings.oldest);
    free(history);
    hazards_unlock();
}

static struct history *open_history(struct storage *storage)
{
    struct history *history = history_of(storage);
    if (!history && (history = calloc(1, sizeof *history))) {
        history->attachment.end = end_history;
        storage->attached[ATTACHED_USES] = &history->attachment;
    }
    if (!history) {
        report_gap(KIND_HAZARD);
        storage->has_unseen_uses = true;
    }
    return history;
}

/* The entry whose place the use can take, with nothing to compare it with; or NULL. */
static struct entry *repeated_by(const struct placed *placed, const struct use *use)
{
    const struct history *history = history_of(use->area.storage);
    if (!history || !history->uses.oldest || history->mappings.oldest ||
        !history_is_own(history, placed))
        return NULL;
    return repeated_in(history, placed, use);
}

/* A use that it has renewed before it fails is only renewed again by history_remember. */
bool history_renew(const struct placed *placed, struct repeated_deeds *deeds)
{
    if (!placed->command->kernel || placed->gates || placed->use_count > MOST_REPEATED_USES)
        return false;
    deeds->count = 0;
    for (const struct use *use = placed->uses; use < placed->uses + placed->use_count; use++) {
        if (!use->area.width)
            continue;
        struct entry *entry = repeated_by(placed, use);
        if (!entry)
            return false;
        entry->deed = placed->deed;
        entry->deed.mode = use->mode;
        entry->deed.parameter = use->parameter;
        deeds->at[deeds->count++] = &entry->deed;
    }
    return true;
}

void history_remember(const struct placed *placed)
{
    const struct command *command = placed->command;
    if (command->action == ACTION_UNMAP)
        close_mapping(placed);
    for (const struct use *use = placed->uses; use < placed->uses + placed->use_count; use++) {
        bool lasts = command->action == ACTION_MAP || command->wait == NO_WAIT;
        struct history *history = lasts && use->area.width ? open_history(use->area.storage) : NULL;
        if (history && command->action == ACTION_MAP)
            add_entry(history, &history->mappings, placed, use, command->mapped);
        else if (history)
            add_use(history, placed, use);
    }
}
