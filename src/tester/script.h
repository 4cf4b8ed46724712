/* What a file's //@ comments say. Launches and expectations stay text here, since only a kernel's
 * signature gives them a meaning. */
#ifndef CLASSERT_TESTER_SCRIPT_H
#define CLASSERT_TESTER_SCRIPT_H

#include "sites/protocol.h"
#include "tester/comments.h"

struct step {
    bool is_launch; /* or else an expectation */
    struct comment says;
};

struct test {
    const char *name;
    unsigned line;
    ARRAY(struct step) steps;
};

/* A line that holds a list of words: build options, or a unit and its options. */
struct word_line {
    text_array words;
    unsigned line;
};
typedef ARRAY(struct word_line) word_lines;

/* Something that the device must have, or for an exception, must not have in its name. */
struct need {
    const char *word;
    bool is_exception;
    unsigned line;
    unsigned test; /* the line of the one test that it is for, or 0 for the rest of the file */
};

struct script {
    const char *path;   /* as the user gave it */
    const char *folder; /* absolute, with no links in it */
    const char *text;
    ARRAY(struct test) tests;
    word_lines options;
    ARRAY(struct need) needs;
    comment_array marks; /* each `here:`, without that word */
    text_array settings; /* options of `classert run` */

    /* Only a capture has these. */
    word_lines sources, live_sources;
    const char *host_folder;

    text_array mistakes; /* each a whole message; with any, the rest is not to be used */
    struct pool pool;
};

void script_read(struct script *script, const char *path);
void script_free(struct script *script);

/* How many `options:` lines stand before a line. Tests at one stage share a build. */
unsigned script_stage(const struct script *script, unsigned line);

#endif
