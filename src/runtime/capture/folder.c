#include "runtime/capture/folder.h"

#include "base/files.h"
#include "base/text.h"
#include "runtime/driver.h"
#include "runtime/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARTIAL ".partial-"

void folder_fail(struct folder *folder, const char *error)
{
    folder->error = folder->error ? folder->error : error;
}

const char *folder_format(struct folder *folder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = pool_adopt(&folder->pool, text_vformat(format, arguments));
    va_end(arguments);
    if (!text)
        folder_fail(folder, NO_MEMORY);
    return text ? text : "";
}

static void fail_to_write(struct folder *folder)
{
    folder_fail(folder,
                folder_format(folder, "cannot write in %s: %s", folder->parent, strerror(errno)));
}

static int remove_one(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

/* Returns a descriptor that holds the lock, or -1. */
static int lock_folder(const char *path, int how)
{
    const int descriptor = file_lift(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (descriptor < 0 || !flock(descriptor, how))
        return descriptor;
    close(descriptor);
    return -1;
}

void folder_remove_partial(const char *parent)
{
    const int lock = lock_folder(parent, LOCK_EX | LOCK_NB);
    DIR *listing = lock < 0 ? NULL : fdopendir(lock);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *path = fnmatch(PARTIAL "??????", entry->d_name, 0)
                         ? NULL
                         : text_format("%s/%s", parent, entry->d_name);
        if (path)
            nftw(path, remove_one, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
        free(path);
    }
    if (listing)
        closedir(listing);
    else if (lock >= 0)
        close(lock);
}

bool folder_open(struct folder *folder, const char *parent)
{
    folder->parent = parent;
    char *path = pool_adopt(&folder->pool, text_format("%s/" PARTIAL "XXXXXX", parent));
    if (path)
        file_make_parents(path);
    folder->lock = lock_folder(parent, LOCK_SH);
    struct stat outer;
    if (!path || !(folder->path = mkdtemp(path)))
        fail_to_write(folder);
    else if (!stat(parent, &outer))
        chmod(path, outer.st_mode & ACCESSPERMS);
    return !folder->error;
}

bool folder_close(struct folder *folder, const char *name)
{
    const char *final = folder_format(folder, "%s/%s", folder->parent, name);
    if (folder->pool.failed)
        folder_fail(folder, NO_MEMORY);
    const bool is_saved = !folder->error && !rename(folder->path, final);
    if (!is_saved && errno != ENOTEMPTY && errno != EEXIST)
        fail_to_write(folder);
    if (!is_saved && folder->path)
        nftw(folder->path, remove_one, 4, FTW_DEPTH | FTW_PHYS);
    if (!is_saved)
        tally->captured_bytes -= folder->counted;
    if (folder->lock >= 0)
        close(folder->lock);
    return is_saved;
}

bool folder_has(struct folder *folder, const char *name)
{
    return !folder->error && !access(folder_format(folder, "%s/%s", folder->path, name), F_OK);
}

FILE *folder_start(struct folder *folder, const char *name)
{
    const char *path = folder_format(folder, "%s/%s", folder->path, name);
    if (folder->error)
        return NULL;
    if (strchr(name, '/'))
        file_make_parents(path);
    int descriptor = file_lift(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        fail_to_write(folder);
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

void folder_end(struct folder *folder, FILE *file)
{
    if (file && (ferror(file) | fclose(file)))
        fail_to_write(folder);
}

void folder_put_data(struct folder *folder, const char *name, struct element element,
                     struct bytes bytes)
{
    folder->counted += bytes.size;
    if (atomic_fetch_add(&tally->captured_bytes, bytes.size) + bytes.size > options.capture_limit)
        folder_fail(folder, PAST_CAPTURE_LIMIT);
    FILE *file = folder_start(folder, name);
    if (file && !npy_write(fileno(file), element, bytes))
        fail_to_write(folder);
    folder_end(folder, file);
}

void folder_plain_name(char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.";
    if (*name == '.' || *name == '-')
        *name = '_';
    while (*(name += strspn(name, plain)))
        *name = '_';
}
