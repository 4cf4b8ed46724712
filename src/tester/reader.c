#include "tester/reader.h"

#include "base/text.h"
#include "tester/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter & 0x80;
}

void reader_start(struct reader *reader, struct comment comment)
{
    reader->comment = comment;
    reader->at = comment.text;
    reader->argument = NULL;
}

void reader_say(const struct reader *reader, const char *format, ...)
{
    unsigned line = reader->comment.line;
    for (const char *at = reader->comment.text; at < reader->at; at++)
        line += *at == '\n';
    va_list arguments;
    va_start(arguments, format);
    char *cause = must(text_vformat(format, arguments));
    va_end(arguments);
    text_put(stderr, pooled_format(reader->pool, "%s:%u: %s%s%s", reader->script->path, line,
                                   reader->argument ? reader->argument : "",
                                   reader->argument ? ": " : "", cause));
    fputc('\n', stderr);
    free(cause);
}

void reader_expected(struct reader *reader, const char *what)
{
    if (!reader_peek(reader))
        mistake(reader, "expected %s, but the line ends", what);
    mistake(reader, "expected %s, not \"%.*s\"", what, (int)strcspn(reader->at, BLANKS),
            reader->at);
}

char reader_peek(struct reader *reader)
{
    reader->at += strspn(reader->at, BLANKS);
    return *reader->at;
}

bool reader_take(struct reader *reader, const char *token)
{
    size_t length = strlen(token);
    reader_peek(reader);
    if (strncmp(reader->at, token, length) != 0 ||
        (is_in_name(token[length - 1]) && is_in_name(reader->at[length])))
        return false;
    reader->at += length;
    return true;
}

void reader_expect(struct reader *reader, const char *token)
{
    if (!reader_take(reader, token))
        reader_expected(reader, pooled_format(reader->pool, "\"%s\"", token));
}

bool reader_take_call(struct reader *reader, const char *word, const char *bracket)
{
    const char *before = reader->at;
    if (reader_take(reader, word) && reader_take(reader, bracket))
        return true;
    reader->at = before;
    return false;
}

const char *reader_name(struct reader *reader, const char *what)
{
    if (!is_in_name(reader_peek(reader)) || isdigit((unsigned char)*reader->at))
        reader_expected(reader, what);
    const char *start = reader->at;
    while (is_in_name(*reader->at))
        reader->at++;
    return pooled_part(reader->pool, start, (size_t)(reader->at - start));
}

size_t reader_count(struct reader *reader, const char *what)
{
    if (!isdigit((unsigned char)reader_peek(reader)))
        reader_expected(reader, what);
    char *end;
    errno = 0;
    size_t count = strtoul(reader->at, &end, 10);
    if (errno)
        mistake(reader, "%.*s is too large", (int)(end - reader->at), reader->at);
    reader->at = end;
    return count;
}

unsigned reader_sizes(struct reader *reader, const char *what, size_t sizes[3])
{
    for (unsigned count = 1; count <= 3; count++, reader->at++) {
        sizes[count - 1] = reader_count(reader, what);
        if (*reader->at != 'x')
            return count;
    }
    mistake(reader, "%s has more than three dimensions", what);
}
