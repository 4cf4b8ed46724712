#include "runtime/prepare/flags.h"

#include "base/files.h"
#include "base/install.h"
#include "base/text.h"
#include "runtime/quirks.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r\n"

struct word {
    const char *text;    /* without its quotes */
    const char *written; /* as the host wrote it */
    /* "-Wf," if that hands it to AMD's front end, "-Wp," likewise for Clang's, or "". Commas
     * separate such words. */
    const char *prefix;
};
typedef ARRAY(struct word) word_array;

/* The flag, if the text starts with one that is for the preprocessor; or NULL. */
static const char *preprocessor_flag(const char *text)
{
    static const char *const flags[] = {"-D", "-U", "-I", "-include"};
    if (!fnmatch("-include-*", text, 0))
        return NULL;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (!strncmp(text, flags[i], strlen(flags[i])))
            return flags[i];
    return NULL;
}

/* Whether the word at `text` is or ends with a path, given the word before it. A path that opens
 * with an apostrophe does not count, since that is meant as a quote. */
static bool has_plain_path(const char *text, const char *before)
{
    if (!strcmp(before, "-I") || !strcmp(before, "-include"))
        return *text != '\'';
    const char *flag = preprocessor_flag(text);
    return flag && strchr("Ii", flag[1]) && text[strlen(flag)] != '\'';
}

/* Copies a word without its quotes. Returns its end, or NULL if a quote is not closed. */
static const char *unquote(const char *in, char *out, const char *quotes, const char *ends)
{
    char open = 0;
    for (; *in && (open || !strchr(ends, *in)); in++) {
        if (*in == '\\' && open != '\'' && in[1] && strchr("\"' ", in[1]))
            *out++ = *++in;
        else if (open ? *in == open : strchr(quotes, *in) != NULL)
            open = (char)(open ? 0 : *in);
        else
            *out++ = *in;
    }
    return open ? NULL : in;
}

/* Drivers take an apostrophe in a path as part of its name. Returns an error, or NULL. */
static const char *split(const char *at, word_array *words, struct pool *pool)
{
    size_t size = strlen(at) + 1;
    char *text = pool_new(pool, size), *written = pool_new(pool, size);
    words->at = pool_new(pool, size * sizeof *words->at);
    if (pool->failed)
        return NO_MEMORY;
    for (const char *prefix = "", *before = ""; *at;) {
        if (strchr(BLANKS, *at)) {
            prefix = "";
            at++;
        } else if (*prefix && *at == ',') {
            at++;
        } else if (!*prefix && !fnmatch("-W[fp],*", at, 0)) {
            prefix = at[2] == 'f' ? "-Wf," : "-Wp,";
            at += strlen(prefix);
        } else {
            const char *end = unquote(at, text, has_plain_path(at, before) ? "\"" : "\"'",
                                      *prefix ? BLANKS "," : BLANKS);
            if (!end)
                return "a quote in the build options is not closed";
            words->at[words->count++] =
                (struct word){before = text, memcpy(written, at, (size_t)(end - at)), prefix};
            text += strlen(text) + 1;
            written += strlen(written) + 1;
            at = end;
        }
    }
    return NULL;
}

/* Drivers differ on quotes. The probe shows what they made of a plain definition, but not of one
 * with parameters. That is in doubt, unless its quotes were needed to hold blanks together. */
static struct preprocessor_option option_of(const char *flag, const char *value,
                                            const char *written)
{
    size_t name = strcspn(value, "=(");
    bool lost_quotes = flag[1] == 'D' && !strstr(written, value), has_blank = strchr(value, ' ');
    return (struct preprocessor_option){
        .flag = flag,
        .value = value,
        .quoted = flag[1] == 'D' && value[name] == '=' && (lost_quotes || has_blank),
        .in_doubt = value[name] == '(' && lost_quotes && !has_blank};
}

/* An option such as AMD's -Wb,-O2 is no warning: it hands the rest on to a part of the compiler. */
static bool is_warning(const char *text)
{
    return !strcmp(text, "-w") || (!fnmatch("-W*", text, 0) && fnmatch("-W?,*", text, 0));
}

/* Gives the preprocessor its options, and writes the others for the twin, which is preprocessed
 * already. The twin gets no warnings, since the user has seen those of the original. */
static bool sort_words(word_array words, struct request *request, FILE *twin)
{
    bool whole = true;
    EACH_IN (word, words) {
        const char *flag = preprocessor_flag(word->text);
        const char *value = flag ? word->text + strlen(flag) : "";
        request->single_precision |= !strcmp(word->text, "-cl-single-precision-constant");
        if (flag && (*value || word + 1 < words.at + words.count)) {
            value = *value ? value : (++word)->text;
            request->preprocessor.at[request->preprocessor.count++] =
                option_of(flag, value, word->written);
        } else if (!is_warning(word->text)) {
            whole &= fprintf(twin, "%s%s ", word->prefix, word->text) > 0;
        }
    }
    return whole && fputs("-w", twin) >= 0;
}

/* The probe would take the macros of an included file for the device's own. */
static bool put_without_includes(word_array words, FILE *probe)
{
    bool whole = true;
    EACH_IN (word, words) {
        const char *flag = preprocessor_flag(word->text);
        if (flag && !strcmp(flag, "-include"))
            word += !strcmp(word->text, flag);
        else
            whole &= fprintf(probe, "%s%s ", word->prefix, word->written) > 0;
    }
    return whole;
}

struct flags flags_read(const char *options, struct request *request, struct pool *pool)
{
    if (strcasestr(options, "-cl-std=CLC++"))
        return (struct flags){.error = "C++ for OpenCL is not supported"};
    word_array words = {0};
    const char *error = split(options, &words, pool);
    request->preprocessor.at = pool_new(pool, (words.count + 1) * sizeof *request->preprocessor.at);
    if (error || pool->failed)
        return (struct flags){.error = error ? error : NO_MEMORY};

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct flags flags = {0};
    flags.for_twin = flags.for_probe =
        pool_adopt(pool, out ? text_close(out, &text, sort_words(words, request, out)) : NULL);
    bool any_quoted = false;
    EACH_IN (option, request->preprocessor)
        any_quoted |= option->quoted;
    if (any_quoted) {
        out = open_memstream(&text, &size);
        flags.for_probe =
            pool_adopt(pool, out ? text_close(out, &text, put_without_includes(words, out)) : NULL);
    }
    return flags;
}

text_array flags_as_written(const char *options, struct pool *pool)
{
    word_array words = {0};
    text_array joined = {0};
    if (split(options, &words, pool))
        return joined;
    joined.at = pool_new(pool, (words.count + 1) * sizeof *joined.at);
    for (size_t i = 0; joined.at && i < words.count; i++) {
        const struct word *word = &words.at[i];
        const char *flag = preprocessor_flag(word->text);
        bool has_value = flag && !strcmp(flag, word->text) && i + 1 < words.count;
        const char *text =
            pool_adopt(pool, text_format("%s%s%s", flag ? "" : word->prefix, word->written,
                                         has_value ? words.at[++i].written : ""));
        if (text)
            joined.at[joined.count++] = text;
    }
    return joined;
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
