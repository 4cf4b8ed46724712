#include "report/fault.h"

#include "base/text.h"
#include "report/host_folder.h"
#include "sources/sources.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

const char *fault_text(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* A fault that repeats is made anew each time, and most of its texts are plain copies. */
    bool is_copy = !strcmp(format, "%s");
    char *made = is_copy ? NULL : text_vformat(format, arguments);
    const char *bytes = is_copy ? va_arg(arguments, const char *) : made;
    va_end(arguments);
    const char *text = bytes && is_ascii(bytes)
                           ? pool_copy(&fault->pool, bytes)
                           : pool_adopt(&fault->pool, bytes ? text_as_utf8(bytes) : NULL);
    free(made);
    return text ? text : "";
}

const char *fault_place(struct fault *fault, const struct location *at)
{
    return at->line ? fault_text(fault, "%s:%u", at->file, at->line) : at->file;
}

bool is_same_line(const struct location *a, const struct location *b)
{
    return a->line == b->line && !strcmp(a->file, b->file);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *key_of_access(struct fault *own, const struct location *at,
                                 const char *expression, enum access_mode access)
{
    return fault_text(own, "%s\n%u\n%s\n%u\n%s\n%s\n%s\n%d", or_empty(at->file), at->line,
                      or_empty(at->in_program.file), at->in_program.line, or_empty(at->function),
                      or_empty(at->source), or_empty(expression), access);
}

const char *fault_key(struct fault *own, const struct fault *fault)
{
    return fault_text(
        own, "%d\n%s\n%s\n%s\n%s", fault->kind, fault->kernel, or_empty(fault->object.name),
        key_of_access(own, &fault->at, fault->expression, fault->access),
        key_of_access(own, &fault->other.at, fault->other.expression, fault->other.access));
}

static void find_file(struct fault *fault, struct location *at, const struct place *place,
                      const char *words)
{
    struct origin origin = sources_locate(at->file, at->line, place->source, words, &fault->pool);
    at->candidates = origin.candidates;
    if (!origin.path)
        return;
    at->in_program.file = at->file;
    at->in_program.line = at->line;
    if (origin.is_saved) {
        at->saved.file = fault_text(fault, "%s", origin.path);
        at->saved.line = origin.line;
    } else {
        at->file = fault_text(fault, "%s", host_short_path(origin.path));
        at->path = origin.path;
        at->line = origin.line;
    }
}

struct location fault_location_of(struct fault *fault, const char *program,
                                  const struct place *place, const char *function,
                                  const char *words)
{
    struct location at = {
        .file = fault_text(fault, "%s", place && *place->file ? place->file : program),
        .line = place ? place->line : 0,
        .function = fault_text(fault, "%s", function),
        .source = place ? fault_text(fault, "%s", place->source) : ""};
    if (place && *place->file)
        at.path = strcmp(at.file, place->file) ? pool_copy(&fault->pool, place->file) : at.file;
    if (place && *at.file == '<')
        find_file(fault, &at, place, words);
    return at;
}

struct location fault_location(struct fault *fault, const char *program, const struct place *place,
                               const char *function)
{
    return fault_location_of(fault, program, place, function, NULL);
}

struct fault fault_new(enum kind kind, const char *program, const struct place *place,
                       const char *kernel)
{
    struct fault fault = {.kind = kind, .message = "", .count = 1};
    fault.at = fault_location_of(&fault, program, place, "", kernel);
    fault.kernel = fault_text(&fault, "%s", kernel);
    return fault;
}

void fault_free(struct fault *fault)
{
    pool_free(&fault->pool);
}

struct fault fault_without_host(const struct fault *fault)
{
    struct fault view = *fault;
    view.host = NULL;
    if (fault->kind == KIND_BOUNDS || fault->kind == KIND_ACCESS || fault->kind == KIND_API)
        view.other.message = NULL;
    return view;
}

void fault_add_note(struct fault *fault, const char *text)
{
    struct note *note = pool_new(&fault->pool, sizeof *note);
    if (!note)
        return;
    note->text = text;
    LL_APPEND(fault->notes, note);
}

static void add_caller(struct fault *fault, struct location at)
{
    struct caller *caller = pool_new(&fault->pool, sizeof *caller);
    if (!caller)
        return;
    caller->at = at;
    LL_APPEND(fault->callers, caller);
}

void fault_add_callers(struct fault *fault, const char *program, const struct site_table *table,
                       unsigned function, unsigned path)
{
    const struct function_entry *functions = table->functions.at;
    for (const struct call_entry *call; (call = function_last_call(&functions[function], &path));) {
        function = call->caller;
        add_caller(fault, fault_location(fault, program, &call->place, functions[function].name));
    }
}

void fault_add_value(struct fault *fault, const char *name, const char *value)
{
    struct named_value *entry;
    name = fault_text(fault, "%s", name);
    LL_FOREACH (fault->values, entry)
        if (!strcmp(entry->name, name) && !strcmp(entry->value, value))
            return;
    if (!(entry = pool_new(&fault->pool, sizeof *entry)))
        return;
    entry->name = name;
    entry->value = fault_text(fault, "%s", value);
    LL_APPEND(fault->values, entry);
}

struct ids_text ids_text(const uint64_t *ids, unsigned dimensions)
{
    struct ids_text result;
    char *at = result.text;
    for (unsigned axis = 0; axis < dimensions; axis++)
        at += sprintf(at, "%s%llu", axis ? ", " : "(", (unsigned long long)ids[axis]);
    strcpy(at, ")");
    return result;
}

const char *access_name(enum access_mode access)
{
    static const char *const names[] = {[NO_ACCESS] = "",
                                        [READS] = "read",
                                        [WRITES] = "write",
                                        [READS | WRITES] = "read and write"};
    return names[access];
}
