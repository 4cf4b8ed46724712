/* Builds a test file for each stage of its options, or a capture's units, once each. */
#ifndef CLASSERT_TESTER_BUILDS_H
#define CLASSERT_TESTER_BUILDS_H

#include "tester/device.h"

struct build {
    bool tried;
    cl_program program;  /* NULL if it failed */
    const char *log;     /* why it did; NULL once that has been shown */
    const char *lacking; /* an extension that it needs and the device lacks, or NULL */
};

/* Drivers agree on no way to quote a path, so a folder with blanks is given by a descriptor. */
struct alias {
    const char *given, *real;
};

struct builder {
    /* The caller fills in these, and zeroes the rest. */
    struct script *script;
    const struct device *device;
    text_array flags; /* -I and -D, from the command line */
    bool live;

    const char *first_folder; /* the working folder, once we have left it */
    struct build *stages;
    ARRAY(struct alias) aliases;
};

struct build *builder_get(struct builder *builder, unsigned stage);

/* The next builder_get makes a new program, whose variables start afresh. */
void builder_forget(struct builder *builder, unsigned stage);

/* Writes a report or a build log to standard error, with folders under their real names. */
void builder_print(const struct builder *builder, const char *text);

#endif
