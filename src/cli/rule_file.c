#include "cli/rule_file.h"

#include "base/files.h"
#include "base/text.h"
#include "tester/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Adds the rule to the list, and returns whether it was not there yet. */
static bool is_new(struct suppression **rules, const char *rule, struct pool *pool)
{
    const struct suppression *before = *rules;
    free(suppressions_parse(rules, "", pooled_format(pool, "%s", rule), strlen(rule)));
    for (; before && before != *rules; before = before->next)
        if (suppression_equals(before, *rules))
            return false;
    return true;
}

/* The comment says where the fault was when its rule was made. */
static void put_rule(FILE *out, const struct journal_entry *entry, const char *line_end,
                     struct pool *pool)
{
    fputs("# ", out);
    if (entry->at.name) {
        text_put(out, entry->at.name);
        fputs(entry->at.line ? pooled_format(pool, ":%u: ", entry->at.line) : ": ", out);
    }
    text_put(out, pooled_part(pool, entry->title, strcspn(entry->title, "\n")));
    fprintf(out, "%s%s%s", line_end, entry->rule, line_end);
}

static const char *addition(const char *old, struct suppression **rules, journal_entries entries,
                            size_t *added, struct pool *pool)
{
    const char *line_end = strstr(old, "\r\n") ? "\r\n" : "\n";
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    EACH_IN (entry, entries) {
        if (!(*entry)->rule || !is_new(rules, (*entry)->rule, pool))
            continue;
        if (!(*added)++ && *old && old[strlen(old) - 1] != '\n')
            fputs(line_end, out);
        put_rule(out, *entry, line_end, pool);
    }
    return must(pool_adopt(pool, text_close(out, &text, true)));
}

/* A header that has only #define lines, or a script's first line, would pass for comments. */
static bool is_code(const char *text)
{
    static const char *const starts[] = {"#!", "#define ", "#include ", "#if", "#pragma "};
    for (const char *line = text_after_mark(text); *line; line += strspn(line, "\r\n")) {
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (!strncmp(line, starts[i], strlen(starts[i])))
                return true;
        line += strcspn(line, "\r\n");
    }
    return false;
}

static const char *cannot(const char *deed, const char *path, struct pool *pool)
{
    return pooled_format(pool, "cannot %s %s: %s", deed, path, strerror(errno));
}

/* `descriptor` is the file's, and `is_regular` says whether there is anything to read. */
static const char *extend(int descriptor, bool is_regular, const char *path,
                          journal_entries entries, size_t *added, struct pool *pool)
{
    size_t size = 0;
    const char *old = is_regular ? pool_adopt(pool, file_read(path, &size)) : "";
    if (!old)
        return cannot("read", path, pool);
    struct suppression *rules = NULL;
    char *mistake = suppressions_parse(&rules, path, pooled_part(pool, old, strlen(old)), size);
    if (!mistake && !rules && is_code(old))
        return pooled_format(pool, "%s holds code, and no rules", path);
    const char *text = mistake ? "" : addition(old, &rules, entries, added, pool);
    suppressions_free(rules);
    if (mistake)
        return must(pool_adopt(pool, mistake));
    if (file_write(descriptor, text, strlen(text)))
        return NULL;
    const char *error = cannot("write", path, pool);
    /* Half of a rule would match more than the whole. */
    if (is_regular && ftruncate(descriptor, (off_t)size))
        return pooled_format(pool, "%s; its last rule may be cut short", error);
    return error;
}

const char *rule_file_extend(const char *path, journal_entries entries, size_t *added,
                             struct pool *pool)
{
    struct stat about;
    bool is_regular = stat(path, &about) || S_ISREG(about.st_mode);
    *added = 0;
    if (!is_regular && !entries.count)
        return NULL;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return cannot("write", path, pool);
    /* Tests that run side by side may each have a launcher. */
    flock(descriptor, LOCK_EX);
    const char *error = extend(descriptor, is_regular, path, entries, added, pool);
    close(descriptor);
    return error;
}
