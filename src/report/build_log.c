#include "report/build_log.h"

#include "base/text.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* A place as the log has it. */
struct mention {
    const char *before; /* the log's line, up to the colon before the number */
    unsigned long line;
};

static const char *line_at(const char *text, struct pool *pool)
{
    const char *line = pool_adopt(pool, strndup(text, strcspn(text, "\r\n")));
    return line ? line : "";
}

static bool names(struct mention mention, const char *file)
{
    const size_t length = strlen(mention.before), own = strlen(basename(file));
    const char *start = mention.before + length - own;
    return own && own <= length && !strcmp(start, basename(file)) &&
           (own == length || strchr("/ ", start[-1]));
}

/* With `by_count`, the mention's number counts the file's own lines, whatever #line says. */
static struct place find_line(const struct source_file *file, struct mention mention, bool by_count,
                              struct pool *pool)
{
    const char *name = file->name;
    unsigned long line = 1, count = 1;
    for (const char *at = text_after_mark(file->text); name && *at; count++) {
        if (by_count ? count == mention.line : line == mention.line && names(mention, name))
            return (struct place){name, (unsigned)line, line_at(at, pool)};
        char *other = NULL;
        line++;
        if (text_line_directive(at, &line, &other) && other)
            name = pool_adopt(pool, other);
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    return (struct place){0};
}

static struct place place_of(const struct preprocessed *unit, struct mention mention,
                             struct pool *pool)
{
    struct place place = {0};
    EACH_IN (file, unit->files)
        if (!place.file)
            place = find_line(file, mention, false, pool);
    /* A header that only the other device reads is not among the files. */
    const bool is_header =
        strlen(mention.before) > 2 && !strcmp(strchr(mention.before, 0) - 2, ".h");
    return place.file || is_header ? place : find_line(unit->files.at, mention, true, pool);
}

struct build_error build_log_read(const char *log, const struct preprocessed *unit,
                                  struct pool *pool)
{
    const char *start = strcasestr(log, "error");
    while (start && start > log && start[-1] != '\n')
        start--;
    const char *line = line_at(start ? start : log + strspn(log, "\r\n"), pool);
    struct build_error error = {.message = line};
    regex_t pattern;
    regmatch_t match[2];
    if (regcomp(&pattern, ":([0-9]+):[0-9]+( <[^>]*>)?: *((fatal )?error: *)?", REG_EXTENDED))
        return error;
    if (!regexec(&pattern, line, 2, match, 0)) {
        const struct mention mention = {pool_adopt(pool, strndup(line, (size_t)match[0].rm_so)),
                                        strtoul(line + match[1].rm_so, NULL, 10)};
        error.message = line + match[0].rm_eo;
        if (unit && mention.before)
            error.place = place_of(unit, mention, pool);
    }
    regfree(&pattern);
    return error;
}
