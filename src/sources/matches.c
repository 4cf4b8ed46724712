#include "sources/matches.h"

#include "base/text.h"
#include "sources/copies.h"

#include <string.h>
#include <utlist.h>

enum { SHORTEST = 20 };

struct match {
    struct searched_file file;
    size_t start, size; /* in the program */
    const unsigned *lines;
    struct match *next;
};

struct adding {
    struct matches *matches;
    struct searched_file file;
};

/* A statement or two could be in any file by chance. A function, or most of the program, is not. */
static bool is_telling(const struct piece *piece, const struct piece *program)
{
    if (piece->size < SHORTEST || piece->size > program->size)
        return false;
    const char *body = memmem(piece->text, piece->size, "){", 2);
    return 2 * piece->size > program->size ||
           (body && memchr(body, '}', (size_t)(piece->text + piece->size - body)));
}

static void add_piece(const struct piece *piece, void *data)
{
    const struct adding *adding = data;
    struct matches *matches = adding->matches;
    const char *start = matches->program.text, *end = start + matches->program.size;
    if (!is_telling(piece, &matches->program))
        return;
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), piece->text, piece->size));
         at += piece->size) {
        struct match *match = pool_new(&matches->pool, sizeof *match);
        unsigned *lines = pool_new(&matches->pool, piece->size * sizeof *lines);
        struct searched_file file = adding->file;
        file.path = pool_copy(&matches->pool, file.path);
        if (matches->pool.failed)
            return;
        memcpy(lines, piece->lines, piece->size * sizeof *lines);
        *match = (struct match){file, (size_t)(at - start), piece->size, lines, NULL};
        LL_PREPEND(matches->found, match);
    }
}

void matches_add_file(struct matches *matches, struct searched_file file, const char *text)
{
    pieces_find(file.path, text, add_piece, &(struct adding){matches, file});
}

/* The character of the program that stands for the line. It is past the end if there is none. */
static size_t anchor_of(const struct piece *program, unsigned line, const char *words)
{
    size_t first = 0, end;
    while (first < program->size && program->lines[first] != line)
        first++;
    for (end = first; end < program->size && program->lines[end] == line;)
        end++;
    struct piece wanted = piece_of(words ? words : "");
    const char *last = program->text + end, *found = NULL;
    if (wanted.size && first < end)
        found = memmem(program->text + first, end - first, wanted.text, wanted.size);
    if (found && !memmem(found + 1, (size_t)(last - found - 1), wanted.text, wanted.size))
        first = (size_t)(found - program->text);
    piece_free(&wanted);
    return first;
}

/* The least doubtful file wins, then the longest piece, and then the one in the host's own code. */
static int compare(const struct match *a, const struct match *b)
{
    if (a->file.doubt != b->file.doubt)
        return a->file.doubt < b->file.doubt ? 1 : -1;
    if (a->size != b->size)
        return a->size > b->size ? 1 : -1;
    return a->file.is_near - b->file.is_near;
}

struct candidates matches_locate(struct matches *matches, unsigned line, const char *words)
{
    const size_t anchor = matches->found ? anchor_of(&matches->program, line, words) : 0;
    const struct match *match, *best = NULL;
    struct candidates found = {0};
    LL_FOREACH (matches->found, match) {
        struct candidate *candidate = anchor - match->start < match->size
                                          ? pool_new(&matches->pool, sizeof *candidate)
                                          : NULL;
        if (!candidate)
            continue;
        *candidate =
            (struct candidate){match->file.path, match->lines[anchor - match->start], found.all};
        found.all = candidate;
        int order = best ? compare(match, best) : 1;
        if (order > 0) {
            best = match;
            found.certain = candidate;
        } else if (!order && found.certain &&
                   (strcmp(candidate->path, found.certain->path) != 0 ||
                    candidate->line != found.certain->line)) {
            found.certain = NULL;
        }
    }
    if (!best || best->file.doubt >= DOUBT_IN_CACHE || matches->pool.failed)
        found.certain = NULL;
    return found;
}

/* A file's strings overlap the file itself, and several files may have the same text. */
static bool is_seen(size_t *seen, size_t *count, size_t start)
{
    for (size_t i = 0; i < *count; i++)
        if (seen[i] == start)
            return true;
    seen[(*count)++] = start;
    return false;
}

void matches_find_line(const struct matches *matches, const char *file, unsigned line,
                       span_visitor *visit, void *data)
{
    const struct match *match;
    size_t count;
    LL_COUNT(matches->found, match, count);
    size_t seen[count + 1];
    count = 0;
    LL_FOREACH (matches->found, match) {
        if (!text_paths_agree(match->file.path, file) || line < match->lines[0] ||
            line > match->lines[match->size - 1])
            continue;
        size_t start = 0, end;
        while (match->lines[start] < line)
            start++;
        for (end = start; end < match->size && match->lines[end] == line;)
            end++;
        if (!is_seen(seen, &count, match->start + start))
            visit(match->start + start, match->start + end, data);
    }
}

void matches_free(struct matches *matches)
{
    piece_free(&matches->program);
    pool_free(&matches->pool);
}
