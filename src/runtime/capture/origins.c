#include "runtime/capture/origins.h"

#include "base/text.h"

#include <string.h>

static void follow_comments(struct origins *origins, const char *text)
{
    bool in_string = false;
    for (const char *at = text; *at; at++) {
        if (!in_string && !strncmp(at, origins->in_comment ? "*/" : "/*", 2)) {
            origins->in_comment = !origins->in_comment;
            at++;
        } else if (!origins->in_comment && !in_string && !strncmp(at, "//", 2)) {
            return;
        } else if (!origins->in_comment && *at == '\\' && at[1]) {
            at++;
        } else if (!origins->in_comment && *at == '"' &&
                   (in_string || at == text || at[-1] != '\'')) {
            in_string = !in_string;
        }
    }
}

static struct location locate(struct origins *origins, const char *text, unsigned number)
{
    const struct location *failure = origins->failure;
    if (failure->in_program.line == number && !strcmp(failure->in_program.file, origins->program))
        return *failure;
    return fault_location(&origins->strings, origins->program, &(struct place){"", number, text},
                          "");
}

void origins_see_line(struct origins *origins, FILE *out, const char *line, unsigned number)
{
    size_t length = strcspn(line, "\r\n");
    const char *text = fault_text(&origins->strings, "%.*s", (int)length, line);
    const char *first = text + strspn(text, " \t");
    if (*first && *first != '#' && !origins->continues) {
        struct location at = locate(origins, text, number);
        bool jumps =
            !origins->file || at.line != origins->line || strcmp(at.file, origins->file) != 0;
        if (jumps && !origins->in_comment) {
            text_put_line_directive(out, at.line, at.file);
            origins->file = at.file;
            origins->line = at.line;
        }
    }
    origins->line++;
    /* A #line has no effect in a branch that is not taken. */
    if (*first == '#' && first[1 + strspn(first + 1, " \t")] == 'e')
        origins->file = NULL;
    origins->continues = length && text[length - 1] == '\\';
    follow_comments(origins, text);
}
