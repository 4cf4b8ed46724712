#include "runtime/prepare/insertions.h"

#include "base/text.h"
#include "report/insertions.h"
#include "runtime/process.h"
#include "sources/sources.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* As often as one program is likely to have one line of a file. */
enum { MOST_PARTS = 64 };

struct finding {
    const char *text;
    struct insertion *insertion;
    struct pool *pool;
};

static void add_part(const struct finding *finding, struct line_part part)
{
    struct insertion *insertion = finding->insertion;
    if (!insertion->in_program.at)
        insertion->in_program.at = pool_new(finding->pool, MOST_PARTS * sizeof part);
    if (insertion->in_program.at && insertion->in_program.count < MOST_PARTS)
        insertion->in_program.at[insertion->in_program.count++] = part;
}

/* Reports number the lines as a #line has said. After one with a file name they give that name, and
 * the instrumenter finds the place. */
static void add_span(size_t start, size_t end, void *data)
{
    const struct finding *finding = data;
    const char *line = text_after_mark(finding->text), *first = finding->text + start;
    unsigned long number = 1;
    bool is_named = false;
    for (size_t length; line + (length = strcspn(line, "\r\n")) < first;) {
        char *name = NULL;
        unsigned long next;
        number = text_line_directive(line, &next, &name) ? next : number + 1;
        is_named |= name != NULL;
        free(name);
        line += length + 1 + !strncmp(line + length, "\r\n", 2);
    }
    const char *last = finding->text + end, *line_end = line + strcspn(line, "\r\n");
    struct line_part part = {.line = (unsigned)number};
    if (line + strspn(line, " \t") < first || start == end)
        part.before = pool_adopt(finding->pool, strndup(line, (size_t)(first - line)));
    if (last + strspn(last, " \t") < line_end)
        part.through = pool_adopt(finding->pool, strndup(line, (size_t)(last - line)));
    if (!is_named)
        add_part(finding, part);
}

insertion_array insertions_for(const char *name, const char *alias, const char *text,
                               struct pool *pool)
{
    const struct insertion_request *request;
    insertion_array insertions = {0};
    LL_COUNT(options.insertions, request, insertions.count);
    if (!insertions.count ||
        !(insertions.at = pool_new(pool, insertions.count * sizeof *insertions.at)))
        return (insertion_array){0};
    struct insertion *insertion = insertions.at + insertions.count;
    LL_FOREACH (options.insertions, request) {
        *--insertion = (struct insertion){.kind = request->kind,
                                          .file = request->file,
                                          .line = request->line,
                                          .expression = request->expression};
        struct finding finding = {text, insertion, pool};
        if (!strcmp(request->file, name) || (alias && !strcmp(request->file, alias)))
            add_part(&finding, (struct line_part){.line = request->line});
        else if (*request->file != '<')
            sources_find_line(name, text,
                              (struct file_line){request->file, request->path, request->line},
                              add_span, &finding);
    }
    return insertions;
}

insertion_array insertions_for_unit(const char *name, const char *alias,
                                    const struct preprocessed *unit, struct pool *pool)
{
    return unit && unit->files.count ? insertions_for(name, alias, unit->files.at[0].text, pool)
                                     : (insertion_array){0};
}

void insertions_report(const struct instrumented *instrumented)
{
    const struct insertion_request *request;
    unsigned count;
    if (!instrumented)
        return;
    LL_COUNT(options.insertions, request, count);
    EACH_IN (outcome, instrumented->insertions) {
        unsigned number = count;
        LL_FOREACH (options.insertions, request)
            if (--number == outcome->number)
                insertion_report_outcome(request, outcome);
    }
}
