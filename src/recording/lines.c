#include "recording/lines.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char no_results[] = "no results: ";

void line_put(FILE *out, const struct recorded_launch *launch)
{
    const locale_t before = uselocale(text_locale());
    fprintf(out, "%" PRIu64 "\tthread %u\t%s\t%s\t%s\t%s", launch->number, launch->thread,
            launch->kernel, launch->range, launch->arguments, launch->host);
    if (launch->why_not)
        fprintf(out, "\t%s%s", no_results, launch->why_not);
    for (size_t i = 0; !launch->why_not && i < launch->results.count; i++) {
        const struct recorded_result *result = &launch->results.at[i];
        fprintf(out, "\t%s hash=%016" PRIx64 " type=%s bytes=%zu", result->name,
                result->digest.hash, result->type, result->size);
        if (result->digest.rms != 0)
            fprintf(out, " mean=%.7g rms=%.7g", result->digest.mean, result->digest.rms);
        if (result->has_before)
            fprintf(out, " before=%016" PRIx64, result->before);
        if (result->has_data)
            fprintf(out, " data=%" PRIu64 " changed=%" PRIu64, result->data, result->changed);
    }
    fputc('\n', out);
    uselocale(before);
}

/* Takes the next word if it starts with the key, and returns the rest of that; else NULL. */
static const char *take(char **words, const char *key)
{
    return *words && !strncmp(*words, key, strlen(key)) ? strsep(words, " ") + strlen(key) : NULL;
}

static bool read_integer(const char *text, int base, uint64_t *number)
{
    char *end;
    if (!text || !isxdigit(*text & 0xff))
        return false;
    *number = strtoull(text, &end, base);
    return !*end;
}

static bool read_real(const char *text, double *number)
{
    char *end;
    if (!text || !*text)
        return false;
    *number = strtod_l(text, &end, text_locale());
    return !*end;
}

static bool read_result(char *words, struct recorded_result *result)
{
    const char *word;
    uint64_t size;
    result->name = strsep(&words, " ");
    if (!read_integer(take(&words, "hash="), 16, &result->digest.hash) ||
        !(result->type = take(&words, "type=")) || !read_integer(take(&words, "bytes="), 10, &size))
        return false;
    result->size = size;
    if ((word = take(&words, "mean=")) && (!read_real(word, &result->digest.mean) ||
                                           !read_real(take(&words, "rms="), &result->digest.rms)))
        return false;
    result->has_before = (word = take(&words, "before="));
    if (word && !read_integer(word, 16, &result->before))
        return false;
    result->has_data = (word = take(&words, "data="));
    return (!word || (read_integer(word, 10, &result->data) &&
                      read_integer(take(&words, "changed="), 10, &result->changed))) &&
           !words;
}

bool line_read(char *line, struct recorded_launch *launch, struct pool *pool)
{
    uint64_t thread;
    const char *number = strsep(&line, "\t"), *words = strsep(&line, "\t");
    launch->kernel = strsep(&line, "\t");
    launch->range = strsep(&line, "\t");
    launch->arguments = strsep(&line, "\t");
    launch->host = strsep(&line, "\t");
    if (!launch->host || !read_integer(number, 10, &launch->number) ||
        strncmp(words, "thread ", strlen("thread ")) != 0 ||
        !read_integer(words + strlen("thread "), 10, &thread))
        return false;
    launch->thread = (unsigned)thread;
    if (line && !strncmp(line, no_results, strlen(no_results))) {
        launch->why_not = line + strlen(no_results);
        return true;
    }
    size_t count = 0;
    for (const char *tab = line; tab; tab = strchr(tab + 1, '\t'))
        count++;
    if (line &&
        (!*line || !(launch->results.at = pool_new(pool, count * sizeof *launch->results.at))))
        return false;
    while (line)
        if (launch->results.count == count ||
            !read_result(strsep(&line, "\t"), &launch->results.at[launch->results.count++]))
            return false;
    return true;
}
