#include "sources/folders.h"

#include "base/files.h"
#include "base/text.h"
#include "sources/copies.h"
#include "sources/pieces.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <utlist.h>

/* The working folder may be a home folder on a slow server, and a run may have many programs. */
enum {
    MOST_ENTRIES = 50000,
    MOST_BYTES = 64 << 20,
    LARGEST_FILE = 4 << 20,
    MILLISECONDS_EACH = 3000,
    MILLISECONDS_IN_ALL = 15000,
};

struct queued {
    char *path;
    dev_t device;
    unsigned doubt;
    struct queued *prev, *next;
};

static long long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static bool is_new(struct walk *walk, const struct stat *about)
{
    char key[48];
    snprintf(key, sizeof key, "%llx %llx", (unsigned long long)about->st_dev,
             (unsigned long long)about->st_ino);
    return !set_find(walk->seen, key) && set_add(&walk->seen, key);
}

void walk_file(struct walk *walk, const char *path, unsigned doubt)
{
    struct stat about;
    if (!pieces_may_be_in(path) || stat(path, &about) || !S_ISREG(about.st_mode) ||
        about.st_size > LARGEST_FILE || !is_new(walk, &about))
        return;
    walk->bytes += (size_t)about.st_size;
    char *text = file_read(path, NULL);
    if (text)
        walk->visit(path, text, doubt, walk->data);
    free(text);
}

/* `parent` is NULL for a folder that the walk starts from. */
static void enqueue(struct walk *walk, const struct queued *parent, const char *path,
                    const struct stat *about)
{
    struct queued *folder =
        S_ISDIR(about->st_mode) && is_new(walk, about) ? calloc(1, sizeof *folder) : NULL;
    if (!folder)
        return;
    folder->path = canonicalize_file_name(path);
    folder->device = about->st_dev;
    if (folder->path)
        folder->doubt = parent ? parent->doubt + copies_doubt_in(folder->path)
                               : copies_doubt_on_way_to(folder->path);
    struct queued **queue = &walk->queues[folder->doubt < DOUBTS ? folder->doubt : DOUBTS - 1];
    DL_APPEND(*queue, folder);
}

void walk_add_folder(struct walk *walk, const char *path)
{
    struct stat about;
    if (!stat(path, &about))
        enqueue(walk, NULL, path, &about);
}

/* Below a folder, the walk leaves out hidden ones, installed packages and other file systems. */
static void visit_entry(struct walk *walk, const struct queued *folder, const struct dirent *entry)
{
    bool is_source = pieces_may_be_in(entry->d_name);
    if ((entry->d_type == DT_REG && !is_source) ||
        !fnmatch("@(.*|site-packages|dist-packages|node_modules)", entry->d_name, FNM_EXTMATCH))
        return;
    struct stat about;
    char *path = text_format("%s/%s", folder->path[1] ? folder->path : "", entry->d_name);
    if (path && is_source)
        walk_file(walk, path, folder->doubt);
    if (path && entry->d_type != DT_REG && !stat(path, &about) && about.st_dev == folder->device)
        enqueue(walk, folder, path, &about);
    free(path);
}

static bool may_go_on(const struct walk *walk, long long deadline)
{
    return walk->entries < MOST_ENTRIES && walk->bytes < MOST_BYTES && milliseconds() < deadline;
}

static struct queued *take_next(struct walk *walk)
{
    for (struct queued **queue = walk->queues; queue < walk->queues + DOUBTS; queue++) {
        struct queued *first = *queue;
        if (first) {
            DL_DELETE(*queue, first);
            return first;
        }
    }
    return NULL;
}

void walk_finish(struct walk *walk)
{
    static long long left = MILLISECONDS_IN_ALL;
    long long start = milliseconds();
    long long deadline = start + (left < MILLISECONDS_EACH ? left : MILLISECONDS_EACH);
    for (struct queued *folder; (folder = take_next(walk)); free(folder)) {
        DIR *listing = folder->path && may_go_on(walk, deadline) ? opendir(folder->path) : NULL;
        for (struct dirent *entry;
             listing && may_go_on(walk, deadline) && (entry = readdir(listing)); walk->entries++)
            visit_entry(walk, folder, entry);
        if (listing)
            closedir(listing);
        free(folder->path);
    }
    left -= milliseconds() - start;
    set_free(&walk->seen);
}
