/* The pieces of a file that a host may have made a program from: the whole file, its strings, and
 * the arguments of a macro that turns them into a string.
 *
 * A piece has no white space, because hosts indent, strip and join their sources. */
#ifndef CLASSERT_SOURCES_PIECES_H
#define CLASSERT_SOURCES_PIECES_H

#include <stdbool.h>
#include <stddef.h>

struct piece {
    char *text;      /* not terminated */
    unsigned *lines; /* for each character, the line of the file that it is on */
    size_t size;
};

/* The piece lasts only for the call. */
typedef void piece_visitor(const struct piece *piece, void *data);

/* Whether a file with this name can hold a kernel's source. */
bool pieces_may_be_in(const char *name);

void pieces_find(const char *name, const char *text, piece_visitor *visit, void *data);

/* All of a text as one piece, to free. Its size is 0 for lack of memory. */
struct piece piece_of(const char *text);
void piece_free(struct piece *piece);

#endif
