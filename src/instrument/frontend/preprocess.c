#include "instrument/frontend/preprocess.h"

#include "base/child.h"
#include "base/files.h"
#include "base/text.h"
#include "instrument/frontend/ahead.h"
#include "instrument/frontend/expanded.h"
#include "instrument/frontend/macros.h"
#include "instrument/model/arena.h"
#include "instrument/model/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 32 << 20, LARGEST_OUTPUT = 2 * LARGEST_SOURCE, PATIENCE_SECONDS = 60 };
enum { MOST_MEMORY = 16 * LARGEST_SOURCE };

struct job {
    const struct request *request;
    const char *source; /* the request's, behind an #include for each -include */
    struct macros macros;
    struct list options;  /* for Clang */
    struct list folders;  /* where an #include may look */
    size_t given_folders; /* the first ones, which are the host's */
    struct preprocessed *unit;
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
    *APPEND(job->unit->files) = (struct source_file){name, text, on_disk};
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
    EACH_IN (header, job->request->headers) {
        add_file(job, header->name, header->text, false);
        add_options(&job->options, "-Xclang", "-remap-file");
        add_options(&job->options, "-Xclang",
                    arena_format(EMBEDDED_FOLDER "%s;%s", header->name, pass_file(header->text)));
    }
    add_options(&job->options, "-I", EMBEDDED_FOLDER);
}

static void add_folder(struct job *job, const char *folder)
{
    add_options(&job->options, "-I", folder);
    list_add(&job->folders, folder);
}

static void add_definition(struct job *job, const struct preprocessor_option *option)
{
    const char *name = arena_copy(option->value, word_length(option->value));
    add_options(&job->options, option->flag, option->value);
    macros_scan(&job->macros, arena_format("#define %s\n", option->value));
    /* Drivers differ on what quotes in a -D mean, so the probe's value is taken for such a macro.
     * If that has no quotes left, the driver read it as we do. Our definition is then the better
     * one, because the probe's has had the macros in it expanded too early. */
    const char *probed = macros_value(&job->macros, name);
    bool quoted = false;
    EACH_IN (other, job->request->preprocessor)
        quoted |=
            other->quoted && !strcmp(name, arena_copy(other->value, word_length(other->value)));
    quoted &= !probed || strpbrk(probed, "\"'");
    names_add(quoted ? &job->macros.tested : &job->macros.given, name);
}

static void read_options(struct job *job)
{
    const char *includes = "";
    EACH_IN (option, job->request->preprocessor) {
        if (!strcmp(option->flag, "-I"))
            add_folder(job, option->value);
        else if (!strcmp(option->flag, "-include"))
            includes = arena_format("%s#include \"%s\"\n", includes, option->value);
        else if (option->in_doubt)
            give_up("drivers differ on what the quotes in -D%.*s mean",
                    (int)strcspn(option->value, "="), option->value);
        else
            add_definition(job, option);
    }
    job->source = job->request->source;
    if (*includes)
        job->source = arena_format("%s#line 1\n%s", includes, text_after_mark(job->source));
    job->given_folders = job->folders.count;
    add_folder(job, ".");
    add_folder(job, dirname(arena_format("%s", job->request->assert_header)));
}

/* Returns Clang's first error, or NULL. The output goes on past an error. */
static const char *run_clang(struct job *job, const char *prelude, char **output)
{
    struct list command = {0};
    list_add(&command, CLANG);
    EACH_IN (option, job->unit->language)
        list_add(&command, *option);
    list_add(&command, "-E");
    add_options(&command, "-dD", "-dI");
    add_options(&command, "-w", "-DCLASSERT_INSTRUMENTING");
    add_options(&command, "-fno-caret-diagnostics", "-fno-crash-diagnostics");
    add_options(&command, arena_format("-fmacro-prefix-map=<stdin>=%s", macros_file(&job->macros)),
                "-fmacro-prefix-map=" EMBEDDED_FOLDER "=");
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
    if (!child_start(&child, (char **)command.items, job->source, strlen(job->source)))
        give_up("cannot run %s: %s", CLANG, strerror(errno));
    setrlimit(RLIMIT_FSIZE, &before);
    /* Clang expands a macro's arguments in memory before it writes anything of them. */
    prlimit(child.pid, RLIMIT_DATA, &(struct rlimit){MOST_MEMORY, MOST_MEMORY}, NULL);

    char *errors;
    int status = child_finish(&child, PATIENCE_SECONDS, output, &errors);
    *output = arena_adopt(*output);
    errors = arena_adopt(errors);
    if (strlen(*output) > LARGEST_SOURCE)
        too_large();
    if (!status)
        return NULL;
    if (strstr(errors, "LLVM ERROR: out of memory") || strstr(errors, "std::bad_alloc"))
        give_up("the source's macros need more than %d MiB to expand", MOST_MEMORY >> 20);
    const char *error = strstr(errors, "error");
    while (error && error > errors && error[-1] != '\n')
        error--;
    return error ? arena_copy(error, strcspn(error, "\n")) : "it crashed or took too long";
}

static void add_included(struct job *job, const char *path)
{
    char *text = file_read(path, NULL);
    if (!text)
        return;
    add_file(job, path, arena_adopt(text), true);
    const char *folder = dirname(arena_format("%s", path));
    EACH (char, other, job->folders)
        if (!strcmp(other, folder))
            return;
    list_add(&job->folders, folder);
}

/* What an #include finds if the working folder is left out, or NULL. */
static const char *text_elsewhere(const struct job *job, const char *name, const char **place)
{

    const char *text = NULL;
    *place = "the embedded headers";
    EACH_IN (header, job->request->headers)
        if (!strcmp(header->name, name))
            text = header->text;
    for (size_t i = 0; !text && i < job->given_folders; i++) {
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

/* Drivers search the working folder first, last or never. So a header that is both there and
 * elsewhere must be the same in both, and one that is only elsewhere must stay `absent` there. */
static void check_working_folder(struct job *job, struct name *searched, struct name **absent)
{
    EACH_NAME (include, searched) {
        const char *name = include->text, *place;
        const char *other = text_elsewhere(job, name, &place);
        char *here = other ? file_read(name, NULL) : NULL;
        if (here && strcmp(here, other) != 0)
            give_up(
                "%s is both in the working folder and in %s, and drivers differ on which they take",
                name, place);
        if (other && !here)
            names_add(absent, name);
        job->macros.changeable |= here && !is_working_folder(place);
        free(here);
    }
}

/* The paths at which a new file would take the place of one that was included. */
static struct name *find_absent(const struct job *job, struct name *entered)
{
    struct name *absent = NULL;
    EACH_NAME (file, entered) {
        const char *path = file->text;
        EACH (char, found_in, job->folders) {
            size_t length = strlen(found_in);
            if (strncmp(path, found_in, length) != 0)
                continue;
            EACH (char, folder, job->folders) {
                const char *other_path = arena_format("%s/%s", folder, path + length);
                if (access(other_path, F_OK))
                    names_add(&absent, other_path);
            }
        }
    }
    return absent;
}

static bool lacks_macros(struct job *job, struct answer *answer)
{
    answer->missing_macros = macros_missing(&job->macros);
    return answer->missing_macros.count > 0;
}

void preprocess(const struct request *request, struct answer *answer)
{
    struct job job = {.request = request, .unit = arena_new(sizeof *job.unit)};
    macros_start(&job.macros, request);
    add_file(&job, "", request->source, false);
    add_headers(&job);
    read_options(&job);
    ahead_scan_includes(&job.macros, job.source, job.folders);
    if (lacks_macros(&job, answer))
        return;

    /* Included files bring more names, which may change which files are included. */
    job.unit->language = macros_language(&job.macros, request);
    const char *version = macros_value(&job.macros, "__OPENCL_VERSION__");
    if (version && strtol(version, NULL, 10) >= 310)
        job.unit->printed_size_bits = request->address_bits == 32 ? 32 : 64;
    struct name *entered = NULL, *searched;
    const char *prelude, *error;
    do {
        char *output;
        struct name *now_entered = searched = NULL;
        prelude = macros_prelude(&job.macros);
        error = run_clang(&job, prelude, &output);
        expanded_read(output, job.unit, &now_entered, &searched);
        /* PoCL can never reuse a probe that has __FILE__, so only a program that uses it asks. */
        if (strstr(job.unit->text, UNKNOWN_FILE))
            names_add(&job.macros.tested, "__FILE__");
        EACH_NAME (file, now_entered)
            if (!names_find(entered, file->text))
                add_included(&job, names_add(&entered, file->text)->text);
        if (lacks_macros(&job, answer))
            return;
    } while (strcmp(prelude, macros_prelude(&job.macros)) != 0);
    struct name *absent = find_absent(&job, entered);
    check_working_folder(&job, searched, &absent);
    if (error)
        give_up("Clang cannot preprocess the source: %s", error);

    answer->unit = job.unit;
    EACH_NAME (path, absent)
        *APPEND(answer->absent) = path->text;
    answer->changeable = job.macros.changeable;
}
