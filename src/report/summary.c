#include "report/summary.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void put_count(FILE *out, const char *before, unsigned long long count, const char *one,
                      const char *many)
{
    fprintf(out, "%s%llu %s", before, count, count == 1 ? one : many);
}

static void put_counted_aside(FILE *out, unsigned long long count, const char *one,
                              const char *many)
{
    if (count)
        put_count(out, "; ", count, one, many);
}

static void put_aside(FILE *out, unsigned long long count, const char *what)
{
    put_counted_aside(out, count, what, what);
}

/* A process that crashed may have scribbled on the text. */
static void put_bounded(FILE *out, const char *text, size_t room)
{
    char *copy = strndup(text, room);
    text_put(out, copy ? copy : "");
    free(copy);
}

/* One line of the list. It has one row of the tally, or all that tell of the same fault. */
struct listed {
    const struct tally_row *row;
    unsigned long long failures, reports, folded, other_rows;
};

static size_t list_rows(const struct tally *tally, bool merges, struct listed *list)
{
    size_t count = 0;
    for (const struct tally_row *row = tally->rows; row < tally->rows + TALLY_ROWS; row++) {
        if (row->reports < (tally->has_launcher ? 1 : 2))
            continue;
        struct listed *line = merges ? list : list + count;
        while (line < list + count && strncmp(line->row->what, row->what, sizeof row->what) != 0)
            line++;
        if (line == list + count)
            list[count++] = (struct listed){.row = row};
        line->other_rows += line->row != row;
        line->failures += row->failures;
        line->reports += row->reports;
        line->folded = row->folded > line->folded ? row->folded : line->folded;
    }
    return count;
}

static void put_row(const struct listed *line, FILE *out)
{
    fputs("classert: ", out);
    put_bounded(out, line->row->what, sizeof line->row->what);
    if (line->folded)
        fprintf(out, ", and %llu more with its cause,", line->folded);
    if (line->failures == 1)
        fputs(" failed once", out);
    else if (line->failures)
        fprintf(out, " failed %llu times%s", line->failures, line->reports > 1 ? " in all" : "");
    put_bounded(out, line->row->where, sizeof line->row->where);
    if (line->other_rows)
        put_count(out, ", and from ", line->other_rows, "more line, test or process",
                  "more lines, tests or processes");
    fputc('\n', out);
}

/* A test runner may have swallowed the reports themselves. A line is often wider than a terminal,
 * so few fit on one screen. */
static void put_rows(const struct tally *tally, FILE *out)
{
    enum { MOST_LINES = 10 };
    struct listed list[TALLY_ROWS];
    size_t count = list_rows(tally, false, list);
    if (count > MOST_LINES)
        count = list_rows(tally, true, list);
    for (size_t i = 0; i < count && i < MOST_LINES; i++)
        put_row(&list[i], out);
    unsigned long long rest = count > MOST_LINES ? count - MOST_LINES : 0;
    if (tally->has_launcher && tally->row_count > TALLY_ROWS)
        rest += tally->row_count - TALLY_ROWS;
    if (rest)
        fprintf(out, "classert: and %llu more; --log and --json keep them all\n", rest);
}

static void put_devices(const struct tally *tally, FILE *out)
{
    for (size_t i = 0; i < TALLY_NAMES && tally->devices[i].mark; i++) {
        fputs(i ? " and " : "; checked on ", out);
        put_bounded(out, tally->devices[i].name, sizeof tally->devices[i].name);
    }
}

static void put_comparisons(const struct tally *tally, FILE *out)
{
    unsigned long long uncompared = 0;
    for (size_t i = 0; i < TALLY_NAMES; i++)
        uncompared += tally->uncompared[i].count;
    put_aside(out, tally->compared_launches, "compared");
    put_aside(out, uncompared, "could not be compared");
    put_aside(out, tally->unsampled_launches, "more would be compared with --compare-all");
}

static void put_uncompared(const struct tally *tally, FILE *out)
{
    for (size_t i = 0; i < TALLY_NAMES && tally->uncompared[i].mark; i++) {
        put_count(out, "classert: ", tally->uncompared[i].count,
                  "launch was not compared: ", "launches were not compared: ");
        put_bounded(out, tally->uncompared[i].name, sizeof tally->uncompared[i].name);
        fputc('\n', out);
    }
}

static void put_kinds(const char *before, unsigned mask, FILE *out)
{
    if (mask)
        fprintf(out, "%s%s", before, kinds_text(mask).text);
}

static const char *words_before_launches(const struct tally *tally, int signal)
{
    if (signal || tally->cut_short)
        return "checking was cut short after ";
    if (!tally->kinds_on || tally->launches <= tally->skipped_launches + tally->unchecked_launches)
        return "nothing was checked in ";
    bool is_whole = !tally->unchecked_launches && !tally->unchecked_kernels && !tally->gaps;
    return is_whole ? "no faults in " : "nothing was found in ";
}

static void put_finding(const struct tally *tally, int signal, FILE *out)
{
    /* Processes that outlive the launcher may be counting still. */
    unsigned long long unchecked = tally->unchecked_launches, launches = tally->launches;
    if (!launches && !tally_has_failed(tally, false)) {
        fputs("saw no OpenCL program launch a kernel, so no kernel was checked", out);
        return;
    }
    if (unchecked) {
        fprintf(out, "%llu of ", unchecked);
        put_count(out, "", launches, "launch ran unchecked", "launches ran unchecked");
        if (unchecked == launches && !tally->faults)
            return;
        fputs("; ", out);
    }
    if (tally->faults)
        put_count(out, "", tally->faults, "fault in ", "faults in ");
    else
        fputs(words_before_launches(tally, signal), out);
    put_count(out, "", launches - unchecked, "launch", "launches");
    if (tally->kinds_on && tally->checked_programs)
        put_count(out, " of ", tally->checked_programs, "checked program", "checked programs");
}

void summary_put_verdict(const struct tally *tally, int signal, FILE *out)
{
    if (signal && sigabbrev_np(signal))
        fprintf(out, "the program died of SIG%s; ", sigabbrev_np(signal));
    else if (signal)
        fprintf(out, "the program died of signal %d; ", signal);
    if (!tally->programs && !tally->launches && !tally_has_failed(tally, false)) {
        fputs("saw no OpenCL program, so nothing was checked", out);
        return;
    }
    put_finding(tally, signal, out);
    put_aside(out, tally->folded, "more with the same causes");
    if (tally->failures > tally->faults)
        put_aside(out, tally->failures, "failures in all");
    put_aside(out, tally->proved_launches, "proved safe at launch");
    put_aside(out, tally->verified_launches, "verified");
    put_aside(out, tally->unverified_launches, "not verified");
    put_comparisons(tally, out);
    put_aside(out, tally->skipped_launches, "skipped");
    put_aside(out, tally->suppressed, "suppressed");
    put_aside(out, tally->unmet_insertions, "of --print-at and --assert-at had no effect");
    put_counted_aside(out, tally->gaps, "gap reported as unchecked", "gaps reported as unchecked");
    put_counted_aside(out, tally->unjudged_overlaps, "overlap of commands not judged",
                      "overlaps of commands not judged");
    put_devices(tally, out);
    put_kinds("; only partly looked for: ", tally->kinds_on & tally->kinds_missed, out);
    put_kinds("; not looked for: ", ~tally->kinds_on & tally->kinds_missed, out);
}

void summary_put(const struct tally *tally, int signal, FILE *out)
{
    put_rows(tally, out);
    put_uncompared(tally, out);
    fputs("classert: ", out);
    summary_put_verdict(tally, signal, out);
    fputc('\n', out);
}
