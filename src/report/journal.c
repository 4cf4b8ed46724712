#include "report/journal.h"

#include "base/files.h"
#include "base/set.h"
#include "base/text.h"
#include "report/host.h"
#include "report/json.h"
#include "report/nest.h"
#include "report/new_rule.h"
#include "report/picture.h"
#include "report/render.h"
#include "stacks/frames.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

static const struct schema place_schema =
    STRUCT_SCHEMA(struct journal_place, FIELD(struct journal_place, name),
                  FIELD(struct journal_place, path), FIELD(struct journal_place, line),
                  FIELD(struct journal_place, function), FIELD(struct journal_place, source),
                  FIELD(struct journal_place, note), FIELD(struct journal_place, listed_path),
                  FIELD(struct journal_place, listed_line), FIELD(struct journal_place, is_found));

#define ENTRY struct journal_entry
const struct schema journal_entry_schema = STRUCT_SCHEMA(
    ENTRY, FIELD(ENTRY, matched), FIELD(ENTRY, kind), FIELD(ENTRY, is_fault),
    FIELD(ENTRY, has_expression), FIELD(ENTRY, title), FIELD(ENTRY, details), FIELD(ENTRY, rule),
    NESTED(ENTRY, at, place_schema), NESTED(ENTRY, saved, place_schema),
    NESTED(ENTRY, other, place_schema), NESTED(ENTRY, host, place_schema),
    NESTED(ENTRY, calls, ARRAY_OF(place_schema)), NESTED(ENTRY, stack, ARRAY_OF(place_schema)),
    FIELD(ENTRY, record), FIELD(ENTRY, trace), NESTED(ENTRY, statements, ARRAY_OF(place_schema)));

static struct set *written;

static bool wants_faults(const struct tally *tally)
{
    return *tally->sarif || *tally->new_rules || *tally->page;
}

static bool any_wants_faults(void)
{
    bool wanted = false;
    for (size_t level = 0; nest_tally(level); level++)
        wanted |= wants_faults(nest_tally(level));
    return wanted;
}

bool journal_feeds_page(void)
{
    bool wanted = false;
    for (size_t level = 0; nest_tally(level); level++)
        wanted |= *nest_tally(level)->page;
    return wanted;
}

void journal_note_loss(void)
{
    for (size_t level = 0; nest_tally(level); level++)
        nest_tally(level)->journal_has_gaps = true;
}

static void append(const struct journal_entry *entry)
{
    char *json = schema_write(&journal_entry_schema, entry);
    char *line = json ? text_format("%s\n", json) : NULL;
    struct tally *tally;
    for (size_t level = 0; (tally = nest_tally(level)); level++) {
        if (!*tally->journal || (!entry->matched && !wants_faults(tally)) ||
            (entry->trace && !*tally->page))
            continue;
        int descriptor =
            file_lift(open(tally->journal, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
        if (descriptor < 0 || !line || !file_write(descriptor, line, strlen(line)))
            tally->journal_has_gaps = true;
        if (descriptor >= 0)
            close(descriptor);
    }
    free(line);
    free(json);
}

void journal_add_match(const struct suppression *rule)
{
    append(&(struct journal_entry){.matched = rule->place});
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

/* A #line may name a file from the host's working folder, or from the project's. */
static const char *find(struct fault *own, const char *path)
{
    char found[PATH_MAX];
    if (!path || !*path || *path == '<')
        return NULL;
    if (realpath(path, found))
        return pool_copy(&own->pool, found);
    for (size_t level = 0; *path != '/' && nest_tally(level); level++) {
        const char *joined =
            pool_adopt(&own->pool, text_format("%s/%s", nest_tally(level)->folder, path));
        if (joined && realpath(joined, found))
            return pool_copy(&own->pool, found);
    }
    return NULL;
}

static struct journal_place place_of(struct fault *own, const struct location *at, const char *note)
{
    const char *path = find(own, at->path);
    return (struct journal_place){.name = unless_empty(at->file),
                                  .path = path,
                                  .line = at->line,
                                  .function = unless_empty(at->function),
                                  .source = unless_empty(at->source),
                                  .note = note,
                                  .listed_path = at->saved.file ? at->saved.file : path,
                                  .listed_line = at->saved.file ? at->saved.line : at->line,
                                  .is_found = at->in_program.file};
}

static journal_places calls_of(struct fault *own, const struct fault *fault)
{
    const struct caller *caller;
    size_t count;
    LL_COUNT(fault->callers, caller, count);
    journal_places calls = {pool_new(&own->pool, (count + 1) * sizeof *calls.at), 0};
    for (caller = fault->callers; caller && calls.at; caller = caller->next)
        calls.at[calls.count++] = place_of(own, &caller->at, NULL);
    return calls;
}

static journal_places stack_of(struct fault *own, const struct fault *fault)
{
    const struct frames *frames = stack_frames(fault->host);
    journal_places stack = {0};
    if (frames)
        stack.at = pool_new(&own->pool, (frames->count + 1) * sizeof *stack.at);
    for (; stack.at && stack.count < frames->count; stack.count++) {
        struct location at = host_frame_place(own, &frames->at[stack.count]);
        stack.at[stack.count] = place_of(own, &at, NULL);
    }
    return stack;
}

static const char *details_of(struct fault *own, const struct fault *fault)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        render_details(out, fault);
    return pool_adopt(&own->pool, out ? text_close(out, &text, true) : NULL);
}

static const char *record_of(struct fault *own, const struct fault *fault)
{
    json_t *record = fault_as_object(fault);
    char *text = picture_add_to(record, fault) ? json_dumps(record, JSON_COMPACT) : NULL;
    json_decref(record);
    return pool_adopt(&own->pool, text);
}

static void describe(struct journal_entry *entry, struct fault *own, const struct fault *fault,
                     const struct location *host)
{
    entry->kind = kinds[fault->kind].name;
    entry->title = fault_text(own, "%s%s", kinds[fault->kind].heading, fault->message);
    entry->details = details_of(own, fault);
    entry->at = place_of(own, &fault->at, NULL);
    if (fault->at.saved.file)
        entry->saved = place_of(own,
                                &(struct location){.file = fault->at.saved.file,
                                                   .path = fault->at.saved.file,
                                                   .line = fault->at.saved.line},
                                fault_text(own, "a saved copy of %s", fault->at.file));
    if (fault->other.message)
        entry->other = place_of(own, &fault->other.at, fault->other.message);
    const char *note = render_launch(own, fault), *label = stack_label(fault->host);
    entry->host = place_of(own, host, label ? fault_text(own, "%s, during %s", note, label) : note);
    entry->calls = calls_of(own, fault);
    entry->stack = stack_of(own, fault);
    entry->record = journal_feeds_page() ? record_of(own, fault) : NULL;
}

void journal_add_fault(const struct fault *fault, bool is_fault)
{
    if (fault->kind == KIND_PRINT || !any_wants_faults())
        return;
    struct fault own = {0};
    struct journal_entry entry = {.is_fault = is_fault,
                                  .has_expression = unless_empty(fault->expression)};
    struct location host = host_place(&own, fault->host);
    const char *key = fault_text(&own, "%s\n%s:%u %s", fault_key(&own, fault), host.file, host.line,
                                 entry.has_expression ? "" : fault->message);
    if (!own.pool.failed && !set_find(written, key)) {
        entry.rule = pool_adopt(&own.pool, new_rule_for(fault));
        describe(&entry, &own, fault, &host);
        if (!own.pool.failed && set_add(&written, key))
            append(&entry);
        else
            own.pool.failed = true;
    }
    if (own.pool.failed)
        journal_note_loss();
    fault_free(&own);
}

void journal_add_trace(const struct fault *heading, const struct location *statements, size_t count,
                       const char *json)
{
    struct fault own = {0};
    struct journal_entry entry = {.kind = kinds[heading->kind].name,
                                  .title = heading->message,
                                  .details = "",
                                  .at = place_of(&own, &heading->at, NULL),
                                  .trace = json};
    for (const struct note *note = heading->notes; note; note = note->next)
        entry.details = fault_text(&own, "%s%s\n", entry.details, note->text);
    journal_places *places = &entry.statements;
    places->at = pool_new(&own.pool, (count + 1) * sizeof *places->at);
    for (; places->at && places->count < count; places->count++)
        places->at[places->count] = place_of(&own, &statements[places->count], NULL);
    if (own.pool.failed)
        journal_note_loss();
    else
        append(&entry);
    fault_free(&own);
}

void journal_add_failed_test(const char *path, unsigned line, const char *title, const char *output)
{
    if (!any_wants_faults())
        return;
    struct fault own = {0};
    struct location at = {.file = fault_text(&own, "%s", path), .path = path, .line = line};
    struct journal_entry entry = {.kind = JOURNAL_TEST,
                                  .is_fault = true,
                                  .title = fault_text(&own, "test failed: %s", title),
                                  .details = fault_text(&own, "%s", output),
                                  .at = place_of(&own, &at, NULL)};
    append(&entry);
    if (own.pool.failed)
        journal_note_loss();
    fault_free(&own);
}
