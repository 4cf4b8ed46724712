#include "runtime/reference/orders.h"

#include "base/files.h"
#include "base/text.h"
#include "data/format.h"
#include "runtime/prepare/flags.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Goes through the units of the launch's program on its device, from NULL to NULL. */
static const struct twin *next_unit(const struct replay *replay, const struct twin *last)
{
    bool is_next = !last;
    for (const struct twin *twin = replay->launch->command.kernel->program->twins; twin;
         twin = twin->next)
        for (const struct twin *unit = NULL; (unit = twin_next_unit(twin, unit));) {
            if (is_next && unit->device == replay->twin->device)
                return unit;
            is_next |= unit == last;
        }
    return NULL;
}

static bool is_vendors_own(const char *word)
{
    return !option_is_portable(word) && fnmatch("-@([DUIW]*|include*)", word, FNM_EXTMATCH);
}

static bool is_fast_math(const char *word)
{
    return !fnmatch("-cl-@(fast-relaxed-math|unsafe-math-optimizations)", word, FNM_EXTMATCH);
}

static bool optimises(const char *word)
{
    return is_fast_math(word) ||
           !fnmatch("-@(cl-@(finite-math-only|no-signed-zeros|mad-enable|nv-opt-level*)|O*)", word,
                    FNM_EXTMATCH);
}

static bool has_option(const struct replay *replay, bool (*is_meant)(const char *word))
{
    struct pool pool = {0};
    bool has = false;
    for (const struct twin *unit = NULL; (unit = next_unit(replay, unit));) {
        const char *options = unit->instrumented->recipe.options;
        const text_array words = flags_as_written(options ? options : "", &pool);
        EACH_IN (word, words)
            has |= is_meant(*word);
    }
    pool_free(&pool);
    return has;
}

bool has_vendors_options(const struct replay *replay)
{
    return has_option(replay, is_vendors_own);
}

bool has_fast_math(const struct replay *replay)
{
    return has_option(replay, is_fast_math);
}

static const char *joined(struct pool *pool, const char *first, const char *second)
{
    const char *text = pool_adopt(pool, text_format("%s %s", first, second));
    return text ? text : "";
}

static const char *changed(const char *options, enum build_change change, struct pool *pool)
{
    if (change == BUILD_AS_HOST)
        return options;
    const char *kept = "";
    const text_array words = flags_as_written(options, pool);
    EACH_IN (word, words)
        if (change == BUILD_UNOPTIMISED ? !optimises(*word)
                                        : !is_vendors_own(*word) && fnmatch("-W*", *word, 0))
            kept = joined(pool, kept, *word);
    return kept;
}

/* The worker reads the headers again, so they must still be what the host's build read. */
static const char *describe_unit(struct unit_order *unit, const struct recipe *recipe,
                                 enum build_change change, struct pool *pool)
{
    if (!recipe->unit || !recipe->options)
        return "a part of its source is unknown";
    unit->source = recipe->unit->files.at[0].text;
    unit->options = joined(pool, changed(recipe->options, change, pool),
                           change == BUILD_UNOPTIMISED ? "-cl-opt-disable" : "");
    unit->headers.at = pool_new(pool, recipe->unit->files.count * sizeof *unit->headers.at);
    EACH_IN (file, recipe->unit->files) {
        char *now = file->on_disk ? file_read(file->name, NULL) : NULL;
        const bool has_changed = file->on_disk && (!now || strcmp(now, file->text) != 0);
        free(now);
        if (has_changed)
            return "one of its headers has changed since it was built";
        if (unit->headers.at && !file->on_disk && *file->name)
            unit->headers.at[unit->headers.count++] = *file;
    }
    return NULL;
}

const char *order_add_units(struct launch_order *order, const struct replay *replay,
                            enum build_change change, struct pool *pool)
{
    struct program_order *program = &order->program;
    size_t count = 0;
    for (const struct twin *unit = NULL; (unit = next_unit(replay, unit));)
        count++;
    program->units.at = pool_new(pool, count * sizeof *program->units.at);
    program->units.count = 0;
    program->folder = pool_adopt(pool, getcwd(NULL, 0));
    if (replay->twin->link_options)
        program->link_options = changed(replay->twin->link_options, change, pool);
    const char *why_not = NULL;
    for (const struct twin *unit = NULL;
         !why_not && !pool->failed && (unit = next_unit(replay, unit));)
        why_not = describe_unit(&program->units.at[program->units.count++],
                                &unit->instrumented->recipe, change, pool);
    return pool->failed ? NO_MEMORY : why_not;
}

/* A unit's name is its own in this process, but a program may be built again with other options. */
static const char *key_of(const struct replay *replay, enum build_change change, struct pool *pool)
{
    const char *key = replay->twin->link_options ? replay->twin->link_options : "";
    for (const struct twin *unit = NULL; (unit = next_unit(replay, unit));) {
        const char *options = unit->instrumented->recipe.options;
        key = joined(pool, joined(pool, key, unit->instrumented->name), options ? options : "");
    }
    return pool_adopt(pool, text_format("%d %s", change, key));
}

/* Returns where so many bytes go in the shared file. */
static size_t take_room(size_t *used, size_t size)
{
    enum { ALIGNMENT = 128 };
    const size_t start = *used / ALIGNMENT * ALIGNMENT + ALIGNMENT;
    *used = start + size;
    return start;
}

static struct piece_order describe_piece(const struct piece *piece, size_t *used)
{
    const size_t size = piece->end - piece->start, input = take_room(used, size);
    return (struct piece_order){
        .size = size,
        .input = input,
        .results = piece->writability == MAY_BE_WRITTEN ? take_room(used, size) : 0,
        .needs_svm = piece->has_inner_pointer,
        .image_type = piece->shape.image_type,
        .channel_order = piece->format.image_channel_order,
        .channel_type = piece->format.image_channel_data_type,
        .width = piece->shape.image_width,
        .height = piece->shape.image_height,
        .depth = piece->shape.image_depth,
        .array_size = piece->shape.image_array_size};
}

static void describe_argument(struct argument_order *order, const struct replay *replay,
                              size_t index, size_t *used)
{
    const struct argument *argument = &replay->arguments[index];
    const struct placement *placement = &replay->memory.arguments[index];
    const enum takes takes = replay->plan->entry->parameters.at[index].takes;
    order->piece = placement->piece ? (int)(placement->piece - replay->memory.pieces) : -1;
    order->size = placement->piece ? placement->size : argument->size;
    order->skipped = placement->skipped;
    if (placement->piece)
        order->start = placement->start - placement->piece->start;
    if (takes == TAKES_VALUE)
        order->start = take_room(used, argument->size);
    if (takes == TAKES_SAMPLER && argument->bytes) {
        const struct sampler_settings settings = sampler_settings(*(cl_sampler *)argument->bytes);
        order->addressing = settings.addressing;
        order->filter = settings.filter;
        order->normalized = settings.normalized;
    }
}

const char *order_describe(struct launch_order *order, const struct replay *replay,
                           enum build_change change, struct pool *pool)
{
    const struct launch *launch = replay->launch;
    const struct launch_memory *memory = &replay->memory;
    const size_t axes = launch->dimensions;
    size_t used = 0;
    *order = (struct launch_order){
        .platform = pool_adopt(pool, device_platform_title(replay->twin->device)),
        .device = pool_adopt(pool, device_text(replay->twin->device, CL_DEVICE_NAME)),
        .program.key = key_of(replay, change, pool),
        .kernel = replay->plan->entry->name,
        .offset = {(size_t *)launch->offset, launch->offset ? axes : 0},
        .global = {(size_t *)launch->global, axes},
        .local = {(size_t *)launch->local, launch->local ? axes : 0},
        .pieces = {pool_new(pool, (memory->piece_count + 1) * sizeof *order->pieces.at),
                   memory->piece_count},
        .arguments = {pool_new(pool, (memory->argument_count + 1) * sizeof *order->arguments.at),
                      memory->argument_count}};
    for (size_t i = 0; !pool->failed && i < memory->piece_count; i++)
        order->pieces.at[i] = describe_piece(&memory->pieces[i], &used);
    for (size_t i = 0; !pool->failed && i < memory->argument_count; i++) {
        describe_argument(&order->arguments.at[i], replay, i, &used);
        order->arguments.at[i].type = pool_copy(
            pool,
            parameter_signature(replay->twin->table, &replay->plan->entry->parameters.at[i]).text);
    }
    order->trace_words = take_room(&used, 0);
    return pool->failed ? NO_MEMORY : NULL;
}
