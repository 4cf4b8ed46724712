#include "tester/script.h"

#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "data/format.h"
#include "settings/options.h"
#include "tester/memory.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>

struct reading {
    struct script *script;
    const char *word; /* the first of the comment */
    struct comment rest;
    unsigned end_of_test; /* the last line so far of the latest test */
};

__attribute__((format(printf, 2, 3))) static void complain(const struct reading *reading,
                                                           const char *format, ...)
{
    struct script *script = reading->script;
    va_list arguments;
    va_start(arguments, format);
    char *cause = must(text_vformat(format, arguments));
    va_end(arguments);
    *PUSH(&script->pool, script->mistakes) =
        pooled_format(&script->pool, "%s:%u: %s", script->path, reading->rest.line, cause);
    free(cause);
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

static const char *after_name(const char *text)
{
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return text;
}

static void read_step(struct reading *reading)
{
    struct script *script = reading->script;
    if (!script->tests.count) {
        complain(reading, "\"%s:\" has no \"//@ test\" before it", reading->word);
        return;
    }
    struct test *test = &script->tests.at[script->tests.count - 1];
    *PUSH(&script->pool, test->steps) =
        (struct step){strcmp(reading->word, "expect") != 0, reading->rest};
    reading->end_of_test = reading->rest.last_line;
}

/* A name may have colons. It ends at the last that a kernel and a range follow. */
static const char *end_of_test_name(const char *text)
{
    const char *found = strchr(text, ':');
    for (const char *colon = found; colon; colon = strchr(colon + 1, ':')) {
        const char *kernel = after_blanks(colon + 1), *end = after_name(kernel);
        const char *range = after_blanks(end), *rest = range + strspn(range, "0123456789x/+");
        rest = after_blanks(rest);
        if (end > kernel && range > end && isdigit((unsigned char)*range) &&
            (!*rest || *after_blanks(after_name(rest)) == '='))
            found = colon;
    }
    return found;
}

static void read_test(struct reading *reading)
{
    struct script *script = reading->script;
    const char *text = reading->rest.text, *colon = end_of_test_name(text), *end = colon;
    struct test *test = PUSH(&script->pool, script->tests);
    if (!colon) {
        complain(reading, "a colon is missing: write \"//@ test NAME: KERNEL RANGE ARGUMENTS\"");
        return;
    }
    while (end > text && isblank((unsigned char)end[-1]))
        end--;
    reading->rest.text = after_blanks(colon + 1);
    if (end == text)
        end = after_name(text = reading->rest.text);
    test->name = pooled_part(&script->pool, text, (size_t)(end - text));
    test->line = reading->rest.line;
    read_step(reading);
}

static text_array words_of(const struct reading *reading)
{
    struct pool *pool = &reading->script->pool;
    text_array words = {0};
    char **split = words_split(reading->rest.text);
    for (char **word = split; word && *word; word++)
        *PUSH(pool, words) = must(pool_copy(pool, *word));
    if (!words.count)
        complain(reading, split ? "nothing follows \"%s:\"" : "a quote after \"%s:\" is not closed",
                 reading->word);
    free(split);
    return words;
}

static void read_word_line(struct reading *reading)
{
    struct script *script = reading->script;
    word_lines *lines = !strcmp(reading->word, "options")  ? &script->options
                        : !strcmp(reading->word, "source") ? &script->sources
                                                           : &script->live_sources;
    *PUSH(&script->pool, *lines) = (struct word_line){words_of(reading), reading->rest.line};
}

static void read_needs(struct reading *reading)
{
    struct script *script = reading->script;
    unsigned line = reading->rest.line;
    bool joins_test = script->tests.count && line == reading->end_of_test + 1;
    if (joins_test)
        reading->end_of_test = reading->rest.last_line;
    text_array words = words_of(reading);
    EACH_IN (word, words)
        *PUSH(&script->pool, script->needs) =
            (struct need){*word, !strcmp(reading->word, "except"), line,
                          joins_test ? script->tests.at[script->tests.count - 1].line : 0};
}

static void read_mark(struct reading *reading)
{
    struct script *script = reading->script;
    text_array words = words_of(reading);
    if (words.count && kind_named(words.at[0]) == KIND_NONE)
        complain(reading, "there is no kind of fault \"%s\"", words.at[0]);
    *PUSH(&script->pool, script->marks) = reading->rest;
}

static void read_setting(struct reading *reading)
{
    struct script *script = reading->script;
    char *words[] = {pooled_format(&script->pool, "--%s=%s", reading->word, reading->rest.text),
                     NULL};
    struct options tried;
    int used;
    options_start(&tried, ".");
    char *error = options_parse(&tried, words, &used);
    if (error)
        complain(reading, "%s", error);
    *PUSH(&script->pool, script->settings) = words[0];
    options_free(&tried);
    free(error);
}

static void read_folder(struct reading *reading)
{
    text_array words = words_of(reading);
    reading->script->host_folder = words.count ? words.at[0] : NULL;
}

static void read_version(struct reading *reading)
{
    char *end;
    unsigned long version = strtoul(reading->rest.text, &end, 10);
    if (*end || !version || version > TEST_FORMAT_VERSION)
        complain(reading,
                 "this file is in version %s of the format, and " PACKAGE_STRING
                 " reads up to version %d",
                 reading->rest.text, TEST_FORMAT_VERSION);
}

static const struct directive {
    const char *word;
    void (*read)(struct reading *reading);
} directives[] = {
    {"test", read_test},
    {"then", read_step},
    {"expect", read_step},
    {"options", read_word_line},
    {"needs", read_needs},
    {"except", read_needs},
    {"here", read_mark},
    {"checks", read_setting},
    {"prove", read_setting},
    {"timeout", read_setting},
    {"version", read_version},
    {"source", read_word_line},
    {"live", read_word_line},
    {"folder", read_folder},
    {"compare", read_setting},
    {"tolerance", read_setting},
    {0},
};

static const struct directive *directive_of(const char *text)
{
    size_t length = (size_t)(after_name(text) - text);
    for (const struct directive *known = directives; known->word; known++)
        if (strlen(known->word) == length && !strncmp(known->word, text, length))
            return known;
    return NULL;
}

static bool has_open_brace(const char *text)
{
    long depth = 0;
    for (; *text; text++)
        depth += (*text == '{') - (*text == '}');
    return depth > 0;
}

/* A list in braces goes on in the comments of the next lines. Returns the last that was taken. */
static const struct comment *join(struct reading *reading, const struct comment *last,
                                  const struct comment *end)
{
    char *text = must(strdup(reading->rest.text));
    for (; last + 1 < end && last[1].line == last->last_line + 1 && !directive_of(last[1].text) &&
           has_open_brace(text);
         last++) {
        char *longer = must(text_format("%s\n%s", text, last[1].text));
        free(text);
        text = longer;
    }
    reading->rest.text = must(pool_adopt(&reading->script->pool, text));
    reading->rest.last_line = last->last_line;
    return last;
}

static void read_comments(struct script *script)
{
    struct reading reading = {.script = script};
    comment_array comments = comments_find(script->text, &script->pool);
    EACH_IN (comment, comments) {
        const struct directive *directive = directive_of(comment->text);
        const char *rest = after_blanks(after_name(comment->text));
        reading.rest = (struct comment){rest, comment->line, comment->last_line};
        if (!directive) {
            complain(&reading,
                     "unknown word \"%.*s\" after //@; the usual ones are test, then, expect, "
                     "options and needs",
                     (int)strcspn(comment->text, ":" BLANKS), comment->text);
            continue;
        }
        reading.word = directive->word;
        if (directive->read != read_test && *rest != ':') {
            complain(&reading, "a colon is missing after \"%s\"", directive->word);
            continue;
        }
        if (directive->read != read_test)
            reading.rest.text = after_blanks(rest + 1);
        comment += join(&reading, comment, comments.at + comments.count) - comment;
        directive->read(&reading);
        /* A later version's words would only bury this message. */
        if (directive->read == read_version && script->mistakes.count)
            return;
    }
    reading.rest.line = script->options.count ? script->options.at[0].line : 0;
    if (script->sources.count && script->options.count)
        complain(&reading, "in a file with \"source:\", the options go on that line");
}

void script_read(struct script *script, const char *path)
{
    *script = (struct script){.path = path, .text = ""};
    size_t size;
    char *text = file_read(path, &size);
    char *folder = text ? realpath(dirname(pooled_format(&script->pool, "%s", path)), NULL) : NULL;
    const char *problem = !folder ? strerror(errno)
                          : strlen(text) < size
                              ? "it has NUL bytes; if it is UTF-16, save it as UTF-8"
                              : NULL;
    if (problem) {
        *PUSH(&script->pool, script->mistakes) =
            pooled_format(&script->pool, "%s:1: cannot read the file: %s", path, problem);
    } else {
        script->folder = must(pool_copy(&script->pool, folder));
        script->text = must(pool_copy(&script->pool, text_after_mark(text)));
        read_comments(script);
    }
    free(folder);
    free(text);
}

void script_free(struct script *script)
{
    pool_free(&script->pool);
}

unsigned script_stage(const struct script *script, unsigned line)
{
    unsigned stage = 0;
    while (stage < script->options.count && script->options.at[stage].line < line)
        stage++;
    return stage;
}
