#include "instrument/preprocess.h"

#include "base/child.h"
#include "base/files.h"
#include "base/text.h"
#include "instrument/arena.h"
#include "instrument/expanded.h"
#include "instrument/macros.h"
#include "sites/table.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 32 << 20, LARGEST_OUTPUT = 2 * LARGEST_SOURCE, PATIENCE_SECONDS = 60 };

struct job {
    const json_t *request;
    struct macros macros;
    struct list options;  /* for Clang */
    struct list folders;  /* where an #include may look */
    size_t given_folders; /* the first ones, which are the host's */
    json_t *files;
};

static noreturn void too_large(void)
{
    give_up("the source is larger than %d MiB once it is preprocessed", LARGEST_SOURCE >> 20);
}

static void add_file(struct job *job, const char *name, const char *text, bool on_disk)
{
    if (strlen(text) > LARGEST_SOURCE)
        too_large();
    macros_scan(&job->macros, text);
    json_array_append_new(job->files,
                          json_pack("{so so sb}", "name", text_pack(name, strlen(name)), "text",
                                    text_pack(text, strlen(text)), "on_disk", on_disk));
}

static void add_options(struct list *options, const char *first, const char *second)
{
    list_add(options, first);
    list_add(options, second);
}

/* A path by which Clang can read `text`, so that nothing needs a writable folder. */
static const char *pass_file(const char *text)
{
    int descriptor = file_in_memory(text, strlen(text));
    if (descriptor < 0 || fcntl(descriptor, F_SETFD, 0))
        give_up("cannot pass a file to Clang: %s", strerror(errno));
    return arena_format("/proc/self/fd/%d", descriptor);
}

static void add_headers(struct job *job)
{
    size_t i;
    json_t *header;
    json_array_foreach (json_object_get(job->request, "headers"), i, header) {
        const char *name = arena_unpack(json_object_get(header, "name"));
        const char *text = arena_unpack(json_object_get(header, "text"));
        add_file(job, name, text, false);
        add_options(&job->options, "-Xclang", "-remap-file");
        add_options(&job->options, "-Xclang",
                    arena_format(EMBEDDED_FOLDER "%s;%s", name, pass_file(text)));
    }
    add_options(&job->options, "-I", EMBEDDED_FOLDER);
}

static void add_folder(struct job *job, const char *folder)
{
    add_options(&job->options, "-I", folder);
    list_add(&job->folders, folder);
}

static void add_definition(struct job *job, const char *flag, const char *definition)
{
    const char *name = arena_copy(definition, word_length(definition));
    add_options(&job->options, flag, definition);
    macros_scan(&job->macros, arena_format("#define %s\n", definition));
    /* Drivers differ on what quotes mean, so the probe tells what such a definition came to. If it
     * has none left, ours is the same, and has not been expanded out of its place. */
    const json_t *probed = json_object_get(job->macros.known, name);
    bool quoted = json_object_get(json_object_get(job->request, "quoted"), name) &&
                  (!json_is_string(probed) || strpbrk(arena_unpack(probed), "\"'"));
    json_object_set_new(quoted ? job->macros.tested : job->macros.given, name, json_true());
}

static void read_options(struct job *job)
{
    size_t i;
    json_t *pair;
    json_array_foreach (json_object_get(job->request, "preprocessor"), i, pair) {
        const char *flag = json_string_value(json_array_get(pair, 0));
        const char *value = arena_unpack(json_array_get(pair, 1));
        if (!strcmp(flag, "-I")) {
            add_folder(job, value);
        } else if (!strcmp(flag, "-include")) {
            give_up("the build option -include is not supported");
        } else if (json_is_true(json_array_get(pair, 2))) {
            give_up("drivers differ on what the quotes in -D%.*s mean", (int)strcspn(value, "="),
                    value);
        } else {
            add_definition(job, flag, value);
        }
    }
    job->given_folders = job->folders.count;
    add_folder(job, ".");
    add_folder(job, dirname(arena_unpack(json_object_get(job->request, "header"))));
}

/* Returns Clang's first error, or NULL. The output goes on past an error. */
static const char *run_clang(struct job *job, const json_t *language, const char *prelude,
                             const char *source, char **output)
{
    struct list command = {0};
    list_add(&command, CLANG);
    for (size_t i = 0; i < json_array_size(language); i++)
        list_add(&command, json_string_value(json_array_get(language, i)));
    list_add(&command, "-E");
    add_options(&command, "-dD", "-dI");
    add_options(&command, "-w", "-DCLASSERT_INSTRUMENTING");
    add_options(&command, "-fno-caret-diagnostics", "-fno-crash-diagnostics");
    add_options(&command, "-include", pass_file(prelude));
    EACH (char, option, job->options)
        list_add(&command, option);
    add_options(&command, "-", NULL);

    /* Macros can multiply a small source without end. The limit stops Clang as it writes. */
    struct rlimit before, limit;
    getrlimit(RLIMIT_FSIZE, &before);
    limit = (struct rlimit){LARGEST_OUTPUT, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
    struct child child;
    if (!child_start(&child, (char **)command.items, source, strlen(source)))
        give_up("cannot run %s: %s", CLANG, strerror(errno));
    setrlimit(RLIMIT_FSIZE, &before);

    char *errors;
    int status = child_finish(&child, PATIENCE_SECONDS, output, &errors);
    *output = arena_adopt(*output);
    errors = arena_adopt(errors);
    if (strlen(*output) > LARGEST_SOURCE)
        too_large();
    if (!status)
        return NULL;
    const char *error = strstr(errors, "error");
    while (error && error > errors && error[-1] != '\n')
        error--;
    return error ? arena_copy(error, strcspn(error, "\n")) : "it crashed or took too long";
}

static void add_entered(struct job *job, json_t *entered)
{
    const char *packed;
    json_t *unused;
    json_object_foreach (entered, packed, unused) {
        char *path = arena_unpack(json_string(packed)), *text = file_read(path, NULL);
        if (!text)
            continue;
        add_file(job, path, arena_adopt(text), true);
        const char *folder = dirname(path);
        bool listed = false;
        EACH (char, other, job->folders)
            listed |= !strcmp(other, folder);
        if (!listed)
            list_add(&job->folders, folder);
    }
}

/* What an #include finds if the working folder is left out, or NULL. */
static const char *text_elsewhere(const struct job *job, const char *name, const char **place)
{
    size_t i;
    json_t *header;
    const char *text = NULL;
    *place = "the embedded headers";
    json_array_foreach (json_object_get(job->request, "headers"), i, header)
        if (!strcmp(arena_unpack(json_object_get(header, "name")), name))
            text = arena_unpack(json_object_get(header, "text"));
    for (i = 0; !text && i < job->given_folders; i++) {
        char *found = file_read(arena_format("%s/%s", *place = job->folders.items[i], name), NULL);
        text = found ? arena_adopt(found) : NULL;
    }
    return text;
}

static bool is_working_folder(const char *folder)
{
    struct stat here, there;
    return !stat(".", &here) && !stat(folder, &there) && here.st_dev == there.st_dev &&
           here.st_ino == there.st_ino;
}

/* Drivers search the working folder first, last or never. That must make no difference. */
static void rule_out_rivals(struct job *job, json_t *sought, json_t *absent)
{
    const char *packed, *place;
    json_t *unused;
    json_object_foreach (sought, packed, unused) {
        const char *name = arena_unpack(json_string(packed));
        const char *other = text_elsewhere(job, name, &place);
        char *here = other ? file_read(name, NULL) : NULL;
        if (here && strcmp(here, other) != 0)
            give_up(
                "%s is both in the working folder and in %s, and drivers differ on which they take",
                name, place);
        if (other && !here)
            json_object_set_new(absent, packed, json_true());
        job->macros.changeable |= here && !is_working_folder(place);
        free(here);
    }
}

/* The paths at which a new file would take the place of one that was included. */
static json_t *find_absent(const struct job *job, json_t *entered)
{
    json_t *absent = json_object(), *unused;
    const char *packed;
    json_object_foreach (entered, packed, unused) {
        const char *path = arena_unpack(json_string(packed));
        EACH (char, found_in, job->folders) {
            size_t length = strlen(found_in);
            if (strncmp(path, found_in, length) != 0)
                continue;
            EACH (char, folder, job->folders) {
                const char *rival = arena_format("%s/%s", folder, path + length);
                if (access(rival, F_OK))
                    json_object_set_new(absent, json_string_value(text_pack(rival, strlen(rival))),
                                        json_true());
            }
        }
    }
    return absent;
}

static bool ask(struct job *job, json_t *answer)
{
    json_t *missing = macros_missing(&job->macros);
    if (json_array_size(missing))
        json_object_set_new(answer, "need", missing);
    return json_array_size(missing) > 0;
}

static json_t *language_of(struct job *job)
{
    json_t *language = macros_language(&job->macros, json_object_get(job->request, "extensions"),
                                       (int)table_number(job->request, "address_bits"));
    if (table_flag(job->request, "single_precision"))
        json_array_append_new(language, json_string("-cl-single-precision-constant"));
    return language;
}

void preprocess(const json_t *request, json_t *answer)
{
    struct job job = {.request = request, .files = json_array()};
    const char *source = arena_unpack(json_object_get(request, "source"));
    macros_start(&job.macros, json_object_get(request, "macros"),
                 json_object_get(request, "extensions"));
    add_file(&job, "", source, false);
    add_headers(&job);
    read_options(&job);
    if (ask(&job, answer))
        return;

    /* Included files bring more names, which may change which files are included. */
    json_t *language = language_of(&job), *unit = json_object(), *entered = json_object();
    json_t *sought = json_object();
    const char *prelude, *error;
    do {
        char *output;
        json_t *now_entered = json_object();
        prelude = macros_prelude(&job.macros);
        error = run_clang(&job, language, prelude, source, &output);
        json_object_clear(sought);
        expanded_read(output, unit, now_entered, sought);
        const char *path;
        json_t *unused;
        json_object_foreach (entered, path, unused)
            json_object_del(now_entered, path);
        add_entered(&job, now_entered);
        json_object_update(entered, now_entered);
        if (ask(&job, answer))
            return;
    } while (strcmp(prelude, macros_prelude(&job.macros)) != 0);
    json_t *absent = find_absent(&job, entered);
    rule_out_rivals(&job, sought, absent);
    if (error)
        give_up("Clang cannot preprocess the source: %s", error);

    json_object_set_new(unit, "language", language);
    json_object_set_new(unit, "files", job.files);
    json_object_set_new(answer, "unit", unit);
    json_object_set_new(answer, "absent", absent);
    json_object_set_new(answer, "changeable", json_boolean(job.macros.changeable));
}
