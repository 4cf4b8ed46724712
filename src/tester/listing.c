#include "tester/listing.h"

#include "tester/memory.h"

#include <stdlib.h>
#include <unistd.h>

static const char prefix[] = "test_";

static bool is_launched_by_comment(const struct script *script, const char *kernel)
{
    size_t length = strlen(kernel);
    EACH_IN (test, script->tests)
        EACH_IN (step, test->steps)
            if (step->is_launch && !strncmp(step->says.text, kernel, length) &&
                strchr(BLANKS, step->says.text[length]))
                return true;
    return false;
}

static struct entry *find_kernel(entry_array entries, const char *name)
{
    EACH_IN (entry, entries)
        if (entry->sort == ENTRY_KERNEL && !strcmp(entry->name, name))
            return entry;
    return NULL;
}

/* A kernel runs with the options of its own line, if the file builds with those. One from another
 * file counts as standing at the end. */
static void add_kernels(struct script *script, const struct site_table *table, unsigned stage,
                        entry_array *entries)
{
    EACH_IN (kernel, table->kernels) {
        if (strncmp(kernel->name, prefix, strlen(prefix)) != 0 ||
            is_launched_by_comment(script, kernel->name))
            continue;
        unsigned line = strcmp(kernel->place.file, script->path) ? UINT_MAX : kernel->place.line;
        struct entry *known = find_kernel(*entries, kernel->name);
        if (known && script_stage(script, line) == stage)
            known->stage = stage;
        else if (!known)
            *PUSH(&script->pool, *entries) = (struct entry){
                must(pool_copy(&script->pool, kernel->name)), line, stage, ENTRY_KERNEL};
    }
}

static bool may_have_kernels(const struct script *script, unsigned stage, entry_array entries)
{
    bool found = stage == script->options.count;
    unsigned line = 1;
    for (const char *at = script->text; !found && *at; line += *at++ == '\n')
        found = *at == *prefix && !strncmp(at, prefix, strlen(prefix)) &&
                script_stage(script, line) == stage;
    EACH_IN (entry, entries)
        found |= entry->sort == ENTRY_KERNEL && script_stage(script, entry->line) == stage;
    return found;
}

static bool has_entry_at(entry_array entries, unsigned stage)
{
    EACH_IN (entry, entries)
        if (entry->stage == stage)
            return true;
    return false;
}

/* Some drivers count a build's errors on standard error, which here is a file. That is taken back,
 * since no test may need this build, and one that does gets the whole log. */
static const struct build *try_build(struct builder *builder, unsigned stage)
{
    off_t before = lseek(STDERR_FILENO, 0, SEEK_END);
    const struct build *build = builder_get(builder, stage);
    if (!build->program && ftruncate(STDERR_FILENO, before))
        perror("classert: cannot shorten the output");
    return build;
}

/* The last stage goes first, since the file may not build before all of its options are there. */
static void add_all_kernels(struct builder *builder, entry_array *entries)
{
    struct script *script = builder->script;
    const unsigned last = (unsigned)script->options.count;
    for (unsigned stage = last + 1; stage--;) {
        if (!may_have_kernels(script, stage, *entries))
            continue;
        bool is_unwanted = stage == last && !strstr(script->text, prefix) &&
                           device_unmet_need(builder->device, script, UINT_MAX);
        const struct build *build = is_unwanted ? NULL : try_build(builder, stage);
        const struct instrumented *unit =
            build && build->program ? builder->device->library->unit_of(build->program, NULL)
                                    : NULL;
        if (unit && unit->table)
            add_kernels(script, unit->table, stage, entries);
        else if (stage == last && !has_entry_at(*entries, stage))
            *PUSH(&script->pool, *entries) =
                (struct entry){"the build", UINT_MAX, stage, ENTRY_BUILD};
    }
}

static int by_line(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : strcmp(a->name, b->name);
}

entry_array listing_make(struct builder *builder)
{
    struct script *script = builder->script;
    entry_array entries = {0};
    EACH_IN (test, script->tests)
        *PUSH(&script->pool, entries) =
            (struct entry){test->name, test->line, script_stage(script, test->line), ENTRY_COMMENT};
    if (!script->sources.count)
        add_all_kernels(builder, &entries);
    if (entries.count)
        qsort(entries.at, entries.count, sizeof *entries.at, by_line);
    return entries;
}
