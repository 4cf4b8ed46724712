#include "instrument/frontend/expanded.h"

#include "base/text.h"
#include "instrument/model/arena.h"
#include "instrument/model/scan.h"

#include <fnmatch.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

struct reader {
    FILE *text;
    struct preprocessed *unit;
    struct name **entered, **searched;
    struct name *files;       /* the value of each is its index in the unit's names */
    struct name *own;         /* the macros that the source itself defined */
    struct name *definitions; /* the value of each macro is its #define line */
    struct list folders;      /* of the files that are being included, the innermost last */
    unsigned file;
    unsigned long line;
    bool past_predefined;
    bool in_clangs_own; /* the lines are its predefined macros, or its default header */
};

static bool starts(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static void keep_line(struct reader *reader, const char *line, size_t length)
{
    fwrite(line, 1, length, reader->text);
    fputc('\n', reader->text);
    *APPEND(reader->unit->lines) = reader->file;
    *APPEND(reader->unit->lines) = (unsigned)reader->line;
}

static void follow_marker(struct reader *reader, const char *file, const char *flags)
{
    reader->in_clangs_own = !strcmp(file, "<built-in>") || strstr(file, "/opencl-c");
    if (!strcmp(file, "<stdin>")) {
        reader->past_predefined |= starts(flags, " 2");
        file = "";
    }
    if (!reader->past_predefined)
        return;
    if (starts(flags, " 1"))
        list_add(&reader->folders, dirname(arena_copy(file, strlen(file))));
    else if (starts(flags, " 2") && reader->folders.count)
        reader->folders.count--;
    bool embedded = starts(file, EMBEDDED_FOLDER);
    file += embedded ? strlen(EMBEDDED_FOLDER) : 0;
    if (starts(flags, " 1") && !embedded)
        names_add(reader->entered, file);
    struct name *name = names_add(&reader->files, file);
    if (!name->value) {
        unsigned *index = arena_new(sizeof *index);
        *index = (unsigned)reader->unit->names.count;
        name->value = index;
        *APPEND(reader->unit->names) = name->text;
    }
    reader->file = *(const unsigned *)name->value;
}

static void collect_definitions(const struct reader *reader, const char *text, struct name **used)
{
    while (*text) {
        size_t length = word_length(text);
        const char *name = arena_copy(text, length);
        const struct name *definition = names_find(reader->definitions, name);
        if (definition && !names_find(*used, name)) {
            names_add(used, name)->value = definition->value;
            collect_definitions(reader, definition->value, used);
        }
        text += length ? length : 1;
    }
}

/* The user's warnings are for the original. In a twin they would fall on our code too. */
static const char *without_warnings(const char *pragma)
{
    return fnmatch("#pragma @(clang|GCC) diagnostic @(warning|error|fatal) \"*", pragma,
                   FNM_EXTMATCH)
               ? pragma
               : arena_format("#pragma clang diagnostic ignored %s", strchr(pragma, '"'));
}

/* Clang leaves the macros in `#pragma unroll N` unexpanded, so their definitions are kept around it
 * for the driver. */
static void keep_pragma(struct reader *reader, const char *pragma)
{
    struct name *used = NULL;
    if (!starts(pragma, "#pragma OPENCL") && !starts(pragma, "#pragma STDC"))
        collect_definitions(reader, pragma + strlen("#pragma"), &used);
    EACH_NAME (macro, used)
        keep_line(reader, macro->value, strlen(macro->value));
    keep_line(reader, pragma, strlen(pragma));
    EACH_NAME (macro, used) {
        const char *line = arena_format("#undef %s", macro->text);
        keep_line(reader, line, strlen(line));
    }
}

static const char *name_after(const char *line, const char *directive)
{
    line += strlen(directive);
    return arena_copy(line, word_length(line));
}

/* Every driver finds a quoted name beside the file that includes it. */
static void note_include(struct reader *reader, const char *line)
{
    const char *open = line + strcspn(line, "\"<");
    const char *name = arena_copy(open + 1, strcspn(open + 1, "\">\n"));
    struct preprocessed *unit = reader->unit;
    *APPEND(unit->includes) =
        (struct include_line){unit->names.at[reader->file], (unsigned)reader->line, name};
    size_t depth = reader->folders.count;
    if (*open == '"' && depth &&
        !access(arena_format("%s/%s", (char *)reader->folders.items[depth - 1], name), F_OK))
        return;
    if (*name != '/')
        names_add(reader->searched, name);
}

static void keep_definition(struct reader *reader, const char *line, size_t length)
{
    struct preprocessed *unit = reader->unit;
    if (reader->past_predefined || !reader->in_clangs_own)
        *APPEND(unit->definitions) =
            (struct definition){(unsigned)unit->lines.count / 2, arena_copy(line, length)};
}

static void define(struct reader *reader, const char *line, size_t length)
{
    const char *name = name_after(line, "#define ");
    keep_definition(reader, line, length);
    if (reader->past_predefined && !names_find(reader->definitions, name))
        names_add(&reader->own, name);
    names_add(&reader->definitions, name)->value = arena_copy(line, length);
}

/* An #undef of a predefined macro such as M_PI stays in the text, because the parser and the driver
 * will define that macro again. */
static void undefine(struct reader *reader, const char *line, size_t length)
{
    const char *name = name_after(line, "#undef ");
    keep_definition(reader, line, length);
    names_remove(&reader->definitions, name);
    if (reader->past_predefined && !names_find(reader->own, name))
        keep_line(reader, line, length);
}

static void read_line(struct reader *reader, const char *line, size_t length)
{
    char *file;
    const char *flags = text_line_directive(line, &reader->line, &file);
    if (flags) {
        if (file)
            follow_marker(reader, arena_adopt(file), flags);
        return;
    }
    size_t indent = strspn(line, " \t");
    if (starts(line, "#define "))
        define(reader, line, length);
    else if (starts(line, "#undef "))
        undefine(reader, line, length);
    else if (reader->past_predefined && (starts(line, "#include") || starts(line, "#import")))
        note_include(reader, line);
    else if (reader->past_predefined && starts(line + indent, "#pragma"))
        keep_pragma(reader, without_warnings(arena_copy(line + indent, length - indent)));
    else if (reader->past_predefined && indent < length)
        keep_line(reader, line, length);
    reader->line++;
}

void expanded_read(const char *output, struct preprocessed *unit, struct name **entered,
                   struct name **searched)
{
    struct buffer text;
    struct reader reader = {
        .text = buffer_open(&text), .unit = unit, .entered = entered, .searched = searched};
    unit->names.count = unit->lines.count = unit->includes.count = unit->definitions.count = 0;
    while (*output) {
        size_t length = strcspn(output, "\n");
        read_line(&reader, output, length);
        output += length + (output[length] == '\n');
    }
    unit->text = buffer_close(&text);
}
