#include "runtime/capture/sources.h"

#include "base/files.h"
#include "base/text.h"
#include "data/format.h"
#include "runtime/capture/origins.h"
#include "runtime/driver.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utlist.h>

#define OWN_HEADER "assert.cl"

struct saved {
    struct source_file file;
    const char *name; /* in the capture */
    struct saved *next;
};

struct saving {
    struct folder *folder;
    const struct preprocessed *unit;
    const struct request *request;
    struct origins origins;
    regex_t pattern;
    struct saved *files; /* it grows while it is written */
};

/* The name is taken at once, by an empty file. */
static const char *free_name(struct folder *folder, const char *wanted)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%.200s", wanted);
    for (int number = 2;; number++) {
        folder_plain_name(name);
        if (*name && !folder_has(folder, name) && strcmp(name, OWN_HEADER) != 0)
            break;
        snprintf(name, sizeof name, "%d-%.200s", number, wanted);
    }
    folder_end(folder, folder_start(folder, name));
    return folder_format(folder, "%s", name);
}

/* A file that was reached by two paths must stay one, for the sake of #pragma once. */
static const char *add_file(struct saving *saving, struct source_file file, const char *wanted)
{
    struct saved *saved;
    LL_FOREACH (saving->files, saved)
        if (!strcmp(basename(saved->file.name), basename(file.name)) &&
            !strcmp(saved->file.text, file.text))
            return saved->name;
    if (!(saved = pool_new(&saving->folder->pool, sizeof *saved)))
        return "";
    *saved = (struct saved){file, free_name(saving->folder, wanted), NULL};
    LL_APPEND(saving->files, saved);
    return saved->name;
}

/* What the build read at a path. Only for `on_disk`, a file that it did not read counts too:
 * another device may take other branches. */
static struct source_file file_at(struct saving *saving, const char *path, bool on_disk)
{
    struct source_file found = {0};
    EACH_IN (file, saving->unit->files)
        if (file->on_disk == on_disk && *file->name && !strcmp(file->name, path))
            found = *file;
    struct stat about;
    char *text = !found.text && on_disk && !stat(path, &about) && S_ISREG(about.st_mode)
                     ? file_read(path, NULL)
                     : NULL;
    return text ? (struct source_file){path, pool_adopt(&saving->folder->pool, text), true} : found;
}

static struct source_file file_in(struct saving *saving, const char *folder, size_t length,
                                  const char *name, bool on_disk)
{
    bool needs_slash = length && folder[length - 1] != '/';
    return file_at(saving,
                   folder_format(saving->folder, "%.*s%s%s", (int)length, folder,
                                 needs_slash ? "/" : "", name),
                   on_disk);
}

/* Searches as the instrumenter did. */
static struct source_file find_header(struct saving *saving, const struct source_file *from,
                                      const char *name, bool quoted)
{
    if (*name == '/')
        return file_at(saving, name, true);
    struct source_file found = {0};
    size_t beside = (size_t)(basename(from->name) - from->name);
    if (quoted && beside)
        found = file_in(saving, from->name, beside, name, from->on_disk);
    if (!found.text)
        found = file_at(saving, name, false);
    EACH_IN (option, saving->request->preprocessor)
        if (!found.text && !strcmp(option->flag, "-I"))
            found = file_in(saving, option->value, strlen(option->value), name, true);
    return found.text ? found : file_in(saving, ".", 1, name, true);
}

static void put_include(struct saving *saving, FILE *out, const struct source_file *from,
                        const char *name, bool quoted)
{
    struct source_file header =
        name ? find_header(saving, from, name, quoted) : (struct source_file){0};
    if (header.text ? strstr(header.text, "#define CLASSERT_ASSERT_CL") != NULL
                    : name && !strcmp(name, OWN_HEADER))
        fputs("#include \"" OWN_HEADER "\"", out);
    else if (header.text)
        fprintf(out, "#include \"%s\"", add_file(saving, header, basename(header.name)));
    else
        fputs("#error the capture lacks this header", out);
}

/* Where the preprocessor was when it read a line, as #line has it. */
struct position {
    const char *file;
    unsigned long line;
};

/* Replaces a directive's name and operand. Returns the rest of the line. */
static const char *rewrite(struct saving *saving, FILE *out, const struct source_file *from,
                           struct position position, const char *operand)
{
    operand += strspn(operand, " \t");
    const char *end = *operand == '"'   ? strchr(operand + 1, '"')
                      : *operand == '<' ? strchr(operand, '>')
                                        : NULL;
    if (end) {
        put_include(saving, out, from,
                    folder_format(saving->folder, "%.*s", (int)(end - operand - 1), operand + 1),
                    *operand == '"');
        return end + 1;
    }
    /* A macro gives the name. */
    const char *name = NULL;
    EACH_IN (include, saving->unit->includes)
        if (include->line == position.line && !strcmp(include->file, position.file))
            name = include->name;
    put_include(saving, out, from, name, true);
    end = operand;
    while (*end && !strchr("\r\n", *end) && strncmp(end, "/*", 2) != 0 &&
           strncmp(end, "*/", 2) != 0)
        end++;
    return end;
}

/* A replay refuses whatever looks like another #include, even in a comment. So that gets a capital.
 */
static void put_line(struct saving *saving, FILE *out, const struct source_file *from,
                     struct position position, char *line)
{
    regmatch_t match[INCLUDE_PATTERN_WORD + 1];
    const char *rest = line, *first = line + strspn(line, " \t");
    while (!regexec(&saving->pattern, rest, INCLUDE_PATTERN_WORD + 1, match, 0)) {
        const char *word = rest + match[INCLUDE_PATTERN_WORD].rm_so;
        if (rest + match[0].rm_so == first && *first == '#' && *word == 'i') {
            rest = rewrite(saving, out, from, position, rest + match[0].rm_eo);
        } else {
            word += strspn(word, "_");
            fprintf(out, "%.*s%c", (int)(word - rest), rest, toupper((unsigned char)*word));
            rest = word + 1;
        }
    }
    fputs(rest, out);
}

static void put_text(struct saving *saving, FILE *out, const struct source_file *file)
{
    struct position position = {file->name, 1};
    for (const char *at = text_after_mark(file->text); *at && !saving->folder->error;) {
        size_t length = strcspn(at, "\n");
        length += at[length] == '\n';
        char *line = strndup(at, length), *name;
        if (!line) {
            folder_fail(saving->folder, NO_MEMORY);
            return;
        }
        if (!*position.file)
            origins_see_line(&saving->origins, out, line, (unsigned)position.line);
        put_line(saving, out, file, position, line);
        position.line++;
        if (text_line_directive(line, &position.line, &name)) {
            position.file = name ? folder_format(saving->folder, "%s", name) : position.file;
            saving->origins.file = NULL;
            free(name);
        }
        free(line);
        at += length;
    }
}

static void write_file(struct saving *saving, const struct saved *saved, const char *program)
{
    FILE *out = folder_start(saving->folder, saved->name);
    if (!out)
        return;
    EACH_IN (option, saving->request->preprocessor)
        if (saved == saving->files && !strcmp(option->flag, "-include")) {
            put_include(saving, out, &saved->file, option->value, true);
            fputc('\n', out);
        }
    text_put_line_directive(out, 1, *saved->file.name ? saved->file.name : program);
    put_text(saving, out, &saved->file);
    folder_end(saving->folder, out);
}

const char *sources_save(struct folder *folder, const struct instrumented *unit,
                         const struct request *request, const struct location *failure)
{
    struct saving saving = {.folder = folder,
                            .unit = unit->recipe.unit,
                            .request = request,
                            .origins = {unit->name, failure, unit->name, 1}};
    if (!include_pattern_compile(&saving.pattern)) {
        folder_fail(folder, NO_MEMORY);
        return "";
    }
    const char *name = add_file(&saving, saving.unit->files.at[0], "program.cl");
    const struct saved *saved;
    LL_FOREACH (saving.files, saved)
        write_file(&saving, saved, unit->name);
    if (saving.origins.strings.pool.failed)
        folder_fail(folder, NO_MEMORY);
    fault_free(&saving.origins.strings);
    regfree(&saving.pattern);
    return name;
}
