#include "instrument/expanded.h"

#include "base/text.h"
#include "instrument/arena.h"
#include "instrument/macros.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

struct reader {
    FILE *text;
    json_t *names, *name_numbers, *lines, *entered, *sought;
    json_t *own;         /* the macros that the source itself defined */
    struct list folders; /* of the files that are being included, the innermost last */
    json_t *definitions; /* macro: its packed #define line */
    json_int_t name;
    unsigned long line;
    bool past_predefined;
};

static bool starts(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static void keep_line(struct reader *reader, const char *line, size_t length)
{
    fwrite(line, 1, length, reader->text);
    fputc('\n', reader->text);
    json_array_append_new(reader->lines, json_integer(reader->name));
    json_array_append_new(reader->lines, json_integer((json_int_t)reader->line));
}

static void follow_marker(struct reader *reader, const char *file, const char *flags)
{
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
    json_t *name = text_pack(file, strlen(file));
    const char *key = json_string_value(name);
    if (starts(flags, " 1") && !embedded)
        json_object_set_new(reader->entered, key, json_true());
    if (!json_object_get(reader->name_numbers, key)) {
        json_object_set_new(reader->name_numbers, key,
                            json_integer((json_int_t)json_array_size(reader->names)));
        json_array_append(reader->names, name);
    }
    reader->name = json_integer_value(json_object_get(reader->name_numbers, key));
    json_decref(name);
}

static void collect_definitions(const struct reader *reader, const char *text, json_t *used)
{
    while (*text) {
        size_t length = word_length(text);
        const char *name = arena_copy(text, length);
        json_t *definition = json_object_get(reader->definitions, name);
        if (definition && !json_object_get(used, name)) {
            json_object_set(used, name, definition);
            collect_definitions(reader, arena_unpack(definition), used);
        }
        text += length ? length : 1;
    }
}

/* Clang leaves the macros in `#pragma unroll N` unexpanded, so they go along for the driver. */
static void keep_pragma(struct reader *reader, const char *pragma)
{
    json_t *used = json_object(), *definition;
    const char *name;
    if (!starts(pragma, "#pragma OPENCL") && !starts(pragma, "#pragma STDC"))
        collect_definitions(reader, pragma + strlen("#pragma"), used);
    json_object_foreach (used, name, definition) {
        const char *line = arena_unpack(definition);
        keep_line(reader, line, strlen(line));
    }
    keep_line(reader, pragma, strlen(pragma));
    json_object_foreach (used, name, definition) {
        const char *line = arena_format("#undef %s", name);
        keep_line(reader, line, strlen(line));
    }
    json_decref(used);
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
    size_t depth = reader->folders.count;
    if (*open == '"' && depth &&
        !access(arena_format("%s/%s", (char *)reader->folders.items[depth - 1], name), F_OK))
        return;
    if (*name != '/')
        json_object_set_new(reader->sought, json_string_value(text_pack(name, strlen(name))),
                            json_true());
}

static void define(struct reader *reader, const char *line, size_t length)
{
    const char *name = name_after(line, "#define ");
    if (reader->past_predefined && !json_object_get(reader->definitions, name))
        json_object_set_new(reader->own, name, json_true());
    json_object_set_new(reader->definitions, name, text_pack(line, length));
}

/* The parser and the driver define their own macros again, such as M_PI, so these must go again. */
static void undefine(struct reader *reader, const char *line, size_t length)
{
    const char *name = name_after(line, "#undef ");
    json_object_del(reader->definitions, name);
    if (reader->past_predefined && !json_object_get(reader->own, name))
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
        keep_pragma(reader, arena_copy(line + indent, length - indent));
    else if (reader->past_predefined && indent < length)
        keep_line(reader, line, length);
    reader->line++;
}

void expanded_read(const char *output, json_t *unit, json_t *entered, json_t *sought)
{
    struct buffer text;
    struct reader reader = {.text = buffer_open(&text),
                            .names = json_array(),
                            .name_numbers = json_object(),
                            .lines = json_array(),
                            .entered = entered,
                            .sought = sought,
                            .own = json_object(),
                            .definitions = json_object()};
    while (*output) {
        size_t length = strcspn(output, "\n");
        read_line(&reader, output, length);
        output += length + (output[length] == '\n');
    }
    const char *whole = buffer_close(&text);
    json_object_set_new(unit, "text", text_pack(whole, strlen(whole)));
    json_object_set_new(unit, "names", reader.names);
    json_object_set_new(unit, "lines", reader.lines);
    json_decref(reader.name_numbers);
    json_decref(reader.definitions);
    json_decref(reader.own);
}
