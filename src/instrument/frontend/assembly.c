#include "instrument/frontend/assembly.h"

#include "instrument/model/arena.h"
#include "instrument/model/scan.h"

#include <stdbool.h>
#include <string.h>

/* asm volatile (TEMPLATE : OUTPUTS : INPUTS : CLOBBERS) */
enum part { TEMPLATE, OUTPUTS, INPUTS, CLOBBERS };

static size_t token_length(const char *at)
{
    size_t word = word_length(at);
    return word ? word : (size_t)(source_skip(at) - at);
}

static bool is_keyword(const char *at)
{
    static const char *const keywords[] = {"asm", "__asm", "__asm__"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (word_length(at) == strlen(keywords[i]) && !strncmp(at, keywords[i], word_length(at)))
            return true;
    return false;
}

/* A device's own class of registers, as in "=l" or "{v0}", becomes the general one. */
static void generalise(char *constraint, size_t length)
{
    if (strspn(constraint, "=+&%,0123456789gimnr") >= length || *constraint == '[')
        return;
    size_t modifiers = strspn(constraint, "=+&%");
    memset(constraint + modifiers, 'r', length - modifiers);
}

static void neutralise(char *at)
{
    while (word_length(at) || (*at && strchr(" \t\n", *at)))
        at += token_length(at);
    if (*at++ != '(')
        return;
    enum part part = TEMPLATE;
    for (size_t depth = 1, length; *at && depth; at += length) {
        length = token_length(at);
        depth += *at == '(';
        depth -= *at == ')';
        if (depth != 1)
            continue;
        if (*at == ':')
            part++;
        else if (part == CLOBBERS && (*at == '"' || *at == ','))
            memset(at, ' ', length);
        else if (part != TEMPLATE && *at == '"' && length > 2)
            generalise(at + 1, length - 2);
    }
}

char *assembly_made_neutral(const char *text)
{
    char *copy = arena_copy(text, strlen(text));
    for (char *at = copy; *at; at += token_length(at))
        if (is_keyword(at))
            neutralise(at);
    return copy;
}
