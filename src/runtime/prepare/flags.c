#include "runtime/prepare/flags.h"

#include "base/files.h"
#include "base/install.h"
#include "base/text.h"
#include "base/words.h"
#include "runtime/quirks.h"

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
static void add_preprocessor(struct request *request, struct pool *pool, const char *options,
                             const char *flag, const char *value)
{
    size_t name = strcspn(value, "=(");
    bool lost_quotes = flag[1] == 'D' && !strstr(options, value), has_blank = strchr(value, ' ');
    request->preprocessor.at[request->preprocessor.count++] = (struct preprocessor_option){
        .flag = pool_copy(pool, flag),
        .value = pool_copy(pool, value),
        .quoted = flag[1] == 'D' && value[name] == '=' && (lost_quotes || has_blank),
        .in_doubt = value[name] == '(' && lost_quotes && !has_blank};
}

/* Gives the preprocessor its options, and writes the others for the twin, which is preprocessed
 * already. The twin gets no warnings, since the user has seen those of the original. */
static bool sort_words(char **words, const char *options, struct request *request,
                       struct pool *pool, FILE *twin)
{
    size_t count = 0;
    while (words[count])
        count++;
    request->preprocessor.at = pool_new(pool, count * sizeof *request->preprocessor.at);
    bool whole = request->preprocessor.at;
    for (char **word = words; whole && *word; word++) {
        const char flag[] = {'-', (*word)[**word == '-'], 0};
        if (!fnmatch("-[DUI]*", *word, 0) && ((*word)[2] || word[1]))
            add_preprocessor(request, pool, options, flag, (*word)[2] ? *word + 2 : *++word);
        else if (!strcmp(*word, "-include") && word[1])
            add_preprocessor(request, pool, options, "-include", *++word);
        else if (strcmp(*word, "-w") != 0 && strncmp(*word, "-W", 2) != 0)
            whole = fprintf(twin, "%s ", *word) > 0;
        request->single_precision |= !strcmp(*word, "-cl-single-precision-constant");
    }
    return whole && fputs("-w", twin) >= 0;
}

struct flags flags_read(const char *options, struct request *request, struct pool *pool)
{
    if (strcasestr(options, "-cl-std=CLC++"))
        return (struct flags){.error = "C++ for OpenCL is not supported"};
    char **words = words_split(options), *twin = NULL;
    if (!words)
        return (struct flags){
            .error = errno == EINVAL ? "a quote in the build options is not closed" : NO_MEMORY};
    size_t size;
    FILE *out = open_memstream(&twin, &size);
    twin = out ? text_close(out, &twin, sort_words(words, options, request, pool, out)) : NULL;
    free(words);
    struct flags flags = {.for_twin = pool_adopt(pool, twin)};
    flags.for_probe = flags.for_twin;
    EACH_IN (option, request->preprocessor)
        if (option->quoted)
            flags.for_probe = pool_copy(pool, options);
    return flags;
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
    return text_format("%s -I %s%s", options, header_folder,
                       separate ? " " QUIRK_OPTIONS_FOR_LINKING : "");
}
