/* Which line of which file a line of a program is said to come from. This needs no device. */
#include "../unit/tap.h"
#include "sources/copies.h"
#include "sources/matches.h"

#include <stdio.h>
#include <string.h>

#define KERNEL "kernel void k(global int *a)\n{\n    a[1] = 0;\n}\n"
#define IN_C "\"kernel void k(global int *a)\\n\"\n\"{\\n\"\n\"    a[1] = 0;\\n\"\n\"}\\n\""
#define PREFIX "#define A_MACRO_THAT_THE_HOST_PUTS_IN_FRONT_OF_ITS_SOURCE 12345678901234567890\n"

struct file {
    const char *name, *text;
    bool is_near;
};

/* Each row asks where the program's a[1] is. */
static const struct row {
    const char *description, *wanted, *program;
    unsigned line;
    struct file files[2];
} rows[] = {
    {"a whole file", "k.cl:3", KERNEL, 3, {{"k.cl", KERNEL, false}}},
    {"text in front and behind", "k.cl:3", PREFIX KERNEL PREFIX, 4, {{"k.cl", KERNEL, false}}},
    {"a file that is there twice", "k.cl:3", KERNEL KERNEL, 7, {{"k.cl", KERNEL, false}}},
    {"CRLF and a byte-order mark",
     "k.cl:4",
     KERNEL,
     3,
     {{"k.cl", "\xef\xbb\xbf\r\nkernel void k(global int *a)\r\n{\r\n\ta[1] = 0;\r\n}", false}}},
    {"C strings", "k.c:4", PREFIX KERNEL, 4, {{"k.c", "char q = '\"', *s =\n" IN_C ";", false}}},
    {"an array of lines, with comments",
     "k.c:3",
     KERNEL,
     3,
     {{"k.c", "{\"kernel void k(global int *a)\\n\", // \"\n\"{\\n\", /* \" */\n\"a[1] = 0;\\n}\"}",
       false}}},
    {"a string beside another argument",
     "k.c:3",
     KERNEL,
     3,
     {{"k.c", "build(" IN_C ", \"-w\");", false}}},
    {"continued lines",
     "k.c:2",
     KERNEL,
     3,
     {{"k.c", "\"kernel void k(global int *a)\\n{\\n\\\n a[1] = 0;\\n\\\n}\"", false}}},
    {"a raw string", "k.cpp:4", KERNEL, 3, {{"k.cpp", "auto s = R\"cl(\n" KERNEL ")cl\";", false}}},
    {"strings without line ends",
     "k.c:3",
     "kernel void k(global int *a){a[1] = 0;}",
     1,
     {{"k.c", "\"kernel void k(global int *a)\"\n\"{\"\n\"a[1] = 0;\"\n\"}\"", false}}},
    {"a macro's argument",
     "k.c:4",
     "kernel void k(global int *a) { a[1] = 0; }",
     1,
     {{"k.c", "s = SOURCE( // )\n" KERNEL ");", false}}},
    {"triple quotes", "k.py:5", KERNEL, 3, {{"k.py", "# it's\ns = r'''\n" KERNEL "'''", false}}},
    {"after a docstring", "k.py:4", KERNEL, 3, {{"k.py", "'Doc.'\n\"\"\"" KERNEL "\"\"\"", false}}},
    {"the longer piece",
     "b.cl:4",
     PREFIX KERNEL,
     4,
     {{"a.cl", KERNEL, false}, {"b.cl", PREFIX KERNEL, false}}},
    {"the host's own copy", "k.c:3", KERNEL, 3, {{"k.c", IN_C, true}, {"k.cl", KERNEL, false}}},
    {"the user's file, not a build's copy",
     "k.cl:3",
     KERNEL,
     3,
     {{"Build-debug/k.cl", KERNEL, false}, {"k.cl", KERNEL, false}}},
    {"even if that has more of the program",
     "k.cl:3",
     PREFIX KERNEL,
     4,
     {{"k.cl", KERNEL, false}, {"out/a/all.cl", PREFIX KERNEL, false}}},
    {"a file that only a build has", "build/k.cl:3", KERNEL, 3, {{"build/k.cl", KERNEL, false}}},

    {"not a cache's copy",
     "",
     KERNEL,
     3,
     {{"pyopencl-compiler-cache-v2/a/source.cl", KERNEL, false}}},
    {"not one of two copies", "", KERNEL, 3, {{"a.cl", KERNEL, false}, {"b.cl", KERNEL, false}}},
    {"nor of two in one file", "", KERNEL, 3, {{"k.c", IN_C ";\n" IN_C, true}}},
    {"not a file that has changed", "", KERNEL, 3, {{"k.cl", KERNEL "int f(void);", false}}},
    {"not a template",
     "",
     KERNEL,
     3,
     {{"k.py", "'kernel void k(global %s *a)\\n{\\n    a[1] = 0;\\n}\\n' % t", false}}},
    {"not a comment", "", KERNEL, 3, {{"k.c", "/* " IN_C " */", false}}},
    {"not a statement by chance",
     "",
     PREFIX "kernel void k(global int *a) {\na[1] = a[2] + a[3] + a[4] + a[5];\n}",
     3,
     {{"k.c", "\"a[1] = a[2] + a[3] + a[4] + a[5];\"", false}}},
    {"not for the text in front", "", PREFIX KERNEL, 1, {{"k.cl", KERNEL, false}}},
};

static unsigned doubt_of(const char *name)
{
    char folder[64];
    snprintf(folder, sizeof folder, "/%.*s", (int)(basename(name) - name), name);
    return copies_doubt_on_way_to(folder);
}

static void count_piece(const struct piece *piece, void *total)
{
    *(size_t *)total += piece->size;
}

/* A file may end anywhere: inside a string, an escape or a comment. */
static void test_cut_files(void)
{
    static const char text[] = "A(\"\\\\\" '\\'' /* */ R\"x(a)x\" '''b\\\r\n''' # c\n \"\\";
    size_t total = 0;
    for (int length = 0; length < (int)sizeof text; length++) {
        char cut[sizeof text];
        snprintf(cut, sizeof cut, "%.*s", length, text);
        pieces_find("k.c", cut, count_piece, &total);
        pieces_find("k.py", cut, count_piece, &total);
    }
    ok(total > sizeof text, "files that are cut short are read to their ends");
}

int main(void)
{
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        struct matches matches = {.program = piece_of(row->program)};
        for (const struct file *file = row->files; file < row->files + 2 && file->name; file++)
            matches_add_file(
                &matches, (struct searched_file){file->name, doubt_of(file->name), file->is_near},
                file->text);
        const struct candidate *place = matches_locate(&matches, row->line, "a[1]").certain;
        char found[64] = "";
        if (place)
            snprintf(found, sizeof found, "%s:%u", place->path, place->line);
        is_text(found, row->wanted, "%s", row->description);
        matches_free(&matches);
    }
    test_cut_files();
    return done_testing();
}
