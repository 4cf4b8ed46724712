#include "cli/ending.h"

#include "base/files.h"
#include "cli/refuse.h"
#include "cli/rule_file.h"
#include "page/page.h"
#include "report/host.h"
#include "report/nest.h"
#include "report/overwrite.h"
#include "report/patterns.h"
#include "report/report.h"
#include "tester/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utlist.h>

static struct pool pool;

/* Takes the file for this launcher, unless the option came from an outer one. */
static void claim(char own[PATH_MAX], const char *pattern)
{
    if (pattern && !nest_has_file(1, pattern) && snprintf(own, PATH_MAX, "%s", pattern) >= PATH_MAX)
        refuse(EXIT_USAGE, "cannot write %s: %s", pattern, strerror(ENAMETOOLONG));
}

/* NULL for no file. */
static const char *expanded(const char *pattern)
{
    char path[PATH_MAX];
    if (!pattern || !*pattern)
        return NULL;
    if (!options_expand_path(pattern, path))
        refuse(EXIT_USAGE, "cannot write %s: %s", pattern, strerror(errno));
    return pooled_format(&pool, "%s", path);
}

static bool is_regular(const char *path, struct stat *about)
{
    return path && !stat(path, about) && S_ISREG(about->st_mode);
}

/* A pipe's reader would take the closing for the end. */
static void create(const char *path)
{
    struct stat about;
    if (!path || (!stat(path, &about) && S_ISFIFO(about.st_mode)))
        return;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        refuse(EXIT_USAGE, "cannot write %s: %s", path, strerror(errno));
    close(descriptor);
}

static void keep_apart(const char *option, const char *path, const char *other_option,
                       const char *other_path)
{
    struct stat a, b;
    if (is_regular(path, &a) && is_regular(other_path, &b) && a.st_dev == b.st_dev &&
        a.st_ino == b.st_ino)
        refuse(EXIT_USAGE, "%s would overwrite %s, the file of %s", option, other_path,
               other_option);
}

static void spare_users_file(const char *option, const char *path)
{
    if (path && !nest_has_file(1, path) && !overwrite_is_harmless(path))
        refuse(EXIT_USAGE, "%s " OVERWRITE_REFUSAL, option, host_short_path(path));
}

/* A file of rules may be empty so far. */
static void keep_inputs(const struct options *options, const char *option, const char *path)
{
    keep_apart(option, path, "--gen-suppressions", expanded(options->new_rules));
    for (const struct set *file = options->rule_files; file; file = file->hh.next)
        keep_apart(option, path, "--suppressions", file->key);
}

void ending_prepare(const struct options *options, struct tally *tally)
{
    claim(tally->sarif, options->sarif);
    claim(tally->new_rules, options->new_rules);
    claim(tally->page, options->page);
    const char *page = expanded(tally->page);
    const char *sarif = expanded(tally->sarif), *new_rules = expanded(tally->new_rules);
    const char *json = expanded(options->json), *log = expanded(options->log), *error;
    spare_users_file("--sarif", sarif);
    spare_users_file("--html", page);
    spare_users_file("--json", json);
    spare_users_file("--log", log);
    size_t added;
    if (new_rules && (error = rule_file_extend(new_rules, (journal_entries){0}, &added, &pool)))
        refuse(EXIT_USAGE, "--gen-suppressions: %s", error);
    create(sarif);
    create(page);
    create(new_rules);
    keep_inputs(options, "--sarif", sarif);
    keep_inputs(options, "--html", page);
    keep_inputs(options, "--json", json);
    keep_inputs(options, "--log", log);
    keep_apart("--sarif", sarif, "--json", json);
    keep_apart("--sarif", sarif, "--log", log);
    keep_apart("--html", page, "--json", json);
    keep_apart("--html", page, "--log", log);
    keep_apart("--html", page, "--sarif", sarif);
    /* If we are killed, this is what stays, rather than the verdict of an earlier run. */
    struct sarif_run unfinished = {.folder = tally->folder,
                                   .trouble = "classert was stopped before it wrote its results"};
    if (sarif && !overwrite_is_stream(sarif) && !sarif_write(sarif, &unfinished))
        refuse(EXIT_USAGE, "cannot write %s: %s", sarif, strerror(errno));
    if (page && !overwrite_is_stream(page) &&
        !page_write(page, &(struct page){.trouble = unfinished.trouble}))
        refuse(EXIT_USAGE, "cannot write %s: %s", page, strerror(errno));
}

static int compare_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_places(const struct journal_place *a, const struct journal_place *b)
{
    int order = compare_text(a->path ? a->path : a->name, b->path ? b->path : b->name);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* The files must not depend on which process was quicker. */
static int in_order(const void *left, const void *right)
{
    const struct journal_entry *a = *(const struct journal_entry *const *)left;
    const struct journal_entry *b = *(const struct journal_entry *const *)right;
    int order = compare_places(&a->at, &b->at);
    order = order ? order : compare_text(a->rule, b->rule);
    order = order ? order : compare_places(&a->host, &b->host);
    return order ? order : compare_text(a->title, b->title);
}

/* Marks the rules that have matched, and returns the other entries. */
static journal_entries read_journal(struct tally *tally, struct suppression *rules)
{
    journal_entries entries = {0};
    struct set *matched = NULL;
    char *text = file_read(tally->journal, NULL), *rest = text;
    if (!text && errno != ENOENT)
        tally->journal_has_gaps = true;
    while (rest && *rest) {
        const char *line = strsep(&rest, "\n");
        struct journal_entry *entry = schema_read(&journal_entry_schema, line, strlen(line));
        if (entry && entry->kind && entry->title) {
            *PUSH(&pool, entries) = entry;
            continue;
        }
        if (entry && entry->matched)
            must(set_add(&matched, entry->matched));
        else
            tally->journal_has_gaps = true;
        schema_drop(entry);
    }
    struct suppression *rule;
    LL_FOREACH (rules, rule)
        rule->has_matched |= set_find(matched, rule->place) != NULL;
    set_free(&matched);
    free(text);
    return entries;
}

static journal_entries sorted_faults(journal_entries entries)
{
    journal_entries faults = {0};
    EACH_IN (entry, entries)
        if (!(*entry)->trace)
            *PUSH(&pool, faults) = *entry;
    if (faults.count)
        qsort(faults.at, faults.count, sizeof(struct journal_entry *), in_order);
    return faults;
}

static bool write_rules(const char *path, journal_entries entries)
{
    size_t added;
    const char *error = rule_file_extend(path, entries, &added, &pool);
    if (error)
        report_remark("--gen-suppressions: %s", error);
    else
        report_remark("added %zu rule%s to %s", added, added == 1 ? "" : "s",
                      host_short_path(path));
    return !error;
}

bool ending_finish(const struct options *options, struct tally *tally,
                   const struct suppression *inherited, unsigned checks, struct sarif_run run)
{
    static const char gaps[] = "some reports could not be kept, for lack of memory or of room in "
                               "the temporary folder";
    const char *sarif = expanded(tally->sarif), *new_rules = expanded(tally->new_rules);
    const char *page = expanded(tally->page), *any = sarif ? sarif : page ? page : new_rules;
    const journal_entries entries = read_journal(tally, options->suppressions);
    run.entries = sorted_faults(entries);
    run.folder = tally->folder;
    bool whole = !tally->journal_has_gaps || !any;
    if (!whole) {
        run.trouble = gaps;
        report_remark("%s, so %s is not complete", gaps, any);
    }
    if (!tally->journal_has_gaps)
        patterns_report_unmatched_rules(options->suppressions, inherited, checks);
    if (new_rules)
        whole &= write_rules(new_rules, run.entries);
    if (sarif && !sarif_write(sarif, &run)) {
        report_remark("cannot write %s: %s", sarif, strerror(errno));
        whole = false;
    }
    if (page && !page_write(page, &(struct page){run.subject, run.summary, run.trouble, entries})) {
        report_remark("cannot write %s: %s", page, strerror(errno));
        whole = false;
    }
    EACH_IN (entry, entries)
        schema_drop(*entry);
    return whole;
}
