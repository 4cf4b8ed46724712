#include "tester/search.h"

#include "base/files.h"
#include "data/format.h"
#include "tester/comments.h"
#include "tester/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A file that cannot be read counts, so that the user hears of it. */
static bool may_have_tests(const char *path)
{
    size_t size;
    char *text = file_read(path, &size);
    struct pool pool = {0};
    bool may =
        !text || strlen(text) < size || comments_find(text, &pool).count || strstr(text, "test_");
    pool_free(&pool);
    free(text);
    return may;
}

static bool is_plain_file(const char *path)
{
    struct stat about;
    return !stat(path, &about) && S_ISREG(about.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

static const char *search_folder(const char *folder, text_array *files, struct pool *pool)
{
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    /* A capture's other files are its sources, whatever they may hold. */
    const char *capture = pooled_format(pool, "%s%s" CAPTURE_TEST, folder, slash);
    if (is_plain_file(capture) && file_contains(capture, "//@ source:")) {
        *PUSH(pool, *files) = capture;
        return NULL;
    }
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return pooled_format(pool, "cannot read %s: %s", folder, strerror(errno));
    const char *error = NULL;
    for (int i = 0; i < count; i++) {
        const char *path = pooled_format(pool, "%s%s%s", folder, slash, entries[i]->d_name);
        struct stat about;
        if (!error && !lstat(path, &about) && S_ISDIR(about.st_mode))
            error = search_folder(path, files, pool);
        else if (!fnmatch("*.cl", path, FNM_CASEFOLD) && is_plain_file(path) &&
                 may_have_tests(path))
            *PUSH(pool, *files) = path;
        free(entries[i]);
    }
    free(entries);
    return error;
}

const char *search_tests(const char *path, text_array *files, struct pool *pool)
{
    struct stat about;
    if (stat(path, &about))
        return pooled_format(pool, "cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(about.st_mode))
        return search_folder(path, files, pool);
    if (!S_ISREG(about.st_mode))
        return pooled_format(pool, "%s is neither a plain file nor a folder", path);
    *PUSH(pool, *files) = path;
    return NULL;
}
