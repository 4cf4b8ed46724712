#include "sources/pieces.h"

#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\r\n\f\v";
static const char name_characters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789abcdefghijklmnopqrstuvwxyz";

struct scanner {
    const char *at;
    unsigned line;
    bool is_python;

    /* The strings so far. Those from `run` on stand side by side, and so are one. Those from `list`
     * on have only commas between them, as the lines of a source do in an array. */
    struct piece found;
    size_t run, list;

    piece_visitor *visit;
    void *data;
};

bool pieces_may_be_in(const char *name)
{
    return !fnmatch("*.@(cl|clc|clh|ocl|opencl|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|py)", name,
                    FNM_EXTMATCH | FNM_CASEFOLD);
}

static void keep(struct scanner *scanner, char character)
{
    if (strchr(blanks, character))
        return;
    scanner->found.text[scanner->found.size] = character;
    scanner->found.lines[scanner->found.size++] = scanner->line;
}

static void step(struct scanner *scanner)
{
    scanner->line += *scanner->at == '\n' || (*scanner->at == '\r' && scanner->at[1] != '\n');
    scanner->at++;
}

static void take(struct scanner *scanner)
{
    keep(scanner, *scanner->at);
    step(scanner);
}

static bool is_at(const struct scanner *scanner, const char *text)
{
    return *scanner->at == *text && !strncmp(scanner->at, text, strlen(text));
}

static void offer(const struct scanner *scanner, size_t from)
{
    const struct piece *found = &scanner->found;
    if (from < found->size)
        scanner->visit(&(struct piece){found->text + from, found->lines + from, found->size - from},
                       scanner->data);
}

static void end_run(struct scanner *scanner, bool ends_list)
{
    offer(scanner, scanner->run);
    if (ends_list && scanner->list < scanner->run)
        offer(scanner, scanner->list);
    scanner->run = scanner->found.size;
    if (ends_list)
        scanner->list = scanner->run;
}

static bool skip_comment(struct scanner *scanner)
{
    if (is_at(scanner, scanner->is_python ? "#" : "//")) {
        scanner->at += strcspn(scanner->at, "\r\n");
        return true;
    }
    if (scanner->is_python || !is_at(scanner, "/*"))
        return false;
    const char *end = strstr(scanner->at + 2, "*/");
    for (end = end ? end + 2 : strchr(scanner->at, 0); scanner->at < end;)
        step(scanner);
    return true;
}

static void take_escape(struct scanner *scanner, bool is_raw)
{
    char letter = scanner->at[1];
    if (is_raw || !strchr("ntrfv\r\n\\\"'?", letter))
        keep(scanner, '\\');
    step(scanner);
    if (is_at(scanner, "\r\n"))
        step(scanner);
    if (!is_raw && strchr("ntrfv", letter))
        step(scanner);
    else
        take(scanner);
}

/* From the opening quote on. */
static void take_string(struct scanner *scanner, bool is_raw)
{
    char end[24] = {*scanner->at};
    size_t opening = 1, tag = strcspn(scanner->at + 1, "(\n");
    bool has_escapes = scanner->is_python || !is_raw;
    if (scanner->is_python && (is_at(scanner, "\"\"\"") || is_at(scanner, "'''"))) {
        memset(end, *end, opening = 3);
    } else if (!has_escapes && tag < sizeof end - 3 && scanner->at[1 + tag] == '(') {
        snprintf(end, sizeof end, ")%.*s\"", (int)tag, scanner->at + 1);
        opening = tag + 2;
    }
    scanner->at += opening;
    while (*scanner->at && !is_at(scanner, end) && (opening > 1 || *scanner->at != '\n'))
        if (has_escapes && *scanner->at == '\\' && scanner->at[1])
            take_escape(scanner, is_raw);
        else
            take(scanner);
    scanner->at += is_at(scanner, end) ? strlen(end) : 0;
}

/* SOURCE(kernel void f() { ... }), from the parenthesis on. The compiler drops the comments. */
static void offer_macro_argument(struct scanner scanner)
{
    size_t from = scanner.found.size;
    step(&scanner);
    for (int depth = 1; *scanner.at;) {
        if (skip_comment(&scanner))
            continue;
        if (!(depth += (*scanner.at == '(') - (*scanner.at == ')')))
            break;
        take(&scanner);
    }
    offer(&scanner, from);
}

static void scan_name(struct scanner *scanner)
{
    const char *name = scanner->at;
    size_t length = strspn(name, name_characters);
    char after = *(scanner->at += length);
    if (length <= 3 && (after == '"' || (after == '\'' && scanner->is_python))) {
        take_string(scanner, memchr(name, 'R', length) || memchr(name, 'r', length));
        return;
    }
    end_run(scanner, true);
    bool is_capitals = strcspn(name, "(abcdefghijklmnopqrstuvwxyz") == length;
    if (!scanner->is_python && after == '(' && is_capitals)
        offer_macro_argument(*scanner);
}

static void scan(struct scanner *scanner)
{
    while (*scanner->at) {
        char next = *scanner->at;
        size_t from = scanner->found.size;
        if (skip_comment(scanner))
            continue;
        if (next == '"' || next == '\'') {
            take_string(scanner, false);
            /* In Python, strings that stand side by side may also be statements of their own. */
            if (scanner->is_python && from > scanner->run)
                offer(scanner, from);
        } else if (strchr(name_characters, next)) {
            scan_name(scanner);
        } else {
            if (next != '\\' && !strchr(blanks, next))
                end_run(scanner, next != ',');
            step(scanner);
        }
    }
    end_run(scanner, true);
}

struct piece piece_of(const char *text)
{
    size_t room = strlen(text) + 1;
    struct scanner scanner = {.at = text_after_mark(text),
                              .line = 1,
                              .found = {malloc(room), calloc(room, sizeof(unsigned)), 0}};
    while (scanner.found.text && scanner.found.lines && *scanner.at)
        take(&scanner);
    return scanner.found;
}

void piece_free(struct piece *piece)
{
    free(piece->text);
    free(piece->lines);
    *piece = (struct piece){0};
}

void pieces_find(const char *name, const char *text, piece_visitor *visit, void *data)
{
    struct scanner scanner = {.at = text_after_mark(text),
                              .line = 1,
                              .is_python = !fnmatch("*.py", name, FNM_CASEFOLD),
                              .found = piece_of(text),
                              .visit = visit,
                              .data = data};
    if (scanner.found.size) {
        offer(&scanner, 0);
        scanner.found.size = 0;
        scan(&scanner);
    }
    piece_free(&scanner.found);
}
