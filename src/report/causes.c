#include "report/causes.h"

#include "base/set.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { NANS_IN_FULL = 3, MOST_PLACES = 4, MOST_NOTES = 3 };

enum reason { SAME_SOURCE, SAME_BARRIER, SAME_WRITE, SAME_USE, SAME_KERNEL, REASONS };

/* What follows "N more faults" in a note. */
static const char *const reasons[REASONS] = {
    [SAME_SOURCE] = "on this line, in other programs from this source",
    [SAME_BARRIER] = "that the same barrier would cure",
    [SAME_WRITE] = "with the same write",
    [SAME_USE] = "with the same use",
    [SAME_KERNEL] = "of this kind in this kernel, maybe from the same bad input",
};

/* The lines of one function after which a barrier would stand between a race's two accesses. */
struct gap {
    const char *file, *function; /* NULL if that is not known */
    unsigned first, end;
};

struct folding {
    struct cause cause;
    struct gap gap;       /* what all its races have in common */
    struct folding *next; /* of the same kind, kernel and host line */

    struct set *named; /* the places that its report and its notes have */
    int notes;
    /* Since its last note. */
    size_t counts[REASONS], place_count;
    const char *places[MOST_PLACES];
    bool is_untold;
    struct folding *next_untold;
};

/* What is known of one line of a source. */
struct line {
    struct folding *folding;
    char program[]; /* the first that failed there */
};

static struct set *lines;   /* each with its struct line */
static struct set *kernels; /* each with its list of foldings */
static struct folding *untold;

/* In programs that have no file, two lines with one text are the same line if their functions have
 * one name. Since a macro may give that name, they also are if they have one number, and their
 * kernels are declared in the same words. So such a line has two keys. */
static const char *key_of_line(struct fault *own, const struct fault *fault,
                               const struct location *at, bool by_function)
{
    if (*at->file != '<' || !*at->source)
        return fault_place(own, at);
    if (by_function)
        return fault_text(own, "%s %s", at->function, at->source);
    return fault_text(own, "%u %s %s", at->line, fault->declaration, at->source);
}

static const char *key_of_source(struct fault *own, const struct fault *fault, bool by_function)
{
    const char *kind = kinds[fault->kind].name,
               *here = key_of_line(own, fault, &fault->at, by_function);
    if (!(kinds[fault->kind].traits & PLACES_SWAP) || !fault->other.message)
        return fault_text(own, "%s %d %s %s", kind, fault->access,
                          fault->object.name ? fault->object.name : "", here);
    const char *there = key_of_line(own, fault, &fault->other.at, by_function);
    bool is_first = strcmp(here, there) < 0;
    return fault_text(own, "%s %s\n%s", kind, is_first ? here : there, is_first ? there : here);
}

static struct folding *find_in_other_program(struct fault *own, const struct fault *fault)
{
    for (int by_function = 0; by_function < 2; by_function++) {
        const struct set *known = set_find(lines, key_of_source(own, fault, by_function));
        const struct line *line = known ? known->pointer : NULL;
        if (line && strcmp(line->program, fault->program) != 0)
            return line->folding;
    }
    return NULL;
}

static void remember_line(struct fault *own, const struct fault *fault, struct folding *folding)
{
    for (int by_function = 0; by_function < 2; by_function++) {
        const char *key = key_of_source(own, fault, by_function);
        struct set *known = own->pool.failed ? NULL : set_add(&lines, key);
        struct line *line =
            known && !known->pointer
                ? pool_new(&folding->cause.first.pool, sizeof *line + strlen(fault->program) + 1)
                : NULL;
        if (!line)
            continue;
        line->folding = folding;
        strcpy(line->program, fault->program);
        known->pointer = line;
    }
}

/* Where the access is in a function that the other's calls, the call stands for it. */
static struct gap gap_of(const struct fault *fault)
{
    const struct location *at = &fault->at, *other = &fault->other.at;
    if (!fault->other.message || !fault->other.missing_fence)
        return (struct gap){0};
    for (const struct caller *caller = fault->callers;
         caller && strcmp(at->function, other->function) != 0; caller = caller->next)
        at = &caller->at;
    if (strcmp(at->function, other->function) != 0 || strcmp(at->file, other->file) != 0)
        return (struct gap){0};
    bool is_first = at->line < other->line;
    return (struct gap){at->file, at->function, is_first ? at->line : other->line,
                        is_first ? other->line : at->line};
}

/* Narrows the folding's gap to what it shares with this one, if it shares any. Two accesses on one
 * line have no gap, and need the cure of that line's other races. */
static bool share_gap(struct gap *shared, struct gap gap)
{
    unsigned first = gap.first > shared->first ? gap.first : shared->first;
    unsigned end = gap.end < shared->end ? gap.end : shared->end;
    if (strcmp(gap.file, shared->file) != 0 || strcmp(gap.function, shared->function) != 0 ||
        (first >= end && (gap.first != shared->first || gap.end != shared->end)))
        return false;
    shared->first = first;
    shared->end = end;
    return true;
}

static bool writes_at(const struct fault *fault, const struct location *at)
{
    return (fault->access & WRITES && is_same_line(&fault->at, at)) ||
           (fault->other.access & WRITES && is_same_line(&fault->other.at, at));
}

/* These two return REASONS if the fault has another cause. */
static enum reason compare_races(struct folding *folding, const struct fault *fault)
{
    const struct fault *first = &folding->cause.first;
    const struct gap gap = gap_of(fault);
    if (first->other.missing_fence != fault->other.missing_fence)
        return REASONS;
    if (gap.file && folding->gap.file)
        return share_gap(&folding->gap, gap) ? SAME_BARRIER : REASONS;
    return (fault->access & WRITES && writes_at(first, &fault->at)) ||
                   (fault->other.access & WRITES && writes_at(first, &fault->other.at))
               ? SAME_WRITE
               : REASONS;
}

static enum reason compare_nans(const struct folding *folding, const struct fault *fault)
{
    return is_same_line(&folding->cause.first.other.at, &fault->other.at) ? SAME_USE : REASONS;
}

static struct folding *find_in_kernel(struct folding *foldings, const struct fault *fault,
                                      enum reason *reason)
{
    struct folding *folding;
    size_t count = 0;
    LL_FOREACH (foldings, folding) {
        *reason =
            fault->kind == KIND_RACE ? compare_races(folding, fault) : compare_nans(folding, fault);
        if (*reason != REASONS)
            return folding;
        count++;
    }
    *reason = SAME_KERNEL;
    return fault->kind == KIND_NAN && count >= NANS_IN_FULL ? foldings : NULL;
}

static struct location copy_of(struct fault *own, const struct location *at)
{
    return (struct location){.file = fault_text(own, "%s", at->file ? at->file : ""),
                             .line = at->line};
}

/* Returns the place if the folding has not named it before. */
static const char *name_place(struct folding *folding, const char *place)
{
    const struct set *added =
        *place && !set_find(folding->named, place) ? set_add(&folding->named, place) : NULL;
    return added ? added->key : NULL;
}

static void add_places(struct fault *own, struct folding *folding, const struct fault *fault,
                       const char *host)
{
    bool has_pair = fault->other.message && kinds[fault->kind].traits & PLACES_SWAP;
    const char *places[] = {fault_place(own, &fault->at),
                            has_pair ? fault_place(own, &fault->other.at) : "", host};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *place = name_place(folding, places[i]);
        if (place && folding->cause.folded && folding->place_count++ < MOST_PLACES)
            folding->places[folding->place_count - 1] = place;
    }
}

static struct folding *new_folding(const struct fault *fault)
{
    struct folding *folding = calloc(1, sizeof *folding);
    if (!folding)
        return NULL;
    struct fault *first = &folding->cause.first;
    *first = (struct fault){.kind = fault->kind,
                            .access = fault->access,
                            .no_checks = fault->no_checks,
                            .other.access = fault->other.access,
                            .other.missing_fence = fault->other.missing_fence};
    first->at = copy_of(first, &fault->at);
    first->other.at = copy_of(first, &fault->other.at);
    first->kernel = fault_text(first, "%s", fault->kernel);
    first->expression = fault_text(first, "%s", fault->expression ? fault->expression : "");
    if ((folding->gap = gap_of(fault)).file) {
        folding->gap.file = fault_text(first, "%s", folding->gap.file);
        folding->gap.function = fault_text(first, "%s", folding->gap.function);
    }
    if (!first->pool.failed)
        return folding;
    fault_free(first);
    free(folding);
    return NULL;
}

static void fold(struct folding *folding, enum reason reason)
{
    if (!folding->is_untold)
        LL_APPEND2(untold, folding, next_untold);
    folding->is_untold = true;
    folding->cause.folded++;
    folding->counts[reason]++;
}

struct cause *cause_of(const struct fault *fault, const char *host)
{
    struct fault own = {0};
    enum reason reason = SAME_SOURCE;
    struct folding *folding = fault->program ? find_in_other_program(&own, fault) : NULL;
    const char *key = fault_text(&own, "%d %s %s", fault->kind, fault->kernel, host);
    bool has_kin = (fault->kind == KIND_RACE || fault->kind == KIND_NAN) && fault->other.message;
    struct set *kernel = has_kin && !own.pool.failed ? set_add(&kernels, key) : NULL;
    struct folding *kin = kernel ? kernel->pointer : NULL;
    if (!folding)
        folding = find_in_kernel(kin, fault, &reason);
    if (folding) {
        fold(folding, reason);
    } else if ((folding = new_folding(fault)) && kernel) {
        LL_APPEND(kin, folding);
        kernel->pointer = kin;
    }
    if (folding && fault->program) {
        remember_line(&own, fault, folding);
        add_places(&own, folding, fault, host);
    }
    fault_free(&own);
    return folding ? &folding->cause : NULL;
}

static void put_note(FILE *out, const struct folding *folding)
{
    const struct location *at = &folding->cause.first.at;
    const char *before = ": note: ";
    text_put(out, at->file);
    fprintf(out, ":%u", at->line);
    for (enum reason reason = 0; reason < REASONS; reason++) {
        size_t count = folding->counts[reason];
        if (count)
            fprintf(out, "%s%zu more fault%s %s", before, count, count == 1 ? "" : "s",
                    reasons[reason]);
        before = count ? ", and " : before;
    }
    for (size_t i = 0; i < folding->place_count && i < MOST_PLACES; i++) {
        fputs(i ? ", " : "; see ", out);
        text_put(out, folding->places[i]);
    }
    if (folding->place_count > MOST_PLACES)
        fprintf(out, " and %zu more lines", folding->place_count - MOST_PLACES);
    fputs(folding->notes == 1 ? " (--verbose shows each)\n" : "\n", out);
}

void causes_put_notes(FILE *out)
{
    for (struct folding *folding; (folding = untold); untold = folding->next_untold) {
        if (out && folding->notes++ < MOST_NOTES)
            put_note(out, folding);
        memset(folding->counts, 0, sizeof folding->counts);
        folding->place_count = 0;
        folding->is_untold = false;
    }
}
