/* A bounded walk over the files that may hold a program's source. */
#ifndef CLASSERT_SOURCES_FOLDERS_H
#define CLASSERT_SOURCES_FOLDERS_H

#include "base/set.h"

#include <stdbool.h>

/* The walk takes folders in this many rounds, by their doubt as copies.h has it. */
enum { DOUBTS = 4 };

typedef void file_visitor(const char *path, const char *text, unsigned doubt, void *data);

/* One search. Set `visit` and `data`, and zero the rest. No file is visited twice. */
struct walk {
    file_visitor *visit;
    void *data;

    struct set *seen; /* files and folders, by device and inode */
    struct queued *queues[DOUBTS];
    size_t entries, bytes;
};

void walk_file(struct walk *walk, const char *path, unsigned doubt);
void walk_add_folder(struct walk *walk, const char *path);

/* Visits the files in and below the folders, and ends the walk. Those of builds and caches come
 * last, and otherwise the least deep first. */
void walk_finish(struct walk *walk);

#endif
