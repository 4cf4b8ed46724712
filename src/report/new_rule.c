#include "report/new_rule.h"

#include "base/text.h"
#include "base/words.h"
#include "report/host.h"
#include "settings/suppressions.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

/* A rule is one line. */
static bool is_control(char c)
{
    return (unsigned char)c < ' ' && c != '\t';
}

/* The functions from here to put_file each write the pattern for a value. */

static void put_glob_part(FILE *out, const char *text, const char *end)
{
    for (; text < end; text++)
        if (strchr("*?[", *text))
            fprintf(out, "[%c]", *text);
        else
            fputc(is_control(*text) ? '?' : *text, out);
}

static void put_name(FILE *out, const char *text)
{
    put_glob_part(out, text, text + strlen(text));
}

static void put_code_part(FILE *out, const char *text, const char *end)
{
    for (; text < end; text++)
        if (*text == '*' || *text == '\\')
            fprintf(out, "\\%c", *text);
        else
            fputc(is_control(*text) ? '*' : *text, out);
}

static void put_code(FILE *out, const char *text)
{
    put_code_part(out, text + strspn(text, " \t"), text + strlen(text));
}

/* Sizes, counts and process ids differ between runs, and so does what a message says of a number
 * of launches. After its first line, a message quotes a compiler. */
static void put_message(FILE *out, const char *text)
{
    enum { LONGEST = 400 };
    const char *start = text;
    while (*text && !is_control(*text) && (text - start < LONGEST || *text != ' ')) {
        size_t length = strcspn(text, " \t\n\r:,([<");
        size_t number = strspn(text, digits);
        length += !length;
        if (number)
            fputc('*', out);
        if (number && !strncmp(text + number, " launch", strlen(" launch")))
            return;
        put_code_part(out, text + number, text + length);
        text += length;
    }
    if (*text)
        fputc('*', out);
}

/* The end of the path that is the same wherever the project lies. A host with no debug information
 * gives a place such as "app+0x1234", which moves with every edit. */
static void put_file(FILE *out, const char *path)
{
    path = host_short_path(path);
    if (*path == '/')
        path = strrchr(path, '/') + 1;
    while (!strncmp(path, "./", 2) || !strncmp(path, "../", 3))
        path = strchr(path, '/') + 1;
    const char *offset = strrchr(path, '+');
    if (offset && !strncmp(offset, "+0x", 3) &&
        !offset[3 + strspn(offset + 3, "0123456789abcdef")]) {
        put_glob_part(out, path, offset);
        fputs("+*", out);
    } else {
        put_name(out, path);
    }
}

struct draft {
    FILE *out;
    bool whole;
};

static void add(struct draft *rule, enum rule_field field, void (*put)(FILE *, const char *),
                const char *value)
{
    char *pattern;
    size_t size;
    if (!value || !*value)
        return;
    FILE *out = open_memstream(&pattern, &size);
    if (out)
        put(out, value);
    pattern = out ? text_close(out, &pattern, true) : NULL;
    rule->whole &= pattern != NULL;
    if (pattern && *pattern) {
        fprintf(rule->out, " %s=", rule_field_names[field]);
        if (strpbrk(pattern, " \t'\"\\"))
            words_put_quoted(rule->out, pattern);
        else
            fputs(pattern, rule->out);
    }
    free(pattern);
}

/* A fault gets the same rule whichever of its two places was recorded first. */
static bool is_mirrored(const struct fault *fault)
{
    if (!(kinds[fault->kind].traits & PLACES_SWAP) || !fault->other.message ||
        !fault->other.expression)
        return false;
    int order = strcmp(fault->expression, fault->other.expression);
    return (order ? order : strcmp(fault->at.function, fault->other.at.function)) > 0;
}

static void add_operation(struct draft *rule, const struct fault *fault)
{
    bool mirrored = is_mirrored(fault);
    add(rule, RULE_EXPRESSION, put_code, mirrored ? fault->other.expression : fault->expression);
    /* Barriers all read alike, and only the condition before them tells them apart. Two accesses
     * may each know their object by another name. */
    if (kinds[fault->kind].traits & KNOWN_BY_PAIR && fault->other.message)
        add(rule, RULE_OTHER, put_code, mirrored ? fault->expression : fault->other.expression);
    else
        add(rule, RULE_OBJECT, put_code, fault->object.name);
    if (fault->kind == KIND_BOUNDS || fault->kind == KIND_ACCESS)
        add(rule, RULE_ACCESS, put_code, access_name(fault->access));
}

static void add_words(struct draft *rule, const struct fault *fault)
{
    /* A fault about a whole kernel stands at its signature, whose edits don't concern it. */
    if (fault->kind == KIND_HAZARD || fault->kind == KIND_LEAK || fault->other.message)
        add(rule, RULE_SOURCE, put_code, fault->at.source);
    if (fault->object.name)
        add(rule, RULE_OBJECT, put_code, fault->object.name);
    else
        add(rule, RULE_MESSAGE, put_message, fault->message);
}

char *new_rule_for(const struct fault *fault)
{
    char *text;
    size_t size;
    struct draft rule = {open_memstream(&text, &size), true};
    if (!rule.out)
        return NULL;
    const struct location *at = is_mirrored(fault) ? &fault->other.at : &fault->at;
    fprintf(rule.out, "%s=%s", rule_field_names[RULE_KIND], kinds[fault->kind].name);
    /* Programs with no file are numbered in the order that the host makes them. */
    add(&rule, RULE_FILE, put_file, *at->file == '<' ? NULL : at->file);
    add(&rule, RULE_FUNCTION, put_name, at->function);
    add(&rule, RULE_KERNEL, put_name, fault->kernel);
    if (fault->expression && *fault->expression)
        add_operation(&rule, fault);
    else
        add_words(&rule, fault);
    return text_close(rule.out, &text, rule.whole);
}
