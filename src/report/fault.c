#include "report/fault.h"

#include "base/text.h"
#include "report/host_folder.h"
#include "sources/sources.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

const char *fault_text(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *bytes = text_vformat(format, arguments);
    va_end(arguments);
    const char *text = pool_adopt(&fault->pool, bytes ? text_as_utf8(bytes) : NULL);
    free(bytes);
    return text ? text : "";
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

void fault_add_caller(struct fault *fault, struct location at)
{
    struct caller *caller = pool_new(&fault->pool, sizeof *caller);
    if (!caller)
        return;
    caller->at = at;
    LL_APPEND(fault->callers, caller);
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
