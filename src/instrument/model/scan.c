#include "instrument/model/scan.h"

#include <string.h>

size_t word_length(const char *text)
{
    size_t length = 0;
    for (char c; (c = text[length]); length++)
        if (c != '_' && !(c >= '0' && c <= '9') && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z'))
            break;
    return length;
}

const char *source_skip(const char *at)
{
    if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
        return at + 2 + (at[1] == '\r' && at[2] == '\n');
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (*at != '"' && *at != '\'')
        return at + 1;
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}
