#include "tester/builds.h"

#include "base/files.h"
#include "classert.h"
#include "data/format.h"
#include "tester/checkout.h"
#include "tester/confine.h"
#include "tester/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

static const char *plain_folder(struct builder *builder, const char *folder)
{
    struct pool *pool = &builder->script->pool;
    EACH_IN (alias, builder->aliases)
        if (!strcmp(alias->real, folder))
            return alias->given;
    int descriptor = strpbrk(folder, BLANKS "\"'\\") ? open(folder, O_PATH | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return folder;
    const char *given = pooled_format(pool, "/proc/%d/fd/%d", getpid(), descriptor);
    *PUSH(pool, builder->aliases) = (struct alias){given, folder};
    return given;
}

void builder_print(const struct builder *builder, const char *text)
{
    while (*text) {
        const struct alias *found = NULL;
        EACH_IN (alias, builder->aliases)
            if (!strncmp(text, alias->given, strlen(alias->given)) &&
                text[strlen(alias->given)] == '/')
                found = alias;
        size_t length = found ? strlen(found->given) : 1 + strcspn(text + 1, "/");
        fwrite(found ? found->real : text, 1, found ? strlen(found->real) : length, stderr);
        text += length;
    }
}

static bool defines_same(const char *a, const char *b)
{
    size_t length = strcspn(a, "=(");
    return a[1] == 'D' && length == strcspn(b, "=(") && !strncmp(a, b, length);
}

/* Adds options as single words. A folder is taken from `base`, unless that is NULL. A macro that is
 * defined again loses its earlier value, which the compiler would warn of. */
static void add_words(struct builder *builder, text_array *all, text_array words, const char *base)
{
    struct pool *pool = &builder->script->pool;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.at[i], *equals;
        if (strlen(word) == 2 && *word == '-' && strchr("DUI", word[1]) && i + 1 < words.count)
            word = pooled_format(pool, "%s%s", word, words.at[++i]);
        if (!strncmp(word, "-I", 2)) {
            const char *folder = word + 2;
            if (base && *folder != '/' && strcmp(base, ".") != 0)
                folder = pooled_format(pool, "%s/%s", base, folder);
            word = pooled_format(pool, "-I %s", plain_folder(builder, folder));
        } else if ((equals = strchr(word, '=')) && strpbrk(word, BLANKS) && !strpbrk(word, "\"'")) {
            word = pooled_format(pool, "%.*s=\"%s\"", (int)(equals - word), word, equals + 1);
        }
        EACH_IN (earlier, *all)
            if (**earlier && defines_same(*earlier, word))
                *earlier = "";
        *PUSH(pool, *all) = word;
    }
}

/* The command line's options come last, so that its definitions win. */
static const char *finish_options(struct builder *builder, text_array all)
{
    const char *text = "";
    add_words(builder, &all, builder->flags, builder->first_folder);
    EACH_IN (word, all)
        if (**word)
            text = pooled_format(&builder->script->pool, "%s%s%s", text, *text ? " " : "", *word);
    return text;
}

static void note_failure(struct builder *builder, struct build *build, cl_program program,
                         cl_int status)
{
    struct script *script = builder->script;
    size_t size = 0;
    if (program)
        clGetProgramBuildInfo(program, builder->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = must(pool_new(&script->pool, size + 1));
    if (size)
        clGetProgramBuildInfo(program, builder->device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    build->log = pooled_format(&script->pool, "%s: the build failed: %s\n%s%s", script->path,
                               classert_error_name(status), log,
                               *log && log[strlen(log) - 1] != '\n' ? "\n" : "");
    build->lacking = device_lacks_logged(builder->device, log, &script->pool);
    if (program)
        clReleaseProgram(program);
}

/* Returns NULL on failure. */
static cl_program compile(struct builder *builder, struct build *build, const char *source,
                          const char *options, bool separate)
{
    const struct device *device = builder->device;
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!status)
        status = separate
                     ? clCompileProgram(program, 1, &device->id, options, 0, NULL, NULL, NULL, NULL)
                     : clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (status)
        note_failure(builder, build, program, status);
    return status ? NULL : program;
}

static void build_file(struct builder *builder, struct build *build, unsigned stage)
{
    struct script *script = builder->script;
    const char *folder = dirname(pooled_format(&script->pool, "%s", script->path));
    const char *usual[] = {"-DCLASSERT_TEST", "-I", folder};
    text_array all = {0};
    add_words(builder, &all, (text_array){usual, 3}, NULL);
    for (unsigned i = 0; i < stage; i++)
        add_words(builder, &all, script->options.at[i].words, folder);
    char *source = file_read_source(script->path, &(size_t){0});
    if (!source) {
        build->log = pooled_format(&script->pool, "%s: %s\n", script->path, strerror(errno));
        return;
    }
    build->program = compile(builder, build, source, finish_options(builder, all), false);
    free(source);

    /* A file that says what it needs is taken at its word. */
    const struct instrumented *unit =
        build->program ? builder->device->library->unit_of(build->program, NULL) : NULL;
    if (unit && unit->recipe.unit && !script->needs.count)
        build->lacking =
            device_lacks_enabled(builder->device, unit->recipe.unit->text, &script->pool);
}

/* The saved text, with the user's files as they are now in the place of the lines that name them.
 */
static const char *live_source(struct reader *reader, const struct checkout *checkout,
                               const char *name)
{
    char *saved = file_read(confine_path(reader, name), NULL);
    if (!saved)
        mistake(reader, "cannot read %s: %s", name, strerror(errno));
    const char *source = "", *rest = must(pool_adopt(reader->pool, saved));
    for (const char *line; (line = strstr(rest, "\n" LIVE_FILE));) {
        const char *start = line + strlen("\n" LIVE_FILE), *end = start + strcspn(start, "\r\n");
        const char *path =
            checkout_path(checkout, pooled_part(reader->pool, start, (size_t)(end - start)));
        char *text = file_read_source(path, &(size_t){0});
        if (!text)
            mistake(reader, "--live cannot read %s, from %s: %s", path, checkout->folder,
                    strerror(errno));
        source = pooled_format(
            reader->pool, "%s%s\n%s", source,
            checkout_text(checkout, pooled_part(reader->pool, rest, (size_t)(line - rest))), text);
        free(text);
        rest = end;
    }
    return pooled_format(reader->pool, "%s%s", source, checkout_text(checkout, rest));
}

static text_array live_options(struct pool *pool, const struct checkout *checkout, text_array saved)
{
    text_array options = {0};
    EACH_IN (word, saved) {
        const bool is_path =
            word > saved.at && (!strcmp(word[-1], "-I") || !strcmp(word[-1], "-include"));
        *PUSH(pool, options) = is_path ? checkout_path(checkout, *word)
                               : !strncmp(*word, "-I", 2) && (*word)[2]
                                   ? pooled_format(pool, "-I%s", checkout_path(checkout, *word + 2))
                                   : checkout_text(checkout, *word);
    }
    return options;
}

/* FILE OPTION... The checkout is NULL unless the build is for --live. */
static cl_program compile_unit(struct builder *builder, struct build *build, struct reader *reader,
                               text_array words, const struct checkout *live, bool separate)
{
    text_array all = {0}, options = {words.at + 1, words.count - 1};
    const char *source, *here[] = {"-I."};
    if (live) {
        source = live_source(reader, live, words.at[0]);
        options = live_options(reader->pool, live, options);
    } else {
        EACH_IN (option, options)
            if (!option_is_portable(*option))
                mistake(reader, "a capture may not have the option \"%s\"", *option);
        source = confine_source(reader, words.at[0]);
        add_words(builder, &all, (text_array){here, 1}, NULL);
    }
    add_words(builder, &all, options, NULL);
    if (live) {
        here[0] = pooled_format(reader->pool, "-I%s/" LIVE_HEADERS, builder->script->folder);
        add_words(builder, &all, (text_array){here, !access(here[0] + 2, F_OK)}, NULL);
    }
    return compile(builder, build, source, finish_options(builder, all), separate);
}

/* Drivers look for headers in the working folder too, so that becomes the capture's or the host's.
 */
static void build_units(struct builder *builder, struct build *build, struct reader *reader)
{
    struct script *script = builder->script;
    bool live = builder->live && script->live_sources.count && script->host_folder;
    word_lines lines = live ? script->live_sources : script->sources;
    reader_start(reader, (struct comment){.text = "", .line = lines.at[0].line});
    if (builder->live && !live)
        reader_say(reader,
                   "note: no file of this program is known, so --live builds the saved one");
    if (!builder->first_folder)
        builder->first_folder = pool_adopt(&script->pool, get_current_dir_name());
    const struct checkout checkout =
        live ? checkout_find(script, must((char *)builder->first_folder))
             : (struct checkout){.folder = script->folder};
    const char *folder = checkout.folder;
    if (checkout.ours)
        reader_say(reader, "note: --live builds from %s", checkout.ours);
    else if (live)
        reader_say(reader,
                   "note: none of the program's files is in %s, so --live builds from %s, where "
                   "the capture was made",
                   builder->first_folder, folder);
    if (chdir(folder))
        mistake(reader, "cannot go to %s: %s", folder, strerror(errno));
    cl_program *units = must(pool_new(&script->pool, lines.count * sizeof(cl_program)));
    cl_uint count = 0;
    for (; count < lines.count; count++) {
        reader_start(reader, (struct comment){.text = "", .line = lines.at[count].line});
        if (!(units[count] = compile_unit(builder, build, reader, lines.at[count].words,
                                          live ? &checkout : NULL, lines.count > 1)))
            break;
    }
    if (lines.count == 1) {
        build->program = units[0];
        return;
    }
    if (count == lines.count) {
        cl_int status;
        cl_program linked = clLinkProgram(builder->device->context, 1, &builder->device->id, "",
                                          count, units, NULL, NULL, &status);
        if (status)
            note_failure(builder, build, linked, status);
        build->program = status ? NULL : linked;
    }
    while (count)
        clReleaseProgram(units[--count]);
}

static void build_capture(struct builder *builder, struct build *build)
{
    jmp_buf escape;
    struct reader reader = {
        .script = builder->script, .pool = &builder->script->pool, .escape = &escape};
    if (!setjmp(escape))
        build_units(builder, build, &reader);
}

struct build *builder_get(struct builder *builder, unsigned stage)
{
    struct script *script = builder->script;
    if (!builder->stages)
        builder->stages =
            must(pool_new(&script->pool, (script->options.count + 1) * sizeof *builder->stages));
    struct build *build = &builder->stages[stage];
    if (!build->tried && script->sources.count)
        build_capture(builder, build);
    else if (!build->tried)
        build_file(builder, build, stage);
    build->tried = true;
    return build;
}

void builder_forget(struct builder *builder, unsigned stage)
{
    if (!builder->stages)
        return;
    if (builder->stages[stage].program)
        clReleaseProgram(builder->stages[stage].program);
    builder->stages[stage] = (struct build){0};
}
