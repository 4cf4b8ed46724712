#include "tester/faults.h"

#include "base/text.h"
#include "base/words.h"
#include "report/render.h"
#include "tester/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

struct expected {
    struct comment comment;
    char **words; /* the kind comes first */
    bool came;
};

/* The library calls back with no pointer of ours. */
static const struct builder *builder;
static bool is_strict, any_unexpected;
static ARRAY(struct expected) expected;
static char *marks;
static const char *test = "";
static unsigned launch, launch_line;
static const struct reference *noted;

/* A source line is quoted without its //@ comments, or an expectation would meet itself. */
static const char *code_of(const char *line, struct pool *pool)
{
    const char *comment = line ? comments_start(line, pool) : NULL;
    while (comment && comment > line && isblank((unsigned char)comment[-1]))
        comment--;
    return comment ? pooled_part(pool, line, (size_t)(comment - line)) : line;
}

/* The host's lines are ours, and of no use to the user. */
static const char *text_of(const struct fault *fault, bool with_source, struct pool *pool)
{
    struct fault shown = fault_without_host(fault);
    shown.range.dimensions = 0;
    shown.launch = fault->launch ? launch : 0;
    shown.at.source = with_source ? code_of(fault->at.source, pool) : "";
    shown.other.at.source = with_source ? code_of(fault->other.at.source, pool) : "";
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    render(out, &shown, false);
    return must(pool_adopt(pool, text_close(out, &text, true)));
}

/* A number is not found in a longer one. */
static bool contains(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at++)
        if (!(at > text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)*at)) &&
            !(isdigit((unsigned char)at[length - 1]) && isdigit((unsigned char)at[length])))
            return true;
    return !length;
}

/* Each FIELD=VALUE that is true of a fault. */
static text_array facts_of(const struct fault *fault, struct pool *pool)
{
    text_array facts = {0};
    const uint64_t *id = fault->item.global;
    const char *calls = "";
    const struct caller *caller;
    const struct named_value *value;
#define FACT(...) (*PUSH(pool, facts) = pooled_format(pool, __VA_ARGS__))
    FACT("message=%s", fault->message);
    FACT("line=%u", fault->at.line);
    FACT("function=%s", fault->at.function);
    FACT("kernel=%s", fault->kernel);
    FACT("test=%s", test);
    if (fault->other.message)
        FACT("other=%+lld", (long long)fault->other.at.line - fault->at.line);
    FACT("count=%" PRIu64, fault->count);
    FACT("id=%" PRIu64 ",%" PRIu64 ",%" PRIu64, id[0], id[1], id[2]);
    LL_FOREACH (fault->callers, caller)
        calls = pooled_format(pool, "%s%s%s", calls, *calls ? "," : "", caller->at.function);
    FACT("via=%s", calls);
    LL_FOREACH (fault->values, value)
        FACT("value=%s = %s", value->name, value->value);
    return facts;
}

/* WORD$ has to end a line of the text, or one of the facts. */
static bool ends_with(const char *text, text_array facts, const char *word, struct pool *pool)
{
    size_t length = strlen(word);
    if (!length || word[length - 1] != '$')
        return false;
    const char *ending = pooled_format(pool, "%.*s\n", (int)length - 1, word);
    EACH_IN (fact, facts)
        if (contains(pooled_format(pool, "%s\n", *fact), ending))
            return true;
    return contains(text, ending);
}

static bool matches(const struct fault *fault, char **words, const char *text, struct pool *pool)
{
    static const char without[] = "without=";
    if (kind_named(*words) != fault->kind)
        return false;
    text_array facts = facts_of(fault, pool);
    while (*++words) {
        bool holds = strncmp(*words, without, strlen(without))
                         ? contains(text, *words) || ends_with(text, facts, *words, pool)
                         : !contains(text, *words + strlen(without));
        EACH_IN (fact, facts)
            holds |= !strcmp(*fact, *words);
        if (!holds)
            return false;
    }
    return true;
}

/* Each mark stands for one report. */
static bool meets_mark(const struct fault *fault, struct pool *pool)
{
    const struct script *script = builder->script;
    bool met = false;
    for (size_t i = 0; !met && i < script->marks.count; i++) {
        if (marks[i] == '1' || script->marks.at[i].line != fault->at.line ||
            strcmp(fault->at.file, must(pool_adopt(pool, text_as_utf8(script->path)))) != 0)
            continue;
        char **words = must(words_split(script->marks.at[i].text));
        if ((met = matches(fault, words, text_of(fault, false, pool), pool)))
            marks[i] = '1';
        free(words);
    }
    return met;
}

/* A line of PRINT is no fault, except in a file whose marks list its lines. */
static bool fails_test(enum kind kind)
{
    bool marked = false;
    EACH_IN (mark, builder->script->marks)
        marked |= !strncmp(mark->text, kinds[kind].name, strlen(kinds[kind].name));
    return kinds[kind].status != NO_FAULT || marked || (kind == KIND_UNCHECKED && is_strict);
}

static bool take(const struct fault *fault)
{
    struct pool pool = {0};
    const char *text = text_of(fault, true, &pool);
    if (noted && fault->reference == noted->text) {
        builder_print(builder, text);
        pool_free(&pool);
        return true;
    }
    bool wanted = meets_mark(fault, &pool);
    EACH_IN (one, expected)
        if (matches(fault, one->words, text, &pool))
            wanted = one->came = true;
    if (!wanted) {
        builder_print(builder, text);
        if (launch_line != fault->at.line && fault->launch && kinds[fault->kind].status != NO_FAULT)
            fprintf(stderr, "%s:%u: note: launched here\n", builder->script->path, launch_line);
        any_unexpected |= fault->no_checks || fails_test(fault->kind);
    }
    pool_free(&pool);
    return wanted;
}

void faults_start(const struct builder *files, bool strict)
{
    builder = files;
    is_strict = strict;
    size_t count = builder->script->marks.count;
    marks = memset(must(pool_new(&builder->script->pool, count + 1)), '-', count);
    builder->device->library->take_reports(take);
}

void faults_only_note(const struct reference *reference)
{
    noted = reference;
}

void faults_set_launch(const char *name, unsigned number, unsigned line)
{
    launch_line = line;
    test = name;
    launch = number;
}

bool faults_expect(struct reader *reader)
{
    const char *before = reader->at;
    if (!reader_take(reader, "fault") || reader_peek(reader) == '=') {
        reader->at = before;
        return false;
    }
    char **words = words_split(reader->at);
    if (!words)
        mistake(reader, "a quote is not closed");
    *PUSH(reader->pool, expected) = (struct expected){reader->comment, words, false};
    if (!*words)
        reader_expected(reader, "a kind of fault, such as bounds");
    if (kind_named(*words) == KIND_NONE)
        mistake(reader, "there is no kind of fault \"%s\"", *words);
    return true;
}

bool faults_came(enum kind kind)
{
    EACH_IN (one, expected)
        if (one->came && kind_named(*one->words) == kind)
            return true;
    return false;
}

bool faults_end(struct reader *reader, bool cut_short)
{
    bool passed = !any_unexpected;
    EACH_IN (one, expected) {
        reader_start(reader, one->comment);
        if (!one->came && !cut_short) {
            reader_say(reader, "the expected fault did not come: %s", one->comment.text);
            passed = false;
        }
        free(one->words);
    }
    expected.at = NULL;
    expected.count = 0;
    any_unexpected = false;
    test = "";
    return passed;
}

char *faults_marks(void)
{
    return marks;
}
