#include "instrument/insert/expand.h"

#include "base/child.h"
#include "instrument/model/arena.h"

#include <errno.h>
#include <string.h>

/* Clang writes the declarations of its default header first. */
#define START "classert_text_starts"

enum { PATIENCE_SECONDS = 20 };

static char *input_for(const struct preprocessed *unit, size_t line, const char *text)
{
    struct buffer input;
    FILE *out = buffer_open(&input);
    EACH_IN (definition, unit->definitions)
        if (definition->line <= line)
            fprintf(out, "%s\n", definition->text);
    fprintf(out, "#line %u\n" START " %s\n", unit->lines.at[2 * line + 1], text);
    return buffer_close(&input);
}

const char *expand(const struct preprocessed *unit, size_t line, const char *text,
                   const char **error)
{
    static const char *const last[] = {"-E", "-P", "-w", "-", NULL};
    struct list command = {0};
    list_add(&command, CLANG);
    EACH_IN (option, unit->language)
        list_add(&command, *option);
    for (size_t i = 0; i < sizeof last / sizeof *last; i++)
        list_add(&command, last[i]);
    const char *input = input_for(unit, line, text);
    struct child child;
    if (!child_start(&child, (char **)command.items, input, strlen(input)))
        give_up("cannot run %s: %s", CLANG, strerror(errno));
    char *output, *errors;
    const int status = child_finish(&child, PATIENCE_SECONDS, &output, &errors);
    char *start = strstr(arena_adopt(output), START);
    const char *said = strstr(arena_adopt(errors), "error: ");
    if (status || !start) {
        said = said ? said + strlen("error: ") : "Clang crashed or took too long";
        *error = arena_copy(said, strcspn(said, "\n"));
        return NULL;
    }
    for (char *end = start; (end = strchr(end, '\n'));)
        *end = ' ';
    return start + strlen(START);
}
