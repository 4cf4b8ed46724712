#include "runtime/prepare/variant.h"

#include "base/clock.h"
#include "base/text.h"
#include "classert.h"
#include "report/report.h"
#include "runtime/objects/contexts.h"
#include "runtime/prepare/cache.h"
#include "runtime/prepare/going_ahead.h"
#include "runtime/prepare/probe.h"
#include "runtime/prepare/spares.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

#include <stdlib.h>
#include <string.h>

static const char binary_category[] = "built";

struct build {
    const struct twin *twin;
    const struct plan *plan;
    const struct variant *variant;
};

static void put_setting(FILE *out, enum kind kind, unsigned setting)
{
    fputs("#define CLASSERT_SETTING_", out);
    for (const char *letter = kinds[kind].name; *letter; letter++)
        fputc(*letter - 'a' + 'A', out);
    fprintf(out, " %u\n", setting);
}

/* src/instrument/output/source.h says what these mean. */
static void put_choices(FILE *out, const struct build *build)
{
    const struct twin *twin = build->twin;
    const struct form *form = &build->variant->form;
    fprintf(out, "#define CLASSERT_INLINED %d\n", form->inlined);
    if (build->plan)
        fprintf(out, "#define CLASSERT_KERNEL %td\n", build->plan - twin->plans);
    for (size_t word = 0; build->plan && word < twin->proof_words; word++)
        fprintf(out, "#define CLASSERT_PROOFS_%zu %#xu\n", word, build->variant->proofs[word]);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (form->settings[kind])
            put_setting(out, kind, form->settings[kind]);
    for (const struct plan *plan = twin->plans; plan < twin->plans + twin->plan_count; plan++) {
        if (!plan->width || (build->plan && build->plan != plan))
            continue;
        bool is_scalar = !form->inlined && !plan->entry->shows_width &&
                         device_has_quirk(twin->device, QUIRK_SLOW_VECTOR_CALLS);
        fprintf(out, "#define CLASSERT_WIDTH_%td %u\n", plan - twin->plans,
                is_scalar ? 1 : plan->width);
    }
    if (twin->facts.passes_addresses)
        fputs("#define CLASSERT_BY_ADDRESS\n", out);
    if (device_has_quirk(twin->device, QUIRK_STRANDS_BLOCKS))
        fputs("#define CLASSERT_STRANDS_BLOCKS\n", out);
    if (device_has_quirk(twin->device, QUIRK_TAKES_FREQUENCIES))
        fputs("#define CLASSERT_TAKES_FREQUENCIES\n", out);
    if (options.page)
        fputs("#define CLASSERT_PICTURES\n", out);
    if (options.print_launches.condition || options.print_items.condition)
        fprintf(out, "#define CLASSERT_PRINTS(n, x, y, z) ((%s) & (%s))\n",
                options.print_launches.condition ? options.print_launches.condition : "1",
                options.print_items.condition ? options.print_items.condition : "1");
    going_ahead_put(out, twin->instrumented, (build->plan ? build->plan : twin->plans)->entry);
}

/* The preprocessor would skip the other kernels' bodies, but a driver reads and hashes them even to
 * find a program in its cache. */
static void put_twin(FILE *out, const struct build *build)
{
    const char *source = build->twin->instrumented->twin_source;
    unsigned at = 0;
    EACH_IN (kernel, build->twin->table->kernels)
        if (build->plan && build->plan->entry != kernel && kernel->body_start >= at) {
            fwrite(source + at, 1, kernel->body_start - at, out);
            at = kernel->body_end;
        }
    fputs(source + at, out);
}

static char *source_of(const struct build *build, cl_uint unit)
{
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        return NULL;
    if (build->twin->units)
        fprintf(out, "#define " UNIT_MACRO " %u\n", unit);
    put_choices(out, build);
    put_twin(out, build);
    return text_close(out, &source, !ferror(out));
}

static char *options_of(const struct build *build, const struct twin *unit)
{
    return quirk_twin_options(build->twin->device, unit->instrumented->recipe.twin_options,
                              build->variant->form.registers);
}

/* A log's first error, on one line. One that ends with a colon goes on in the next line. */
static const char *first_error(char *log)
{
    char *error = strcasestr(log, "error");
    if (!error)
        return NULL;
    char *end = error + strcspn(error, "\r\n");
    while (end > error && strchr(" \t", end[-1]))
        end--;
    char *rest = end + strspn(end, " \t\r\n");
    if (end[-1] == ':' && *rest) {
        size_t length = strcspn(rest, "\r\n");
        *end++ = ' ';
        end = (char *)memmove(end, rest, length) + length;
    }
    *end = 0;
    return error;
}

/* A status of our own, for a build that succeeds and is of no use. OpenCL's errors are negative. */
enum { LOSES_SUB_GROUPS = 1 };

static cl_int check_sub_groups(const struct build *build, cl_program program)
{
    const struct twin *twin = build->twin;
    for (const struct plan *plan = twin->plans; plan < twin->plans + twin->plan_count; plan++)
        if ((!build->plan || build->plan == plan) && plan->needs_vectors &&
            !quirk_is_vectorised(program, twin->device, plan->entry->name))
            return LOSES_SUB_GROUPS;
    return CL_SUCCESS;
}

static char *refusal_of(cl_program program, cl_device_id device, cl_int status)
{
    if (status == LOSES_SUB_GROUPS)
        return strdup(
            "the driver cannot vectorise its instrumented twin, which its sub-groups need");
    char *log = program ? program_log(program, device) : NULL;
    const char *error = log ? first_error(log) : NULL;
    char *refusal = text_format("the driver cannot build its instrumented twin: %s%s%s",
                                classert_error_name(status), error ? ", " : "", error ? error : "");
    free(log);
    return refusal;
}

/* NULL if the cache has no binary that the driver takes. */
static cl_program from_cache(const struct twin *twin, const char *key, const char *flags)
{
    size_t size;
    const unsigned char *binary = cache_get_bytes(binary_category, key, strlen(key), &size);
    cl_program program = binary ? next.clCreateProgramWithBinary(twin->context, 1, &twin->device,
                                                                 &size, &binary, NULL, NULL)
                                : NULL;
    free((void *)binary);
    if (!program || !next.clBuildProgram(program, 1, &twin->device, flags, NULL, NULL))
        return program;
    next.clReleaseProgram(program);
    return NULL;
}

static void to_cache(cl_program program, const char *key)
{
    size_t size = 0;
    /* This fails for a program of several devices, which is then not kept. */
    cl_int status =
        next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *binary = !status && size ? malloc(size) : NULL;
    if (binary &&
        !next.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        cache_put_bytes(binary_category, key, strlen(key), binary, size);
    free(binary);
}

/* Sets *program even if that fails to compile, for the sake of its log. */
static cl_int compile(const struct twin *twin, const char *source, const char *flags,
                      cl_program *program)
{
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (!source || !flags ||
        !(*program = next.clCreateProgramWithSource(twin->context, 1, &source, NULL, &status)))
        return status;
    return twin->link_options
               ? next.clCompileProgram(*program, 1, &twin->device, flags, 0, NULL, NULL, NULL, NULL)
               : next.clBuildProgram(*program, 1, &twin->device, flags, NULL, NULL);
}

static cl_int build_unit(const struct build *build, const struct twin *unit, cl_uint number,
                         cl_program *program)
{
    const struct twin *twin = build->twin;
    char *source = source_of(build, number), *flags = options_of(build, unit);
    bool is_kept = source && flags && !twin->link_options &&
                   device_has_quirk(twin->device, QUIRK_NO_BUILD_CACHE);
    char *identity = is_kept ? probe_identity(twin->device, flags) : NULL;
    char *key = identity ? text_format("%s\n%s", identity, source) : NULL;
    cl_int status = CL_SUCCESS;
    if (!(key && (*program = from_cache(twin, key, flags))) &&
        !(status = compile(twin, source, flags, program)) && !twin->link_options &&
        !(status = check_sub_groups(build, *program)) && key)
        to_cache(*program, key);
    free(source);
    free(flags);
    free(identity);
    free(key);
    return status;
}

/* The twin is compiled and linked in the same steps as its original, since a driver may optimise
 * otherwise across a link. *last is the program of the last step, to release, or NULL. */
static cl_int take_steps(const struct build *build, cl_program *last)
{
    const struct twin *twin = build->twin;
    if (!twin->link_options)
        return build_unit(build, twin, 0, last);
    cl_uint count = 0, made = 0;
    for (const struct twin *unit = NULL; (unit = twin_next_unit(twin, unit));)
        count++;
    cl_program *units = calloc(count + 1, sizeof(cl_program));
    if (!units)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status = CL_SUCCESS;
    for (const struct twin *unit = NULL; !status && (unit = twin_next_unit(twin, unit)); made++)
        status = build_unit(build, unit, made, &units[made]);
    *last = status ? units[--made]
                   : next.clLinkProgram(twin->context, 1, &twin->device, twin->link_options, count,
                                        units, NULL, NULL, &status);
    while (made)
        next.clReleaseProgram(units[--made]);
    free(units);
    return status ? status : check_sub_groups(build, *last);
}

/* A stateful program starts with fresh variables, so it has no key. */
static char *spare_key(const struct build *build)
{
    const struct twin *twin = build->twin;
    if (twin->link_options || twin->table->stateful)
        return NULL;
    char *source = source_of(build, 0), *flags = options_of(build, twin);
    char *key =
        source && flags ? text_format("%p %s\n%s", (void *)twin->device, flags, source) : NULL;
    free(source);
    free(flags);
    return key;
}

struct variant *variant_build(const struct twin *twin, const struct plan *plan,
                              const struct form *form, const uint32_t *proofs)
{
    size_t size = twin->proof_words * sizeof *proofs;
    struct variant *variant = calloc(1, sizeof *variant + size);
    if (!variant)
        return NULL;
    variant->form = *form;
    memcpy(variant->proofs, proofs, size);
    const struct build build = {twin, plan, variant};
    variant->key = spare_key(&build);
    if (variant->key && (variant->program = spares_take(twin->context, variant->key)))
        return variant;
    double start = clock_seconds();
    cl_program program = NULL;
    cl_int status = take_steps(&build, &program);
    if (status) {
        free(variant->key);
        variant->key = NULL;
        variant->refusal = refusal_of(program, twin->device, status);
        if (program)
            next.clReleaseProgram(program);
    } else {
        variant->program = program;
        context_add_own(twin->context);
    }
    /* Without its number, a build that took as long as the last would pass for a repeated line. */
    if (options.verbose)
        report_remark("variant %d of the twin of %s, with its guards %s, %s %.2f s",
                      (plan ? plan : twin->plans)->variant_count + 1,
                      plan ? plan->entry->name : twin->instrumented->name,
                      form->inlined ? "inlined" : "as calls",
                      status ? "was refused after" : "was built in", clock_seconds() - start);
    return variant;
}
