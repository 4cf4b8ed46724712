#include "cli/environment.h"

#include "base/install.h"
#include "base/text.h"
#include "base/words.h"
#include "cli/loader.h"
#include "cli/refuse.h"
#include "report/nest.h"
#include "report/output.h"
#include "runtime/prepare/host_caches.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* LD_PRELOAD splits at these, and has no way to quote them. */
static const char separators[] = " :\t\n";

static const char *const names[] = {"tally", "journal", "libclassert.so.0", "lookup.so"};
enum { TALLY, JOURNAL, LIBRARY, LOOKUP, NAMES };

static char folder[PATH_MAX / 2], paths[NAMES][PATH_MAX];

void environment_clean_up(void)
{
    for (int name = 0; name < NAMES; name++)
        unlink(paths[name]);
    rmdir(folder);
}

static void make_folder(void)
{
    const char *base = getenv("TMPDIR");
    const char *places[] = {base && *base == '/' && !strpbrk(base, separators) ? base : "/tmp",
                            "/tmp", "/dev/shm"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        snprintf(folder, sizeof folder, "%s/classert-XXXXXX", places[i]);
        if (!mkdtemp(folder))
            continue;
        for (int name = 0; name < NAMES; name++)
            snprintf(paths[name], sizeof paths[name], "%s/%s", folder, names[name]);
        atexit(environment_clean_up);
        return;
    }
    refuse(EXIT_USAGE, "cannot make a temporary folder: %s", strerror(errno));
}

static const char *path_to_preload(enum installed file, int name)
{
    const char *path = install_path(file);
    if (access(path, R_OK))
        refuse(EXIT_USAGE, "cannot find %s at %s: %s", names[name], path, strerror(errno));
    if (!strpbrk(path, separators))
        return path;
    if (symlink(path, paths[name]))
        refuse(EXIT_USAGE, "cannot make %s: %s", paths[name], strerror(errno));
    return paths[name];
}

static void extend(const char *variable, const char *separator, const char *item, bool in_front)
{
    const char *now = getenv(variable);
    char *joined = !now || !*now ? strdup(item)
                                 : text_format("%s%s%s", in_front ? item : now, separator,
                                               in_front ? now : item);
    if (!joined || setenv(variable, joined, 1))
        refuse(EXIT_USAGE, "cannot set %s: %s", variable, strerror(errno));
    free(joined);
}

/* One classert run may be inside another. */
static void add_once(const char *variable, const char *path, bool in_front)
{
    const char *now = getenv(variable);
    if (!now || !strstr(now, path))
        extend(variable, ":", path, in_front);
}

void environment_inherit(void)
{
    const char *path = getenv(TALLY_VARIABLE);
    struct tally *outer = path ? tally_map(path, false) : NULL;
    char here[PATH_MAX], *text;
    size_t size;
    FILE *out = outer && getcwd(here, sizeof here) ? open_memstream(&text, &size) : NULL;
    if (!out)
        return;
    const char *inherited = getenv("CLASSERT_OPTIONS");
    fputs("--relative-to", out);
    words_put(out, outer->folder);
    fprintf(out, " %s --relative-to", inherited ? inherited : "");
    words_put(out, here);
    if (fclose(out) || setenv("CLASSERT_OPTIONS", text, 1))
        refuse(EXIT_USAGE, "%s", strerror(errno));
    free(text);
}

static void pass_options(char **words, int count)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; out && i < count; i++)
        if (i + 1 < count || strcmp(words[i], "--") != 0)
            words_put(out, words[i]);
    if (!out || fclose(out))
        refuse(EXIT_USAGE, "%s", strerror(errno));
    extend("CLASSERT_OPTIONS", "", text, false);
    free(text);
}

void environment_read_options(struct options *options)
{
    static char working_folder[PATH_MAX];
    environment_inherit();
    const char *inherited = getenv("CLASSERT_OPTIONS");
    options_start(options, getcwd(working_folder, sizeof working_folder) ? working_folder : ".");
    char *error = options_parse_text(options, inherited ? inherited : "");
    if (error)
        refuse(EXIT_USAGE, "CLASSERT_OPTIONS: %s", error);
}

/* The files of an outer launcher may have reports in them already. */
static char *unless_inherited(char *path)
{
    return path && nest_has_file(1, path) ? NULL : path;
}

void environment_start_files(const struct options *options, struct tally *tally)
{
    snprintf(tally->json, sizeof tally->json, "%s", options->json ? options->json : "");
    snprintf(tally->log, sizeof tally->log, "%s", options->log ? options->log : "");
    char *error = output_start(&(struct options){.json = unless_inherited(options->json),
                                                 .log = unless_inherited(options->log)},
                               true);
    if (error)
        refuse(EXIT_USAGE, "%s", error);
    /* That only tried the path: each process that uses OpenCL makes its own. */
    char own[PATH_MAX];
    if (options->json && strstr(options->json, "%p") && options_expand_path(options->json, own))
        unlink(own);
}

struct tally *environment_prepare(char **words, int count)
{
    make_folder();
    const char *library = path_to_preload(INSTALLED_LIBRARY, LIBRARY);
    struct tally *tally = tally_map(paths[TALLY], true);
    if (!tally || !getcwd(tally->folder, sizeof tally->folder))
        refuse(EXIT_USAGE, "cannot set up %s: %s", paths[TALLY], strerror(errno));
    const char *outer = getenv(TALLY_VARIABLE);
    snprintf(tally->outer, sizeof tally->outer, "%s", outer ? outer : "");
    snprintf(tally->journal, sizeof tally->journal, "%s", paths[JOURNAL]);
    tally->has_launcher = true;
    setenv(TALLY_VARIABLE, paths[TALLY], 1);
    pass_options(words, count);
    /* The user's own libraries keep seeing the program's calls as it makes them. The first preload
     * is nearest to the program, and the first layer is nearest to the driver. */
    add_once("LD_PRELOAD", library, false);
    add_once("OPENCL_LAYERS", library, true);
    /* A program built with AddressSanitizer would refuse the preload. */
    extend("ASAN_OPTIONS", ":", "verify_asan_link_order=0", true);
    spare_cache_of_opencv();
    if (loader_without_layers())
        add_once("LD_PRELOAD", path_to_preload(INSTALLED_LOOKUP, LOOKUP), false);
    return tally;
}
