/* The pieces of files that are found in one program, and what they say about its lines. */
#ifndef CLASSERT_SOURCES_MATCHES_H
#define CLASSERT_SOURCES_MATCHES_H

#include "base/pool.h"
#include "sources/pieces.h"

/* Set `program` with piece_of, and zero the rest. */
struct matches {
    struct piece program;
    struct match *found;
    struct pool pool;
};

struct searched_file {
    const char *path;
    unsigned doubt; /* as in copies.h */
    bool is_near;   /* the host's own code in this file made the program */
};

void matches_add_file(struct matches *matches, struct searched_file file, const char *text);

/* A line of a file that has the text of a program's line. */
struct candidate {
    const char *path;
    unsigned line;
    const struct candidate *next;
};

struct candidates {
    const struct candidate *all;
    /* The candidate that the line came from, or NULL if that is not sure. */
    const struct candidate *certain;
};

/* The result lasts as long as the matches. One line of a program may be many lines of a C file;
 * `words` that are on it, if not NULL, then tell which. */
struct candidates matches_locate(struct matches *matches, unsigned line, const char *words);

/* Visits each place where the program has a line of a file whose path agrees with `file`. The
 * offsets are in the program's piece. They are equal if the line is blank. */
typedef void span_visitor(size_t start, size_t end, void *data);
void matches_find_line(const struct matches *matches, const char *file, unsigned line,
                       span_visitor *visit, void *data);

void matches_free(struct matches *matches);

#endif
