#include "report/nest.h"

#include "report/output.h"

#include <string.h>

enum { DEEPEST = 8 };

static struct tally *tallies[DEEPEST + 1];

void nest_start(struct tally *own)
{
    tallies[0] = own;
    for (size_t level = 1; level < DEEPEST && tallies[level - 1] && *tallies[level - 1]->outer;
         level++)
        tallies[level] = tally_map(tallies[level - 1]->outer, false);
}

struct tally *nest_tally(size_t level)
{
    return tallies[level];
}

bool nest_has_file(size_t level, const char *path)
{
    for (const struct tally *tally; (tally = tallies[level]); level++)
        if (!strcmp(path, tally->json) || !strcmp(path, tally->log) ||
            !strcmp(path, tally->sarif) || !strcmp(path, tally->new_rules) ||
            !strcmp(path, tally->page) || !strcmp(path, tally->record))
            return true;
    return false;
}

void nest_pass_json(const char *written, const char *text, size_t size)
{
    for (size_t level = 1; tallies[level]; level++) {
        char *path = tallies[level]->json;
        bool is_done = !*path || (written && !strcmp(path, written));
        for (size_t inner = 1; inner < level; inner++)
            is_done |= !strcmp(path, tallies[inner]->json);
        if (!is_done)
            output_json(&(struct options){.json = path}, text, size);
    }
}

void nest_pass_counts(void)
{
    struct tally *own = tallies[0], *outer = tallies[1];
    if (!outer)
        return;
    outer->programs += own->programs;
    outer->checked_programs += own->checked_programs;
    outer->launches += own->launches;
    outer->proved_launches += own->proved_launches;
    outer->skipped_launches += own->skipped_launches;
    outer->verified_launches += own->verified_launches;
    outer->unverified_launches += own->unverified_launches;
    outer->unsampled_launches += own->unsampled_launches;
    tally_add_comparisons(outer, NULL, own->compared_launches);
    for (struct tally_name *reason = own->uncompared; reason < own->uncompared + TALLY_NAMES;
         reason++) {
        reason->name[sizeof reason->name - 1] = 0;
        if (reason->mark)
            tally_add_comparisons(outer, reason->name, reason->count);
    }
    outer->unchecked_launches += own->unchecked_launches;
    outer->gaps += own->gaps;
    outer->unjudged_overlaps += own->unjudged_overlaps;
    outer->suppressed += own->suppressed;
    if (own->cut_short)
        outer->cut_short = true;
}
