/* A bounded walk over the files that may hold a program's source. */
#ifndef CLASSERT_SOURCES_FOLDERS_H
#define CLASSERT_SOURCES_FOLDERS_H

#include "base/set.h"

#include <stdbool.h>

typedef void file_visitor(const char *path, const char *text, void *data);

/* One search. Set `visit` and `data`, and zero the rest. No file is visited twice. */
struct walk {
    file_visitor *visit;
    void *data;

    struct set *seen; /* files and folders, by device and inode */
    struct queued *queue;
    size_t entries, bytes;
};

void walk_file(struct walk *walk, const char *path);
void walk_add_folder(struct walk *walk, const char *path);

/* Visits the files in and below the folders, the least deep first, and ends the walk. */
void walk_finish(struct walk *walk);

#endif
