#include "tester/confine.h"

#include "base/files.h"
#include "data/format.h"
#include "tester/memory.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *confine_path(struct reader *reader, const char *name)
{
    const char *folder = reader->script->folder;
    size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    bool leaves = *name == '/' || strstr(pooled_format(reader->pool, "/%s/", name), "/../");
    char *path = leaves ? NULL : realpath(pooled_format(reader->pool, "%s/%s", folder, name), NULL);
    if (!path && !leaves)
        mistake(reader, "cannot read %s: %s", name, strerror(errno));
    path = path ? must(pool_adopt(reader->pool, path)) : NULL;
    if (!path || strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        mistake(reader, "%s is outside the test's folder", name);
    struct stat about;
    if (stat(path, &about) || !S_ISREG(about.st_mode))
        mistake(reader, "%s is not a plain file", name);
    return path;
}

/* Takes out what the compiler does before it looks for directives: trigraphs and line splices. */
static char *spliced(struct pool *pool, const char *in)
{
    char *text = pooled_part(pool, in, strlen(in)), *out = text;
    while (*in) {
        bool is_trigraph = in[0] == '?' && in[1] == '?' && (in[2] == '=' || in[2] == '/');
        char letter = (char)(!is_trigraph ? *in : in[2] == '=' ? '#' : '\\');
        in += is_trigraph ? 3 : 1;
        const char *end = in + (letter == '\\' ? strspn(in, " \t\v\f") : 0);
        if (letter == '\\' && (*end == '\n' || *end == '\r'))
            in = end + 1 + (end[0] + end[1] == '\r' + '\n');
        else
            *out++ = (char)(letter == '\r' ? '\n' : letter);
    }
    *out = 0;
    return text;
}

static const regex_t *include_pattern(void)
{
    static regex_t pattern;
    static bool compiled;
    if (!compiled && !(compiled = include_pattern_compile(&pattern)))
        must(NULL);
    return &pattern;
}

static const char *check(struct reader *reader, const char *name, text_array *seen)
{
    *PUSH(reader->pool, *seen) = name;
    size_t size;
    char *text = file_read(confine_path(reader, name), &size);
    if (!text)
        mistake(reader, "cannot read %s: %s", name, strerror(errno));
    text = must(pool_adopt(reader->pool, text));
    if (strlen(text) < size)
        mistake(reader, "%s has NUL bytes", name);
    regmatch_t match;
    for (const char *at = spliced(reader->pool, text);
         !regexec(include_pattern(), at, 1, &match, 0); at += match.rm_eo) {
        char header[NAME_MAX + 1];
        int length = 0;
        const char *found = at + match.rm_so;
        sscanf(found, "#include \"%255[-+._A-Za-z0-9]\"%n", header, &length);
        if (!length)
            mistake(reader, "%s may read a file outside the test's folder: %.*s", name,
                    (int)strcspn(found, "\n"), found);
        bool known =
            !strcmp(header, "assert.cl") &&
            access(pooled_format(reader->pool, "%s/assert.cl", reader->script->folder), F_OK);
        EACH_IN (other, *seen)
            known |= !strcmp(*other, header);
        if (!known)
            check(reader, pooled_format(reader->pool, "%s", header), seen);
    }
    return text;
}

const char *confine_source(struct reader *reader, const char *name)
{
    return check(reader, name, &(text_array){0});
}
