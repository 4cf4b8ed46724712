#include "recording/folder.h"

#include "base/files.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION_FILE "version"
#define SIGNATURE "classert recording "
#define FORMAT_VERSION "1"

bool recording_is_file(const char *name, const char *ending)
{
    const size_t digits = strspn(name, "0123456789");
    return digits && !strcmp(name + digits, ending);
}

int recording_open(const char *folder, const char *name)
{
    struct stat about;
    char *path = text_format("%s/%s", folder, name);
    const bool is_there = path && !lstat(path, &about),
               is_plain = is_there && S_ISREG(about.st_mode);
    const int descriptor =
        is_plain ? file_lift(open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)) : -1;
    const int cause = is_there && !is_plain ? EPERM : errno;
    free(path);
    errno = cause;
    return descriptor;
}

/* Returns whether the folder has a recording, of any version. */
static bool read_version(const char *folder, char version[16])
{
    char start[64] = "";
    const int descriptor = recording_open(folder, VERSION_FILE);
    if (descriptor < 0)
        return false;
    const bool has_text = read(descriptor, start, sizeof start - 1) > 0;
    close(descriptor);
    return has_text && sscanf(text_after_mark(start), SIGNATURE "%15[0-9]", version) == 1;
}

char *recording_folder_check(const char *folder)
{
    char version[16];
    if (!read_version(folder, version))
        return text_format("%s is no folder that --record has made", folder);
    if (strcmp(version, FORMAT_VERSION) != 0)
        return text_format("%s is a recording of version %s, and this classert reads "
                           "version " FORMAT_VERSION,
                           folder, version);
    return NULL;
}

static bool is_of_process(const char *name)
{
    return recording_is_file(name, RECORDING_LAUNCHES) || recording_is_file(name, RECORDING_DATA);
}

/* The user may keep notes or a .gitattributes beside a recording. */
static char *empty(DIR *listing, const char *folder)
{
    char version[16];
    const bool has_recording = read_version(folder, version);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (!has_recording && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            return text_format("%s is neither empty nor a recording", folder);
        if (is_of_process(name) && unlinkat(dirfd(listing), name, 0))
            return text_format("cannot remove %s/%s: %s", folder, name, strerror(errno));
    }
    return NULL;
}

static bool write_version(DIR *listing)
{
    static const char text[] = SIGNATURE FORMAT_VERSION "\n";
    const int descriptor = openat(dirfd(listing), VERSION_FILE,
                                  O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    return descriptor >= 0 && file_write(descriptor, text, strlen(text)) & !close(descriptor);
}

char *recording_folder_start(const char *folder)
{
    static DIR *listing; /* it stays open, for its lock */
    file_make_parents(folder);
    if ((mkdir(folder, 0777) && errno != EEXIST) || !(listing = opendir(folder)))
        return text_format("cannot write in %s: %s", folder, strerror(errno));
    if (flock(dirfd(listing), LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return text_format("another run is recording into %s", folder);
    char *error = empty(listing, folder);
    if (!error && !write_version(listing))
        return text_format("cannot write in %s: %s", folder, strerror(errno));
    return error;
}
