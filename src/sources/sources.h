/* OpenCL gives a program's text no file name, and most hosts write no #line. So when a program has
 * something to report, its text is looked for in the user's files. */
#ifndef CLASSERT_SOURCES_SOURCES_H
#define CLASSERT_SOURCES_SOURCES_H

#include "base/pool.h"
#include "sources/matches.h"
#include "stacks/stack.h"

/* Keeps a source that no file has, and returns the path to free, or NULL. */
typedef char *source_saver(const char *text);

/* These add folders to search: one, or those of each -I in a build's options. */
void sources_add_folder(const char *path);
void sources_add_includes(const char *build_options);

/* Keeps a copy of a program's text under a name such as "<program 3>", unless there is one. The
 * files of the stack that made the program are searched too. */
void sources_add(const char *name, const char *text, const struct stack *made, source_saver *save);

struct origin {
    const char *path; /* absolute; NULL if nothing is known */
    unsigned line;
    bool is_saved;                      /* no file was found, and `path` is our copy */
    const struct candidate *candidates; /* every file that has the line, named or not */
};

/* Where a line of a program came from. `quote` is the line's text, and `words` are as for
 * matches_locate. The paths belong to the pool. */
struct origin sources_locate(const char *name, unsigned line, const char *quote, const char *words,
                             struct pool *pool);

struct file_line {
    const char *file; /* as the user named the file */
    const char *path; /* if there is no file here, those that reports would find are searched */
    unsigned line;
};

/* The other way round: visits each span of a program's text that came from that line. */
void sources_find_line(const char *name, const char *text, struct file_line wanted,
                       span_visitor *visit, void *data);

#endif
