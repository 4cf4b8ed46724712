#include "settings/suppressions.h"

#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "sites/kinds.h"
#include "sites/table.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool matches_a_kind(const char *glob)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (!fnmatch(glob, kinds[kind].name, 0))
            return true;
    return false;
}

/* Returns what is wrong with the word, or NULL. */
static const char *add_field(json_t *rule, char *word)
{
    char *glob = strchr(word, '=');
    if (!glob || !glob[1])
        return "is not FIELD=GLOB";
    *glob++ = 0;
    if (fnmatch("@(kind|file|line|function|kernel)", word, FNM_EXTMATCH))
        return "is none of kind, file, line, function and kernel";
    if (json_object_get(rule, word))
        return "is given twice";
    if (!strcmp(word, "kind") && !matches_a_kind(glob))
        return "names no kind that exists";
    if (!strcmp(word, "line") && glob[strspn(glob, "0123456789*?[]!-")])
        return "is neither a number nor a glob of digits";
    json_object_set_new(rule, word, text_json(glob));
    return NULL;
}

static char *parse_line(json_t *rules, char *line, const char *path, size_t number)
{
    for (char *mark = line; (mark = strchr(mark, '#')); mark++)
        if (mark == line || mark[-1] == ' ' || mark[-1] == '\t')
            *mark = 0;
    char **words = words_split(line), *error = NULL;
    if (!words)
        return text_format("%s:%zu: a quote is not closed", path, number);
    json_t *rule = json_object();
    for (char **word = words; *word && !error; word++) {
        const char *problem = add_field(rule, *word);
        if (problem)
            error = text_format("%s:%zu: \"%s\" %s", path, number, *word, problem);
    }
    if (!error && json_object_size(rule))
        json_array_append(rules, rule);
    json_decref(rule);
    free(words);
    return error;
}

char *suppressions_parse(json_t *rules, const char *path, char *text, size_t size)
{
    if (strlen(text) != size)
        return text_format("%s:1: this is not UTF-8 text", path);
    char *rest = text + (text_after_mark(text) - text), *error = NULL;
    for (size_t number = 1; *rest && !error; number++) {
        char *line = rest, *end = line + strcspn(line, "\r\n");
        rest = end + (*end == '\r');
        rest += *rest == '\n';
        *end = 0;
        error = parse_line(rules, line, path, number);
    }
    return error;
}

char *suppressions_load(json_t *rules, const char *path)
{
    struct stat about;
    if (!stat(path, &about) && S_ISFIFO(about.st_mode))
        return text_format("the suppressions in %s cannot be a pipe: every process reads them",
                           path);
    size_t size;
    char *text = file_read(path, &size);
    if (!text)
        return text_format("cannot read the suppressions in %s: %s", path, strerror(errno));
    char *error = suppressions_parse(rules, path, text, size);
    free(text);
    return error;
}

static bool field_matches(const char *field, const char *glob, const json_t *record)
{
    char line[24];
    snprintf(line, sizeof line, "%lld", table_number(record, "line"));
    const char *value = strcmp(field, "line") ? table_text(record, field) : line;
    /* A file matches by its whole path, or by any tail of it. Its name may hold backslashes. */
    while (fnmatch(glob, value, FNM_NOESCAPE) != 0) {
        value = strchr(value, '/');
        if (!value++)
            return false;
    }
    return true;
}

bool suppressions_match(const json_t *rules, const json_t *record)
{
    size_t i;
    json_t *rule, *glob;
    const char *field;
    json_array_foreach (rules, i, rule) {
        bool all = true;
        json_object_foreach (rule, field, glob)
            all &= field_matches(field, json_string_value(glob), record);
        if (all)
            return true;
    }
    return false;
}
