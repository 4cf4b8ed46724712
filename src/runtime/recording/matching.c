#include "runtime/recording/matching.h"

#include "base/lock.h"
#include "report/nest.h"
#include "report/recordings.h"
#include "runtime/process.h"
#include "runtime/recording/judge.h"
#include "runtime/recording/spread.h"

#include <stdlib.h>
#include <string.h>

/* How many entries of other threads have their data compared, for one launch. */
enum { MOST_TRIED = 64 };

/* Where one of this process's threads is in a recording. Only that thread uses it. */
struct position {
    const char *why_lost;       /* why the thread is followed no further, or NULL */
    const struct entry *last;   /* one that its latest launch has matched, or NULL */
    ARRAY(struct entry *) next; /* one for each recorded thread that it may be */
};

struct followed {
    struct recording recording;
    const char *why_unread; /* or NULL */
    size_t thread_count;
    struct drift drift;
    struct set *positions; /* by the threads' numbers */
};

/* The lock guards the sets of positions. */
PROCESS_LOCK(lock);
static ARRAY(struct followed) all;

static void forget_threads(void)
{
    EACH_IN (followed, all)
        followed->positions = NULL;
}
AFTER_FORK(forget_threads);

static void read_recordings(void)
{
    if (!(all.at = calloc(HASH_COUNT(options.recordings) + 1, sizeof *all.at)))
        return;
    for (const struct set *folder = options.recordings; folder; folder = folder->hh.next) {
        struct followed *followed = &all.at[all.count++];
        char *error = recording_read(&followed->recording, folder->key);
        if (error) {
            recordings_report_unread(folder->key, 0, error);
            followed->why_unread = "the recording cannot be read";
        }
        free(error);
        for (const struct entry *first = followed->recording.threads; first;
             first = first->next_thread)
            followed->thread_count++;
    }
}

static struct position *start_position(const struct followed *followed)
{
    struct position *position =
        calloc(1, sizeof *position + followed->thread_count * sizeof(struct entry *));
    if (!position)
        return NULL;
    position->next.at = (struct entry **)(position + 1);
    for (struct entry *first = followed->recording.threads; first; first = first->next_thread)
        position->next.at[position->next.count++] = first;
    return position;
}

/* Returns why the thread's launches are not compared any more, or NULL. */
static const char *find_position(struct followed *followed, unsigned thread,
                                 struct position **position)
{
    char key[16];
    snprintf(key, sizeof key, "%u", thread);
    if (followed->why_unread)
        return followed->why_unread;
    if (recordings_have_parted(followed->recording.folder))
        return "it comes after the first difference from the recording";
    pthread_mutex_lock(&lock);
    struct set *member = set_add(&followed->positions, key);
    if (member && !member->pointer)
        member->pointer = start_position(followed);
    *position = member ? member->pointer : NULL;
    pthread_mutex_unlock(&lock);
    return *position ? (*position)->why_lost : NO_MEMORY;
}

enum need matching_need(const struct sample *sample)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_recordings);
    enum need need = NEEDS_NOTHING;
    EACH_IN (followed, all) {
        struct position *position;
        if (find_position(followed, sample->line.thread, &position))
            continue;
        bool needs_before = followed->thread_count > 1 && followed->recording.needs_before;
        for (size_t i = 0; !needs_before && i < position->next.count; i++)
            needs_before = entry_needs_before(position->next.at[i]);
        need = needs_before || need == NEEDS_BEFORE ? NEEDS_BEFORE : NEEDS_RESULTS;
    }
    return need;
}

/* One launch on its way through one recording. */
struct search {
    struct followed *followed;
    struct position *position;
    struct sample *sample;
};

typedef bool entry_test(const struct search *search, const struct entry *entry);

static bool fits(const struct search *search, const struct entry *entry)
{
    return entry_fits(entry, search->sample);
}

static bool has_results(const struct search *search, const struct entry *entry)
{
    return search->sample->is_compared && fits(search, entry) && !entry->launch.why_not &&
           !search->sample->line.why_not;
}

static bool is_equal(const struct search *search, const struct entry *entry)
{
    return has_results(search, entry) && entry_is_equal(entry, search->sample);
}

static bool is_alike(const struct search *search, const struct entry *entry)
{
    return fits(search, entry) && !strcmp(entry->launch.arguments, search->sample->line.arguments);
}

static bool agrees(const struct search *search, const struct entry *entry)
{
    struct agreement *agreement = has_results(search, entry) ? calloc(1, sizeof *agreement) : NULL;
    if (!agreement)
        return false;
    agreement->recording = &search->followed->recording;
    agreement->entry = entry;
    agreement->sample = search->sample;
    const bool does = !agreement_find(agreement) &&
                      (agreement->verdict == AGREES || agreement->verdict == DIFFERS_IN_BITS);
    agreement_free(agreement);
    free(agreement);
    return does;
}

/* Keeps only the expected entries that pass the test, if any does. */
static bool narrow(const struct search *search, entry_test *test)
{
    struct position *position = search->position;
    size_t count = 0;
    for (size_t i = 0; i < position->next.count; i++)
        if (test(search, position->next.at[i]))
            position->next.at[count++] = position->next.at[i];
    position->next.count = count ? count : position->next.count;
    return count;
}

/* Expects an entry of any thread instead, if one that is still free passes both tests. */
static bool jump(const struct search *search, entry_test *quick, entry_test *slow)
{
    const struct set *kernel =
        set_find(search->followed->recording.kernels, search->sample->line.kernel);
    size_t tried = 0;
    for (struct entry *entry = kernel ? kernel->pointer : NULL; entry && tried < MOST_TRIED;
         entry = entry->next_of_kernel)
        if (!entry->is_matched && quick(search, entry) && ++tried && slow(search, entry)) {
            search->position->next.at[0] = entry;
            search->position->next.count = 1;
            return true;
        }
    return false;
}

/* Leaves the entries that suit the launch best as the expected ones. Returns whether any fits. */
static bool choose(const struct search *search)
{
    if (search->followed->thread_count < 2)
        return narrow(search, fits);
    if (narrow(search, is_equal) || jump(search, is_equal, is_alike))
        return true;
    const bool is_expected = narrow(search, is_alike);
    return (is_expected && narrow(search, agrees)) || jump(search, is_alike, agrees) ||
           is_expected || jump(search, is_alike, fits) || narrow(search, fits) ||
           jump(search, fits, fits);
}

/* Returns the entry that the launch is held against. */
static const struct entry *advance(struct position *position)
{
    struct entry *chosen = position->next.at[0];
    size_t count = 0;
    for (size_t i = 0; i < position->next.count; i++) {
        struct entry *entry = position->next.at[i];
        chosen = chosen->is_matched ? entry : chosen;
        if (entry->next)
            position->next.at[count++] = entry->next;
    }
    chosen->is_matched = true;
    position->next.count = count;
    return position->last = chosen;
}

static struct ruling hold_against(struct followed *followed, const struct entry *entry,
                                  struct sample *sample, bool is_shared)
{
    const char *why_not = sample->line.why_not    ? sample->line.why_not
                          : entry->launch.why_not ? "the recording lacks its results"
                          : sample->is_compared   ? NULL
                                                  : NO_MEMORY;
    if (why_not) {
        spread_through(sample);
        return (struct ruling){.why_not = why_not};
    }
    if (entry_is_equal(entry, sample)) {
        for (size_t i = 0; i < sample->line.results.count; i++)
            spread_set(sample, i, false);
        return (struct ruling){0};
    }
    struct agreement *agreement = calloc(1, sizeof *agreement);
    if (!agreement)
        return (struct ruling){.why_not = NO_MEMORY};
    agreement->recording = &followed->recording;
    agreement->entry = entry;
    agreement->sample = sample;
    struct ruling ruling = {.why_not = agreement_find(agreement)};
    if (ruling.why_not)
        recordings_report_unread(followed->recording.folder, sample->line.number, ruling.why_not);
    else
        ruling =
            judge_results(agreement, &followed->drift,
                          is_shared ? "several threads write its buffers, in any order" : NULL);
    agreement_free(agreement);
    free(agreement);
    return ruling;
}

static const char *follow(struct followed *followed, struct sample *sample,
                          const struct launch *launch, bool is_shared)
{
    struct position *position;
    const char *why_not = find_position(followed, sample->line.thread, &position);
    if (why_not)
        return why_not;
    struct ruling ruling;
    if (choose(&(struct search){followed, position, sample})) {
        ruling = hold_against(followed, advance(position), sample, is_shared);
    } else {
        ruling = judge_mismatch(&followed->recording, position->last,
                                position->next.count ? position->next.at[0] : NULL, sample, launch,
                                &followed->drift);
        position->why_lost = followed->thread_count < 2 ? ruling.why_not : NULL;
        spread_everywhere();
    }
    if (ruling.is_reported)
        recordings_note_parted(followed->recording.folder);
    if (followed->drift.error || spread_is_everywhere() ||
        (position->last && strcmp(position->last->device, sample->device) != 0))
        recordings_note_drift(followed->recording.folder);
    return ruling.why_not;
}

void matching_see(struct sample *sample, const struct launch *launch)
{
    const char *why_not = sample && all.at ? NULL : NO_MEMORY;
    const bool is_shared = !why_not && spread_among_threads(sample);
    for (size_t i = 0; sample && all.at && i < all.count; i++) {
        const char *reason = follow(&all.at[i], sample, launch, is_shared);
        why_not = why_not ? why_not : reason;
    }
    for (size_t level = 0; nest_tally(level); level++)
        nest_tally(level)->followed_launches++;
    tally_add_comparisons(tally, why_not, 1);
}
