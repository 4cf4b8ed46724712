#include "runtime/flags.h"

#include "base/files.h"
#include "base/install.h"
#include "base/text.h"
#include "base/words.h"
#include "runtime/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Drivers differ on quotes. The probe shows what they made of a plain definition, but not of one
 * with parameters. That is in doubt, unless its quotes were needed to hold blanks together. */
static bool add_preprocessor(json_t *request, const char *options, const char *flag,
                             const char *value)
{
    size_t name = strcspn(value, "=(");
    bool lost_quotes = flag[1] == 'D' && !strstr(options, value), has_blank = strchr(value, ' ');
    bool quoted = flag[1] == 'D' && value[name] == '=' && (lost_quotes || has_blank);
    bool in_doubt = value[name] == '(' && lost_quotes && !has_blank;
    return !json_array_append_new(
               json_object_get(request, "preprocessor"),
               json_pack("[sob]", flag, text_pack(value, strlen(value)), in_doubt)) &&
           !(quoted && json_object_setn_new_nocheck(json_object_get(request, "quoted"), value, name,
                                                    json_true()));
}

/* The twin is already preprocessed, and the user has seen its warnings on the original. */
static bool sort_words(char **words, const char *options, json_t *request, FILE *twin)
{
    bool whole = !json_object_set_new(request, "preprocessor", json_array()) &&
                 !json_object_set_new(request, "quoted", json_object());
    for (char **word = words; whole && *word; word++) {
        const char flag[] = {'-', (*word)[**word == '-'], 0};
        if (!fnmatch("-[DUI]*", *word, 0) && ((*word)[2] || word[1]))
            whole = add_preprocessor(request, options, flag, (*word)[2] ? *word + 2 : *++word);
        else if (!strcmp(*word, "-include") && word[1])
            whole = add_preprocessor(request, options, "-include", *++word);
        else if (strcmp(*word, "-w") != 0 && strncmp(*word, "-W", 2) != 0)
            whole = fprintf(twin, "%s ", *word) > 0;
        if (!strcmp(*word, "-cl-single-precision-constant"))
            whole &= !json_object_set_new(request, "single_precision", json_true());
    }
    return whole && fputs("-w", twin) >= 0;
}

const char *flags_read(const char *options, json_t *request)
{
    if (strcasestr(options, "-cl-std=CLC++"))
        return "C++ for OpenCL is not supported";
    char **words = words_split(options), *twin = NULL;
    if (!words)
        return errno == EINVAL ? "a quote in the build options is not closed" : NO_MEMORY;
    size_t size;
    FILE *out = open_memstream(&twin, &size);
    twin = out ? text_close(out, &twin, sort_words(words, options, request, out)) : NULL;
    free(words);
    const char *probe = json_object_size(json_object_get(request, "quoted")) ? options : twin;
    bool whole = twin && !json_object_set_new(request, "twin_options", text_pack(twin, size)) &&
                 !json_object_set_new(request, "probe_options", text_pack(probe, strlen(probe)));
    free(twin);
    return whole ? NULL : NO_MEMORY;
}

static char header_folder[PATH_MAX];

/* Drivers agree on no way to quote a path, so an awkward one is reached through a descriptor. */
static void find_header_folder(void)
{
    snprintf(header_folder, sizeof header_folder, "%s", install_path(INSTALLED_HEADER));
    if (!strpbrk(dirname(header_folder), " \t\n\"'\\"))
        return;
    snprintf(header_folder, sizeof header_folder, "/proc/self/fd/%d",
             file_lift(open(header_folder, O_PATH | O_DIRECTORY | O_CLOEXEC)));
}

char *flags_with_header(const char *options, bool separate)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_header_folder);
    /* NVIDIA's driver crashes on a linked program that has a printf. The twin has none of ours. */
    return text_format("%s -I %s%s", options, header_folder,
                       separate ? " -DCLASSERT_NO_PRINTF" : "");
}
