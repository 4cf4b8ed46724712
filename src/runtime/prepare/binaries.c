#include "runtime/prepare/binaries.h"

#include "runtime/prepare/cache.h"
#include "runtime/prepare/host_caches.h"
#include "runtime/prepare/insertions.h"
#include "runtime/prepare/instrumenter.h"
#include "runtime/prepare/links.h"
#include "runtime/prepare/programs.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <utlist.h>

/* An entry of BINARY_CATEGORY has a recipe for each unit that the binary was made from. */
typedef ARRAY(struct recipe) recipe_array;

static const struct schema recipe_schema =
    STRUCT_SCHEMA(struct recipe, NESTED(struct recipe, unit, POINTER_TO(preprocessed_schema)),
                  FIELD(struct recipe, options), FIELD(struct recipe, twin_options),
                  FIELD(struct recipe, separate), FIELD(struct recipe, error),
                  FIELD(struct recipe, link_options));
static const struct schema *const recipes_schema = &ARRAY_OF(recipe_schema);

static void remember(const struct program *program, cl_device_id device, const void *binary,
                     size_t size)
{
    const struct twin *twin;
    size_t count = 0;
    LL_FOREACH (program->twins, twin)
        for (const struct twin *unit = NULL; (unit = twin_next_unit(twin, unit));)
            count++;
    recipe_array recipes = {calloc(count + 1, sizeof *recipes.at), 0};
    LL_FOREACH (recipes.at ? program->twins : NULL, twin)
        for (const struct twin *unit = NULL; (unit = twin_next_unit(twin, unit));)
            if (unit->device == device) {
                recipes.at[recipes.count] = unit->instrumented->recipe;
                recipes.at[recipes.count++].link_options = unit->link_options;
            }
    if (recipes.count)
        cache_put(BINARY_CATEGORY, binary, size, recipes_schema, &recipes);
    free(recipes.at);
}

cl_int hook_get_program_info(cl_program handle, cl_program_info name, size_t size, void *value,
                             size_t *size_ret)
{
    cl_int status = next.clGetProgramInfo(handle, name, size, value, size_ret);
    const struct program *program =
        !status && value && name == CL_PROGRAM_BINARIES ? program_find(handle) : NULL;
    if (!program || program->outdated)
        return status;
    unsigned char **binaries = value;
    cl_uint count;
    cl_device_id *devices = program_devices(handle, &count);
    size_t *sizes = calloc(count + 1, sizeof *sizes);
    if (sizes &&
        !next.clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL))
        for (cl_uint i = 0; i < count && i < size / sizeof *binaries; i++)
            if (binaries[i] && sizes[i])
                remember(program, devices[i], binaries[i], sizes[i]);
    free(sizes);
    free(devices);
    return status;
}

static bool is_better_rebuilt(const unsigned char **binary, const size_t *size)
{
    if (!options.checks || !binary || !*binary || !size || !host_can_rebuild(*binary, *size))
        return false;
    recipe_array *recipes = cache_get(BINARY_CATEGORY, *binary, *size, recipes_schema);
    schema_drop(recipes);
    return !recipes;
}

cl_program hook_create_program_with_binary(cl_context context, cl_uint count,
                                           const cl_device_id *devices, const size_t *lengths,
                                           const unsigned char **binaries, cl_int *statuses,
                                           cl_int *status)
{
    if (count == 1 && is_better_rebuilt(binaries, lengths)) {
        if (statuses)
            *statuses = CL_INVALID_BINARY;
        *status = CL_INVALID_BINARY;
        return NULL;
    }
    cl_program handle = next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                       statuses, status);
    struct program *program =
        program_add(handle, context,
                    "it was made from a binary whose source is unknown; if the host caches its "
                    "binaries, empty that cache");
    for (cl_uint i = 0; program && binaries && lengths && i < count; i++) {
        recipe_array *recipes = cache_get(BINARY_CATEGORY, binaries[i], lengths[i], recipes_schema);
        if (!recipes)
            continue;
        EACH_IN (recipe, *recipes) {
            struct job job = {
                .context = context, .device = devices[i], .request.checks = options.checks};
            program_keep_source(program, recipe);
            job.request.insertions =
                insertions_for_unit(program->name, NULL, recipe->unit, &job.pool);
            job_start_from(&job, recipe, recipes);
            program_add_twin(program, devices[i], job_finish(&job), recipe->link_options);
        }
        schema_drop(recipes);
    }
    if (program)
        links_join(&program->twins);
    return handle;
}
