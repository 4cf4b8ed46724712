#include "runtime/prepare/cache.h"

#include "base/files.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <uthash.h>

enum { MOST_BYTES = 256 << 20, MOST_ENTRIES = 4096, LARGEST_ENTRY = MOST_BYTES / 4 };

struct head {
    uint64_t key_size, value_size, checksum;
};

static unsigned hash(const void *bytes, size_t size)
{
    unsigned value;
    HASH_VALUE(bytes, size, value);
    return value;
}

/* Returns the folder's descriptor, or -1. What is in it gets run, so it must be ours alone. */
static int open_folder(void)
{
    const char *base = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    char *parent = base && *base == '/' ? strdup(base)
                   : home               ? text_format("%s/.cache", home)
                                        : NULL;
    char *path = parent ? text_format("%s/classert", parent) : NULL;
    int folder = -1;
    if (path) {
        mkdir(parent, 0700);
        mkdir(path, 0700);
        folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    free(parent);
    free(path);
    struct stat about;
    if (folder >= 0 && (fstat(folder, &about) || about.st_uid != geteuid() ||
                        (about.st_mode & 077 && fchmod(folder, about.st_mode & 0700)))) {
        close(folder);
        return -1;
    }
    return folder;
}

struct name {
    char text[80];
};

static struct name name_of(const char *category, const void *key, size_t size)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%s-%08x-%zx", category, hash(key, size), size);
    return name;
}

static void *read_entry(int file, const void *key, size_t size, size_t *value_size)
{
    struct stat about;
    struct head head;
    if (fstat(file, &about) || about.st_uid != geteuid() || !S_ISREG(about.st_mode) ||
        (size_t)about.st_size < sizeof head + size ||
        (size_t)about.st_size > sizeof head + LARGEST_ENTRY)
        return NULL;
    *value_size = (size_t)about.st_size - sizeof head - size;
    char *value = malloc(*value_size + size + 1);
    const struct iovec parts[] = {
        {&head, sizeof head}, {value ? value + *value_size : NULL, size}, {value, *value_size}};
    if (value && readv(file, parts, 3) == about.st_size && head.key_size == size &&
        head.value_size == *value_size && !memcmp(value + *value_size, key, size) &&
        head.checksum == hash(value, *value_size))
        return value;
    free(value);
    return NULL;
}

void *cache_get_bytes(const char *category, const void *key, size_t size, size_t *value_size)
{
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    int file = openat(folder, name_of(category, key, size).text,
                      O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    close(folder);
    if (file < 0)
        return NULL;
    void *value = read_entry(file, key, size, value_size);
    if (value)
        futimens(file, NULL);
    close(file);
    return value;
}

void *cache_get(const char *category, const void *key, size_t size, const struct schema *schema)
{
    size_t length;
    char *text = cache_get_bytes(category, key, size, &length);
    void *value = text ? schema_read(schema, text, length) : NULL;
    free(text);
    return value;
}

struct stored {
    const char *name;
    struct stat about;
};

static int newest_first(const void *a, const void *b)
{
    struct timespec left = ((const struct stored *)a)->about.st_mtim;
    struct timespec right = ((const struct stored *)b)->about.st_mtim;
    if (left.tv_sec != right.tv_sec)
        return left.tv_sec < right.tv_sec ? 1 : -1;
    return (left.tv_nsec < right.tv_nsec) - (left.tv_nsec > right.tv_nsec);
}

static const char generation_key[] = "generation";

static bool is_of_binaries(const char *name)
{
    return !strncmp(name, BINARY_CATEGORY "-", strlen(BINARY_CATEGORY "-"));
}

/* Removes the entries that were used longest ago. The generation's own is among the binaries'. */
static void trim(int folder)
{
    struct dirent **names;
    int listed = scandirat(folder, ".", &names, NULL, NULL);
    if (listed < 0)
        return;
    struct stored *stored = calloc((size_t)listed + 1, sizeof *stored);
    size_t count = 0;
    for (int i = 0; stored && i < listed; i++) {
        stored[count].name = names[i]->d_name;
        count += !fstatat(folder, names[i]->d_name, &stored[count].about, AT_SYMLINK_NOFOLLOW) &&
                 S_ISREG(stored[count].about.st_mode);
    }
    if (count)
        qsort(stored, count, sizeof *stored, newest_first);
    off_t bytes = 0;
    bool ends_generation = false;
    for (size_t i = 0; i < count; i++)
        if ((bytes += stored[i].about.st_size) > MOST_BYTES || i >= MOST_ENTRIES) {
            unlinkat(folder, stored[i].name, 0);
            ends_generation |= is_of_binaries(stored[i].name);
        }
    for (size_t i = 0; ends_generation && i < count; i++)
        if (is_of_binaries(stored[i].name))
            unlinkat(folder, stored[i].name, 0);
    while (listed--)
        free(names[listed]);
    free(names);
    free(stored);
}

/* An entry appears by a rename, so that another process never sees half of one. With no key, it is
 * only the value. */
static bool write_entry(int folder, const char *name, const void *key, size_t size,
                        const void *value, size_t value_size)
{
    char draft[32];
    snprintf(draft, sizeof draft, "draft-%d", gettid());
    unlinkat(folder, draft, 0);
    int file = file_lift(openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file < 0)
        return false;
    struct head head = {size, value_size, hash(value, value_size)};
    bool whole = (!key || (file_write(file, &head, sizeof head) && file_write(file, key, size))) &&
                 file_write(file, value, value_size);
    whole = !close(file) && whole && !renameat(folder, draft, folder, name);
    if (!whole)
        unlinkat(folder, draft, 0);
    return whole;
}

void cache_put_bytes(const char *category, const void *key, size_t size, const void *value,
                     size_t value_size)
{
    int folder = open_folder();
    if (folder < 0)
        return;
    if (value && size + value_size <= LARGEST_ENTRY &&
        write_entry(folder, name_of(category, key, size).text, key, size, value, value_size))
        trim(folder);
    else if (!strcmp(category, BINARY_CATEGORY))
        unlinkat(folder, name_of(category, generation_key, sizeof generation_key).text, 0);
    close(folder);
}

void cache_put(const char *category, const void *key, size_t size, const struct schema *schema,
               const void *value)
{
    char *text = schema_write(schema, value);
    cache_put_bytes(category, key, size, text, text ? strlen(text) : 0);
    free(text);
}

struct kept {
    const char *letters;
};

static const struct schema kept_schema = STRUCT_SCHEMA(struct kept, FIELD(struct kept, letters));

/* It has no digits, which a host might take for a part of a version's number. */
struct generation cache_generation(void)
{
    struct generation generation = {""};
    const size_t length = sizeof generation.letters - 1;
    struct kept *kept =
        cache_get(BINARY_CATEGORY, generation_key, sizeof generation_key, &kept_schema);
    if (kept && kept->letters)
        snprintf(generation.letters, sizeof generation.letters, "%s", kept->letters);
    schema_drop(kept);
    if (*generation.letters)
        return generation;
    unsigned char random[sizeof generation.letters];
    if (getentropy(random, length))
        return generation;
    for (size_t i = 0; i < length; i++)
        generation.letters[i] = (char)('a' + random[i] % 26);
    cache_put(BINARY_CATEGORY, generation_key, sizeof generation_key, &kept_schema,
              &(struct kept){generation.letters});
    return generation;
}

char *cache_save_source(const char *text)
{
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    char name[96], link[128];
    snprintf(name, sizeof name, "%s.cl", name_of("source", text, strlen(text)).text);
    snprintf(link, sizeof link, "/proc/self/fd/%d/%s", folder, name);
    write_entry(folder, name, NULL, 0, text, strlen(text));
    trim(folder);
    char *path = canonicalize_file_name(link);
    close(folder);
    return path;
}
