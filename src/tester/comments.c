#include "tester/comments.h"

#include "tester/memory.h"
#include "tester/patterns.h"
#include "tester/wrapping.h"

#include <ctype.h>

#define LINE_ENDS "\r\n"

/* No formatter is set to less than the first. Where lines are longer than the second, only part of
 * the file may have been formatted. */
enum { NARROWEST = 40, USUAL_WIDTH = 78 };

/* A comment of the source, of any sort. */
struct span {
    const char *line_start, *start, *end;
    unsigned line;
};

struct finding {
    ARRAY(struct span) spans;
    size_t width; /* that a formatter has wrapped the file at, at the least */
    comment_array found;
    struct pool *pool;
};

/* Returns what follows the literal, or the end of the line if it is not closed. */
static const char *after_literal(const char *at)
{
    char quote = *at++;
    for (; *at && *at != quote && !strchr(LINE_ENDS, *at); at++)
        at += *at == '\\' && at[1] && !strchr(LINE_ENDS, at[1]);
    return at + (*at == quote);
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* Past // or a block's opening, and what Doxygen adds to those. */
static const char *after_opening(const char *at)
{
    return at + 2 + strspn(at + 2, at[1] == '*' ? "*!<" : "/!<");
}

static const char *trimmed(const char *start, const char *end, struct pool *pool)
{
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    while (start < end && strchr(BLANKS, *start))
        start++;
    return pooled_part(pool, start, (size_t)(end - start));
}

/* What follows the @ of one of our comments, or NULL for another comment. Doxygen and file headers
 * have an @ too, so where the opening is not exactly ours, the words have to be. */
static const char *after_marker(const char *comment, struct pool *pool)
{
    static const char ours[] =
        "^[[:blank:]]*(expect|then|here|options|needs|except|checks|prove|timeout)[[:blank:]]*:"
        "|^[[:blank:]]*test([[:blank:]].*)?: *" NAME " +[0-9]"
        "|^[[:blank:]]+((test|expect|then|version|source|live|folder)([[:blank:]:]|$)|[a-z ]+:.*=)";
    if (!strncmp(comment, "//@", 3))
        return comment + 3;
    const char *at = after_blanks(after_opening(comment));
    return *at == '@' && pattern_finds(ours, pooled_part(pool, at + 1, strcspn(at + 1, LINE_ENDS)))
               ? at + 1
               : NULL;
}

/* A part of a comment ends where its line does, or at a further // that stands apart and outside
 * quotes. */
static const char *end_of_part(const char *at)
{
    while (*at && !(isblank((unsigned char)at[-1]) && !strncmp(at, "//", 2)))
        at = *at == '"' ? after_literal(at) : at + 1;
    return at;
}

static void find_spans(struct finding *finding, const char *at)
{
    const char *line_start = at, *block_end = at;
    for (unsigned line = 1; *at;) {
        if (*at == '\n' || *at == '\r') {
            size_t width = (size_t)(at - line_start);
            finding->width = width > finding->width ? width : finding->width;
            line += *at == '\n' || at[1] != '\n';
            line_start = ++at;
        } else if (at < block_end) {
            at++;
        } else if (!strncmp(at, "/*", 2)) {
            const char *close = strstr(at + 2, "*/");
            block_end = close ? close + 2 : at + strlen(at);
            *PUSH(finding->pool, finding->spans) =
                (struct span){line_start, at, close ? close : block_end, line};
        } else if (!strncmp(at, "//", 2)) {
            const char *end = at + strcspn(at, LINE_ENDS);
            *PUSH(finding->pool, finding->spans) = (struct span){line_start, at, end, line};
            at = end;
        } else {
            at = *at == '"' || *at == '\'' ? after_literal(at) : at + 1;
        }
    }
    finding->width = finding->width < USUAL_WIDTH ? finding->width : USUAL_WIDTH;
}

/* A formatter puts the rest right below, because its first word had no room above. At first it
 * leaves no blank after the slashes, which few people do. */
static bool is_laid_out(const struct finding *finding, const struct span *above,
                        const struct span *below, const char *rest)
{
    size_t indent = (size_t)(above->start - above->line_start);
    size_t joined = (size_t)(above->end - above->line_start) + 1 + strcspn(rest, BLANKS);
    bool has_tabs = memchr(above->line_start, '\t', indent) || *below->line_start == '\t';
    return (has_tabs || indent == (size_t)(below->start - below->line_start)) &&
           (has_tabs || joined > finding->width ||
            !isblank((unsigned char)*after_opening(below->start)));
}

/* The last of our comments in a line's text, or NULL if a remark ends it. */
static const char *last_part(const char *text, struct pool *pool)
{
    const char *part = after_marker(text, pool), *end;
    while (part && *(end = end_of_part(part)))
        part = after_marker(end, pool);
    return part ? trimmed(part, part + strlen(part), pool) : NULL;
}

/* The text that `span` adds to the comment above it, which is `text` so far; or NULL. */
static const char *rest_of(const struct finding *finding, const char *text, const struct span *span)
{
    struct pool *pool = finding->pool;
    const char *start = last_part(text, pool);
    if (!start || span->line != span[-1].line + 1 || span->start[1] != '/' ||
        after_blanks(span->line_start) != span->start)
        return NULL;
    const char *rest = trimmed(after_opening(span->start), span->end, pool);
    /* A break before a file's name, as in `a = @a.npy`, only looks like our opening. */
    if (after_marker(span->start, pool) && !pattern_finds("^@[^ ]+\\.npy", rest))
        return NULL;
    bool is_wrapped = is_laid_out(finding, span - 1, span, rest);
    /* One of several comments on a line, unless it stands alone and was commented out. */
    if (!strncmp(rest, "//", 2))
        return is_wrapped && pattern_finds("^//@( here|$)", rest) && !strncmp(start, "here", 4)
                   ? rest
                   : NULL;
    /* A list goes on after a loose opening, as it does after //@. */
    rest += *rest == '@' && wrapping_is_open(start);
    /* A bare //@ is a blank line, unless it came last of several. */
    bool goes_on = *start ? wrapping_goes_on(start, rest, is_wrapped) : !strncmp(rest, "here:", 5);
    return *rest && goes_on ? rest : NULL;
}

static void add_parts(struct finding *finding, const char *text, unsigned line, unsigned last_line)
{
    for (const char *start; *text && (start = after_marker(text, finding->pool));) {
        const char *part = trimmed(start, text = end_of_part(start), finding->pool);
        /* Doxygen opens and closes its groups with these. */
        bool is_doxygens = *start && strchr("{}", *start) && !part[1];
        if (*part && !is_doxygens)
            *PUSH(finding->pool, finding->found) = (struct comment){part, line, last_line};
    }
}

comment_array comments_find(const char *source, struct pool *pool)
{
    struct finding finding = {.width = NARROWEST, .pool = pool};
    find_spans(&finding, source);
    const struct span *end = finding.spans.at + finding.spans.count;
    for (const struct span *span = finding.spans.at; span < end; span++) {
        if (!after_marker(span->start, pool))
            continue;
        const char *text = trimmed(span->start, span->end, pool), *rest;
        unsigned line = span->line;
        for (; span + 1 < end && (rest = rest_of(&finding, text, span + 1)); span++)
            text = pooled_format(pool, "%s %s", text, rest);
        add_parts(&finding, text, line, span->line);
    }
    return finding.found;
}

const char *comments_start(const char *line, struct pool *pool)
{
    for (const char *at = line; (at = strstr(at, "//")); at++)
        if (after_marker(at, pool))
            return at;
    return NULL;
}
