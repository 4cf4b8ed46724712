#include "base/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

char *text_vformat(const char *format, va_list arguments)
{
    char *text;
    return vasprintf(&text, format, arguments) < 0 ? NULL : text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *text_close(FILE *out, char **text, bool whole)
{
    if (!fclose(out) && whole)
        return *text;
    free(*text);
    return NULL;
}

static locale_t utf8;

static void make_locale(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

locale_t text_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    return utf8;
}

static void escape(FILE *out, const char *text, bool controls)
{
    enum { LAST_CODE_POINT = 0x10ffff };
    locale_t before = uselocale(text_locale());
    for (size_t left = strlen(text), length; left; text += length, left -= length) {
        wchar_t code;
        length = mbrtowc(&code, text, left, &(mbstate_t){0});
        if (length > left || code > LAST_CODE_POINT ||
            (controls && iswcntrl((wint_t)code) && code != '\t')) {
            fprintf(out, "\\x%02x", (unsigned char)*text);
            length = 1;
        } else {
            fwrite(text, 1, length, out);
        }
    }
    uselocale(before);
}

void text_put(FILE *out, const char *text)
{
    escape(out, text, true);
}

char *text_as_utf8(const char *text)
{
    char *valid;
    size_t size;
    FILE *out = open_memstream(&valid, &size);
    if (!out)
        return NULL;
    escape(out, text, false);
    return text_close(out, &valid, true);
}

json_t *text_as_json(const char *text)
{
    json_t *json = json_string(text);
    char *valid = json ? NULL : text_as_utf8(text);
    if (valid)
        json = json_string(valid);
    free(valid);
    return json;
}

json_t *text_pack(const char *bytes, size_t size)
{
    char *wide = malloc(2 * size + 1), *out = wide;
    if (!wide)
        return NULL;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte >= 0x80)
            *out++ = (char)(0xc0 | byte >> 6);
        *out++ = (char)(byte >= 0x80 ? byte & 0xbf : byte);
    }
    json_t *string = json_stringn_nocheck(wide, (size_t)(out - wide));
    free(wide);
    return string;
}

char *text_unpack(const json_t *string, size_t *size)
{
    const unsigned char *wide = (const unsigned char *)json_string_value(string);
    size_t length = json_string_length(string), count = 0;
    char *bytes = malloc(length + 1);
    if (!bytes)
        return NULL;
    for (size_t i = 0; i < length; i += 1 + (wide[i] >= 0x80))
        bytes[count++] = (char)(wide[i] < 0x80 ? wide[i] : wide[i] << 6 | (wide[i + 1] & 0x3f));
    bytes[count] = 0;
    if (size)
        *size = count;
    return bytes;
}

/* The escapes that compilers write into file names. */
static char unescape(const char **at)
{
    const char *in = *at;
    int digits = 0, code = 0;
    for (; digits < 3 && in[digits] >= '0' && in[digits] <= '7'; digits++)
        code = code * 8 + in[digits] - '0';
    *at += digits ? digits : 1;
    return (char)(digits ? code : *in == 'n' ? '\n' : *in == 'r' ? '\r' : *in == 't' ? '\t' : *in);
}

const char *text_line_directive(const char *line, unsigned long *number, char **file)
{
    const char *at = line + strspn(line, " \t");
    if (*at++ != '#')
        return NULL;
    at += strspn(at, " \t");
    if (!strncmp(at, "line", 4))
        at += 4 + strspn(at + 4, " \t");
    if (*at < '0' || *at > '9')
        return NULL;
    char *end;
    *number = strtoul(at, &end, 10);
    at = end + strspn(end, " \t");
    char *out = *file = *at == '"' ? calloc(strcspn(at++, "\n"), 1) : NULL;
    while (out && *at && *at != '\n') {
        char next = *at++;
        if (next == '"')
            break;
        if (next == '\\' && *at && *at != '\n')
            next = unescape(&at);
        *out++ = next;
    }
    return at;
}

/* The literal is plain ASCII, since compilers warn of bytes that are not UTF-8. A question mark is
 * escaped because two of them may start a trigraph. A quote is written in octal, since not every
 * compiler reads escapes here. */
void text_put_line_directive(FILE *out, unsigned line, const char *path)
{
    fprintf(out, "#line %u \"", line);
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (*c == '\\' || *c == '?')
            fprintf(out, "\\%c", *c);
        else if (*c < ' ' || *c > '~' || *c == '"')
            fprintf(out, "\\%03o", *c);
        else
            fputc(*c, out);
    }
    fputs("\"\n", out);
}

const char *text_after_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}

static bool path_ends_with(const char *path, const char *end)
{
    while (!strncmp(end, "./", 2))
        end += 2;
    const size_t whole = strlen(path), length = strlen(end);
    return length <= whole && !strcmp(path + whole - length, end) &&
           (length == whole || path[whole - length - 1] == '/');
}

bool text_paths_agree(const char *a, const char *b)
{
    return path_ends_with(a, b) || path_ends_with(b, a);
}
