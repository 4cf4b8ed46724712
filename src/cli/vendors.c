#include "cli/vendors.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/refuse.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The paths of a folder's .icd files, in the order in which a loader reads them. */
static json_t *list_files(const char *folder)
{
    json_t *paths = json_array();
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *path =
            fnmatch("*.icd", entry->d_name, 0) ? NULL : text_format("%s/%s", folder, entry->d_name);
        json_array_append_new(paths, json_string_nocheck(path));
        free(path);
    }
    if (listing)
        closedir(listing);
    return paths;
}

static void add_driver(json_t *drivers, const char *name, size_t length)
{
    /* One library may be listed under several names. */
    char *file = strndup(name, length), handle[32];
    void *library = file && length ? dlopen(file, RTLD_LAZY) : NULL;
    snprintf(handle, sizeof handle, "%p", library);
    if (library)
        json_object_set_new(drivers, handle, json_string_nocheck(file));
    free(file);
}

/* As the Khronos loader has it: those that are named, and then those that are registered. */
static json_t *list_drivers(const char *named)
{
    json_t *drivers = json_object();
    for (size_t length; *named; named += length + (named[length] == ':'))
        add_driver(drivers, named, length = strcspn(named, ":"));
    const char *vendors = getenv("OCL_ICD_VENDORS");
    json_t *files = list_files(vendors ? vendors : "/etc/OpenCL/vendors");
    for (size_t i = 0; i < json_array_size(files); i++) {
        char *name = file_read(json_string_value(json_array_get(files, i)), NULL);
        if (name)
            add_driver(drivers, name, strcspn(name, "\r\n"));
        free(name);
    }
    json_decref(files);
    return drivers;
}

static void write_file(const char *path, const char *line)
{
    FILE *file = path ? fopen(path, "w") : NULL;
    if (!file || fprintf(file, "%s\n", line) < 0 || fclose(file))
        refuse(EXIT_USAGE, "cannot register a driver: %s", strerror(errno));
}

void vendors_keep(const char *loader, const char *folder)
{
    const char *named = getenv("OCL_ICD_FILENAMES");
    setenv("OCL_ICD_PLATFORM_SORT", "none", 0);
    if (!named || !*named || file_contains(loader, "OCL_ICD_FILENAMES"))
        return;
    json_t *drivers = list_drivers(named);
    mkdir(folder, 0700);
    /* The file system decides the order, so the files are made first and filled in as it lists
     * them. */
    for (size_t i = 0; i < json_object_size(drivers); i++) {
        char *path = text_format("%s/%zu.icd", folder, i);
        write_file(path, "");
        free(path);
    }
    json_t *files = list_files(folder);
    void *driver = json_object_iter(drivers);
    for (size_t i = 0; i < json_array_size(files) && driver; i++) {
        write_file(json_string_value(json_array_get(files, i)),
                   json_string_value(json_object_iter_value(driver)));
        driver = json_object_iter_next(drivers, driver);
    }
    json_decref(files);
    json_decref(drivers);
    setenv("OCL_ICD_VENDORS", folder, 1);
}

void vendors_clean_up(const char *folder)
{
    json_t *files = list_files(folder);
    for (size_t i = 0; i < json_array_size(files); i++)
        unlink(json_string_value(json_array_get(files, i)));
    json_decref(files);
    rmdir(folder);
}
