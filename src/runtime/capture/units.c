#include "runtime/capture/units.h"

#include "base/text.h"
#include "base/words.h"
#include "data/format.h"
#include "runtime/capture/live.h"
#include "runtime/capture/sources.h"
#include "runtime/prepare/flags.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

static void put_word(FILE *test, struct folder *folder, const char *word)
{
    if (strpbrk(word, "\r\n"))
        folder_fail(folder, "a build option or the working folder has a line break in it");
    if (strpbrk(word, " \t\"'\\"))
        words_put(test, word);
    else
        fprintf(test, " %s", word);
}

/* Warnings differ between compilers, so they are left out with the vendors' own options. */
static void put_portable(FILE *test, struct folder *folder, text_array words)
{
    const char *dropped = "";
    EACH_IN (word, words)
        if (option_is_portable(*word) && strcmp(*word, "-Werror") != 0)
            put_word(test, folder, *word);
        else if (strncmp(*word, "-I", 2) != 0 &&
                 strncmp(*word, "-include", strlen("-include")) != 0)
            dropped = folder_format(folder, "%s %s", dropped, *word);
    fputs(*dropped ? "\n// Left out:" : "", test);
    text_put(test, dropped);
    fputc('\n', test);
}

/* Returns whether any of its files is known to be the user's. */
static bool save_unit(struct folder *folder, FILE *test, const struct instrumented *unit,
                      const struct location *failure)
{
    const struct recipe *recipe = &unit->recipe;
    struct request request = {0};
    if (!recipe->unit || !recipe->options) {
        folder_fail(folder,
                    "its source is unknown; if the host caches its binaries, empty that cache");
        return false;
    }
    struct flags flags = flags_read(recipe->options, &request, &folder->pool);
    if (flags.error || folder->pool.failed) {
        folder_fail(folder, flags.error ? flags.error : NO_MEMORY);
        return false;
    }
    text_array words = flags_as_written(recipe->options, &folder->pool);
    const char *name = sources_save(folder, unit, &request, failure);
    fprintf(test, "//@ source: %s", name);
    put_portable(test, folder, words);

    const char *live = folder_format(folder, "%s.live", name);
    bool has_files = live_save(folder, live, unit);
    fprintf(test, "//@ live: %s", live);
    EACH_IN (word, words)
        put_word(test, folder, *word);
    fputc('\n', test);
    return has_files;
}

void units_save(struct folder *folder, FILE *test, const struct program *program,
                cl_device_id device, const struct location *failure)
{
    const struct twin *twin;
    bool has_files = false;
    LL_FOREACH (program->twins, twin)
        for (const struct twin *unit = NULL; (unit = twin_next_unit(twin, unit));)
            if (unit->device == device && unit->instrumented)
                has_files |= save_unit(folder, test, unit->instrumented, failure);
    char working[PATH_MAX];
    if (!has_files || !getcwd(working, sizeof working))
        return;
    fputs("//@ folder:", test);
    put_word(test, folder, working);
    fputc('\n', test);
}
