/* Writes a captured launch as a kernel test, with its sources and its data. */
#ifndef CLASSERT_RUNTIME_CAPTURE_TEST_FILE_H
#define CLASSERT_RUNTIME_CAPTURE_TEST_FILE_H

#include "runtime/capture/folder.h"
#include "runtime/capture/second_opinion.h"
#include "runtime/capture/snapshot.h"

/* A reason to save a launch. */
struct occasion {
    const char *name;   /* of the folder */
    const char *title;  /* of the test */
    const char *report; /* the fault's first line; with NULL, the launch's results are expected */
    const char *option; /* that a replay needs for the fault to come, or NULL */
    struct location failure; /* only its files and lines */
    struct second_opinion opinion;
    struct occasion *next;
};

void test_file_write(struct folder *folder, struct snapshot *snapshot, const struct launch *launch,
                     const struct occasion *occasion);

#endif
