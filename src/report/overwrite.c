#include "report/overwrite.h"

#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A log of PRINT lines may be gigabytes long, and its start says enough. */
enum { JUDGED_BYTES = 1 << 16 };

/* A run that crashed has no summary, so one of these lines has to do as a signature. */
static const char *const telling_lines[] = {
    "{\"kind\":\"*\",\"file\":\"*\",\"line\":*,\"function\":\"*\",\"kernel\":\"*",
    "classert: *",
    "  in kernel *",
    "*: launch [0-9]*, work-item (*",
    "*: note: called here*",
    "*: note: launched here*",
    "*: missing wait*",
    NULL};

/* The rest of a report: a heading, a line of source, or a detail. */
static const char *const other_lines[] = {"*: *", "*[0-9] | *", "  *", NULL};

static bool is_one_of(const char *const *patterns, const char *line)
{
    while (*patterns && fnmatch(*patterns, line, 0) != 0)
        patterns++;
    return *patterns;
}

static bool holds_reports(FILE *file)
{
    char *text = malloc(JUDGED_BYTES + 1);
    size_t size = text ? fread(text, 1, JUDGED_BYTES, file) : 0;
    bool fits = size && !memchr(text, 0, size), is_signed = false;
    if (fits) {
        char *last_end = size == JUDGED_BYTES ? memrchr(text, '\n', size) : NULL;
        *(last_end ? last_end : text + size) = 0;
    }
    for (char *rest = fits ? text + (text_after_mark(text) - text) : NULL; fits && rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        bool tells = is_one_of(telling_lines, line);
        is_signed |= tells;
        fits = tells || !line[strspn(line, "\r")] || is_one_of(other_lines, line);
    }
    free(text);
    return fits && is_signed;
}

/* A file into which other tools' runs have been merged is no longer ours. */
static bool holds_sarif(FILE *file)
{
    const char *tool = "";
    char start[4] = "";
    if (fseek(file, 0, SEEK_SET) || !fread(start, sizeof start - 1, 1, file) ||
        fseek(file, text_after_mark(start) - start, SEEK_SET))
        return false;
    json_t *log = json_loadf(file, 0, NULL);
    json_unpack(log, "{s[{s{s{ss}}}]}", "runs", "tool", "driver", "name", &tool);
    bool is_ours =
        json_array_size(json_object_get(log, "runs")) == 1 && !strcmp(tool, PACKAGE_NAME);
    json_decref(log);
    return is_ours;
}

/* A formatter may have changed the case, the spaces and the ends of tags. */
static bool holds_page(FILE *file)
{
    char start[512] = "";
    return !fseek(file, 0, SEEK_SET) && fread(start, 1, sizeof start - 1, file) &&
           !fnmatch("<!doctype html>*<meta name=\"generator\" content=\"" PACKAGE_NAME "\"*",
                    text_after_mark(start), FNM_CASEFOLD);
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat about;
    return !fstat(descriptor, &about) && about.st_dev == file->st_dev &&
           about.st_ino == file->st_ino;
}

bool overwrite_is_stream(const char *path)
{
    struct stat about;
    return !stat(path, &about) && (!S_ISREG(about.st_mode) || is_open_as(STDOUT_FILENO, &about) ||
                                   is_open_as(STDERR_FILENO, &about));
}

bool overwrite_is_harmless(const char *path)
{
    struct stat about;
    if (stat(path, &about) || !about.st_size || overwrite_is_stream(path))
        return true;
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    /* Another process of the same run may have emptied it meanwhile. */
    bool is_ours = holds_reports(file) || (feof(file) && !ftell(file)) || holds_page(file) ||
                   holds_sarif(file);
    fclose(file);
    return is_ours;
}
