/* Finds the user's own copy of the project that a capture was made in, for --live.
 *
 * A capture has the paths of its author's files. Some folder among those paths stands for the
 * working folder or for one above it: the pair under which most of the files exist. */
#ifndef CLASSERT_TESTER_CHECKOUT_H
#define CLASSERT_TESTER_CHECKOUT_H

#include "tester/script.h"

struct checkout {
    struct script *script;
    const char *theirs, *ours; /* both NULL if no file was found, so that the author's are used */
    const char *folder;        /* that stands for the host's working folder */
    bool lacks_folder;         /* the checkout has no such folder, so `folder` is `ours` */
};

/* `start` is the folder in which the user ran the command. */
struct checkout checkout_find(struct script *script, const char *start);

/* The text, with each path into the author's project turned into one into the user's. */
const char *checkout_text(const struct checkout *checkout, const char *text);

/* The same for one path, which may be relative. The result holds from the checkout's `folder`. */
const char *checkout_path(const struct checkout *checkout, const char *path);

#endif
