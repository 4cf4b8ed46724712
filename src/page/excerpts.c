#include "page/excerpts.h"

#include "base/files.h"
#include "base/text.h"
#include "tester/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Generated sources have tables on one line. */
enum { LONGEST_LINE = 1000, LARGEST_FILE = 64 << 20 };

struct line {
    const char *text;
    bool is_kept;
};

struct excerpt {
    int number;
    ARRAY(struct line) lines; /* none if the file cannot be read */
};

static struct excerpt *read_file(struct excerpts *excerpts, const char *path)
{
    struct excerpt *file = must(pool_new(&excerpts->pool, sizeof *file));
    struct stat about;
    bool is_fit = !stat(path, &about) && S_ISREG(about.st_mode) && about.st_size <= LARGEST_FILE;
    char *text = is_fit ? file_read(path, NULL) : NULL;
    if (!text)
        return file;
    text = must(pool_adopt(&excerpts->pool, text));
    for (char *line = text + (text_after_mark(text) - text), *next; *line; line = next) {
        char *end = next = line + strcspn(line, "\r\n");
        next += *next == '\r';
        next += *next == '\n';
        *end = 0;
        PUSH(&excerpts->pool, file->lines)->text = line;
    }
    return file;
}

/* White space does not count, and a quote may be cut short. */
static bool starts_with_quote(const char *line, const char *quote)
{
    enum { ENOUGH = 60 };
    int matched = 0;
    for (; *quote && matched < ENOUGH; quote++) {
        if (isspace(*quote & 0xff))
            continue;
        while (isspace(*line & 0xff))
            line++;
        if (*line++ != *quote)
            return false;
        matched++;
    }
    return matched;
}

/* A #line may name any file, also one of which the host has built another version. */
static bool has_text_of(const struct excerpt *file, const struct journal_place *place)
{
    if (!place->listed_line || place->listed_line > file->lines.count)
        return false;
    if (!place->source || place->is_found)
        return true;
    char *line = must(text_as_utf8(file->lines.at[place->listed_line - 1].text));
    bool fits = starts_with_quote(line, place->source);
    free(line);
    return fits;
}

int excerpts_add(struct excerpts *excerpts, const struct journal_place *place, unsigned reach)
{
    if (!place->listed_path)
        return -1;
    int count = (int)HASH_COUNT(excerpts->files);
    struct set *member = must(set_add(&excerpts->files, place->listed_path));
    struct excerpt *file = member->pointer;
    if (!file) {
        file = member->pointer = read_file(excerpts, place->listed_path);
        file->number = count;
    }
    if (!has_text_of(file, place))
        return -1;
    const size_t middle = place->listed_line - 1;
    for (size_t i = middle > reach ? middle - reach : 0;
         i <= middle + reach && i < file->lines.count; i++)
        file->lines.at[i].is_kept = true;
    return file->number;
}

static json_t *line_as_json(const char *text)
{
    size_t length = strnlen(text, LONGEST_LINE);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    char *shown = must(text_format("%.*s%s", (int)length, text, text[length] ? " ..." : ""));
    json_t *json = must(text_as_json(shown));
    free(shown);
    return json;
}

json_t *excerpts_finish(struct excerpts *excerpts)
{
    json_t *files = must(json_array());
    for (const struct set *member = excerpts->files; member; member = member->hh.next) {
        const struct excerpt *file = member->pointer;
        json_t *lines = must(json_object());
        EACH_IN (line, file->lines)
            if (line->is_kept)
                json_object_set_new(
                    lines, pooled_format(&excerpts->pool, "%td", line - file->lines.at + 1),
                    line_as_json(line->text));
        json_array_append_new(files, lines);
    }
    set_free(&excerpts->files);
    pool_free(&excerpts->pool);
    return files;
}
