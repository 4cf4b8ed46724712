#include "report/command.h"

#include "base/files.h"
#include "base/text.h"

#include <argz.h>
#include <errno.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char python[] = "@(python|pypy)*([0-9.dmtu])";
static const char other_interpreters[] =
    "@(bun|deno|dotnet|java|julia|lua|luajit|mono|node|nodejs|octave|perl|php|ruby|tclsh)*([0-9.])";

/* The words of the command line, each with its terminator. */
struct words {
    const char *all;
    size_t size;
    const char *at;
};

static const char *next_word(struct words *words)
{
    return words->at = words->at ? argz_next(words->all, words->size, words->at) : NULL;
}

/* python3 -u -W ignore -m pytest. After -c or a lone -, the script is no file. */
static void put_python_script(struct words *words, FILE *out)
{
    const char *word;
    while ((word = next_word(words)) && *word == '-') {
        const char *option = word + 1 + strcspn(word + 1, "cmWX");
        if (word[1] == '-' || !word[1] || *option == 'c')
            return;
        const char *value = !*option ? NULL : option[1] ? option + 1 : next_word(words);
        if (*option != 'm' || !value)
            continue;
        fprintf(out, " -m %s", value);
        /* Our own module runs the script that follows. */
        if (strcmp(value, "classert") != 0)
            return;
    }
    if (word)
        fprintf(out, " %s", word);
}

/* An option that we do not know may take the next word as its value, which may be anything. */
static void put_script(struct words *words, FILE *out)
{
    const char *word;
    while ((word = next_word(words)) && !fnmatch("@(-jar|-D*=*|-Xm*|--*=*)", word, FNM_EXTMATCH))
        if (!fnmatch("--@(eval|print)=*", word, FNM_EXTMATCH))
            return;
    if (word && *word != '-')
        fprintf(out, " %s", word);
}

static char *name;

static void find_name(void)
{
    size_t size, length;
    char *line = file_read("/proc/self/cmdline", &size), *text;
    FILE *out = line ? open_memstream(&text, &length) : NULL;
    if (out) {
        struct words words = {line, size, line};
        fputs(line, out);
        if (!fnmatch(python, basename(line), FNM_EXTMATCH))
            put_python_script(&words, out);
        else if (!fnmatch(other_interpreters, basename(line), FNM_EXTMATCH))
            put_script(&words, out);
        name = text_close(out, &text, true);
    }
    free(line);
}

const char *command_name(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_name);
    return name ? name : program_invocation_name;
}
