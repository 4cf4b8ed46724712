#include "sources/matches.h"

#include <string.h>
#include <utlist.h>

enum { SHORTEST = 20 };

struct match {
    const char *path;
    bool is_near;
    size_t start, size; /* in the program */
    const unsigned *lines;
    struct match *next;
};

struct file {
    struct matches *matches;
    const char *path;
    bool is_near;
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
    const struct file *file = data;
    struct matches *matches = file->matches;
    const char *start = matches->program.text, *end = start + matches->program.size;
    if (!is_telling(piece, &matches->program))
        return;
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), piece->text, piece->size));
         at += piece->size) {
        struct match *match = pool_new(&matches->pool, sizeof *match);
        unsigned *lines = pool_new(&matches->pool, piece->size * sizeof *lines);
        const char *path = pool_copy(&matches->pool, file->path);
        if (matches->pool.failed)
            return;
        memcpy(lines, piece->lines, piece->size * sizeof *lines);
        *match =
            (struct match){path, file->is_near, (size_t)(at - start), piece->size, lines, NULL};
        LL_PREPEND(matches->found, match);
    }
}

void matches_add_file(struct matches *matches, const char *path, const char *text, bool is_near)
{
    pieces_find(path, text, add_piece, &(struct file){matches, path, is_near});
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

/* The longest piece wins, and of equal ones that in the host's own code. */
static size_t rank_of(const struct match *match)
{
    return 2 * match->size + match->is_near;
}

const char *matches_locate(const struct matches *matches, unsigned *line, const char *words)
{
    const size_t anchor = matches->found ? anchor_of(&matches->program, *line, words) : 0;
    const struct match *match, *best = NULL;
    bool is_tied = false;
    LL_FOREACH (matches->found, match) {
        if (anchor - match->start >= match->size || (best && rank_of(match) < rank_of(best)))
            continue;
        if (best && rank_of(match) == rank_of(best)) {
            is_tied |= strcmp(match->path, best->path) != 0 ||
                       match->lines[anchor - match->start] != best->lines[anchor - best->start];
        } else {
            best = match;
            is_tied = false;
        }
    }
    if (!best || is_tied || matches->pool.failed)
        return NULL;
    *line = best->lines[anchor - best->start];
    return best->path;
}

void matches_free(struct matches *matches)
{
    piece_free(&matches->program);
    pool_free(&matches->pool);
}
