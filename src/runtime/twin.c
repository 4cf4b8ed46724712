#include "runtime/twin.h"

#include "base/text.h"
#include "classert.h"
#include "runtime/contexts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A build costs about as much as 10^8 tests. One large launch is seldom the last of its kind, so it
 * earns a variant much sooner than that. */
static const double large_launch = 1 << 20, many_launches = 1 << 30;
enum { MOST_VARIANTS = 8 };

struct twin *twin_new(cl_context context, cl_device_id device, json_t *answer, const char *program,
                      const char *link_options)
{
    struct twin *twin = answer ? calloc(1, sizeof *twin) : NULL;
    if (!twin) {
        json_decref(answer);
        return NULL;
    }
    twin->context = context;
    twin->device = device;
    twin->answer = answer;
    twin->table = json_object_get(answer, "table");
    twin->link_options = link_options ? strdup(link_options) : NULL;
    twin->proof_words = (size_t)(table_number(twin->table, "proofs") + 31) / 32;
    twin->site_count = table_count(twin->table, "sites");
    pthread_mutex_init(&twin->lock, NULL);
    if (twin->table && !json_object_get(twin->table, "program"))
        json_object_set_new(twin->table, "program", text_json(program));
    size_t count = table_count(twin->table, "kernels");
    twin->plans = calloc(count + 1, sizeof *twin->plans);
    bool whole = twin->plans && !link_options == !twin->link_options;
    for (; whole && twin->plan_count < count; twin->plan_count++)
        whole = plan_read(&twin->plans[twin->plan_count],
                          table_row(twin->table, "kernels", twin->plan_count));
    if (whole)
        return twin;
    twin_free(twin);
    return NULL;
}

void twin_free(struct twin *twin)
{
    struct variant *variant, *following;
    LL_FOREACH_SAFE (twin->variants, variant, following) {
        if (variant->program) {
            next.clReleaseProgram(variant->program);
            context_count_own(twin->context, -1);
        }
        free(variant->refusal);
        free(variant);
    }
    for (size_t i = 0; i < twin->plan_count; i++)
        plan_free(&twin->plans[i]);
    pthread_mutex_destroy(&twin->lock);
    json_decref(twin->answer);
    free(twin->plans);
    free(twin->link_options);
    free(twin);
}

struct plan *twin_plan(const struct twin *twin, const char *kernel)
{
    for (size_t i = 0; i < twin->plan_count; i++)
        if (!strcmp(twin->plans[i].name, kernel))
            return &twin->plans[i];
    return NULL;
}

/* A sub-group is as wide as the vectors. In scalar code, it is wider than any. */
static unsigned width_of(cl_program original, cl_device_id device, const char *name)
{
    const size_t group = 128, widest = 16;
    size_t width = 0;
    cl_kernel kernel = next.clCreateKernel(original, name, NULL);
    if (!kernel)
        return 0;
    next.clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                 sizeof group, &group, sizeof width, &width, NULL);
    next.clReleaseKernel(kernel);
    return width > widest ? 1 : (unsigned)width;
}

void twin_follow(struct twin *twin, cl_program original)
{
    pthread_mutex_lock(&twin->lock);
    if (!twin->follows && next.clGetKernelSubGroupInfo &&
        device_has(twin->device, "cl_intel_vec_len_hint"))
        for (struct plan *plan = twin->plans; plan < twin->plans + twin->plan_count; plan++)
            plan->width = width_of(original, twin->device, plan->name);
    twin->follows = true;
    pthread_mutex_unlock(&twin->lock);
}

static bool put_choices(FILE *out, const struct twin *twin, const struct variant *variant)
{
    bool whole = !variant->plan ||
                 fprintf(out, "#define CLASSERT_VARIANT %td\n", variant->plan - twin->plans) > 0;
    for (size_t word = 0; variant->plan && word < twin->proof_words; word++)
        whole &=
            fprintf(out, "#define CLASSERT_PROOFS_%zu %#xu\n", word, variant->proofs[word]) > 0;
    for (size_t i = 0; i < twin->plan_count; i++)
        if (twin->plans[i].width)
            whole &= fprintf(out, "#define CLASSERT_WIDTH_%zu %u\n", i, twin->plans[i].width) > 0;
    return whole;
}

static char *source_of(const struct twin *twin, const struct variant *variant)
{
    char *source, *body = text_unpack(json_object_get(twin->answer, "twin"), NULL);
    size_t size;
    FILE *out = body ? open_memstream(&source, &size) : NULL;
    bool whole = out && put_choices(out, twin, variant) && fputs(body, out) >= 0;
    free(body);
    return out ? text_close(out, &source, whole) : NULL;
}

static char *refusal_of(cl_program program, cl_device_id device, cl_int status)
{
    size_t size = 0;
    if (program)
        next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size)
        next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *error = log ? strcasestr(log, "error") : NULL;
    char *refusal = text_format("the driver cannot build its instrumented twin: %s%s%.*s",
                                classert_error_name(status), error ? ", " : "",
                                error ? (int)strcspn(error, "\n") : 0, error ? error : "");
    free(log);
    return refusal;
}

/* As the host did it, since a driver may optimise otherwise across a link. */
static cl_int compile(const struct twin *twin, cl_program *program, const char *options)
{
    if (!twin->link_options)
        return next.clBuildProgram(*program, 1, &twin->device, options, NULL, NULL);
    cl_int status =
        next.clCompileProgram(*program, 1, &twin->device, options, 0, NULL, NULL, NULL, NULL);
    cl_program linked =
        status ? NULL
               : next.clLinkProgram(twin->context, 1, &twin->device, twin->link_options, 1, program,
                                    NULL, NULL, &status);
    if (linked) {
        next.clReleaseProgram(*program);
        *program = linked;
    }
    return status;
}

/* PoCL keeps each work-item's variables on one stack, which an unoptimised twin's overflow.
 * Oclgrind cannot build such a twin at all. */
static void keep_optimising(const struct twin *twin, char *options)
{
    static const char flag[] = "-cl-opt-disable";
    if (!strstr(options, flag) || !(device_is_of(twin->device, "Portable Computing Language") ||
                                    device_is_of(twin->device, "Oclgrind")))
        return;
    for (char *at = options; (at = strstr(at, flag));)
        memset(at, ' ', strlen(flag));
}

static void build(const struct twin *twin, struct variant *variant)
{
    char *source = source_of(twin, variant);
    char *given = text_unpack(json_object_get(twin->answer, "twin_options"), NULL);
    char *options = given ? text_format(variant->registers ? "%s -cl-nv-maxrregcount=%u" : "%s",
                                        given, variant->registers)
                          : NULL;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    cl_program program = NULL;
    if (options)
        keep_optimising(twin, options);
    if (source && options)
        program =
            next.clCreateProgramWithSource(twin->context, 1, (const char **)&source, NULL, &status);
    if (program)
        status = compile(twin, &program, options);
    if (status) {
        variant->refusal = refusal_of(program, twin->device, status);
        if (program)
            next.clReleaseProgram(program);
    } else {
        variant->program = program;
        context_count_own(twin->context, 1);
    }
    free(source);
    free(given);
    free(options);
}

bool twin_drops_all(const struct twin *twin, const struct variant *variant, const uint32_t *proofs)
{
    return !memcmp(variant->proofs, proofs, twin->proof_words * sizeof *proofs);
}

static struct variant *find(const struct twin *twin, const struct plan *plan,
                            const uint32_t *proofs, unsigned registers)
{
    struct variant *variant;
    LL_FOREACH (twin->variants, variant)
        if (variant->plan == plan && variant->registers == registers &&
            (!plan || twin_drops_all(twin, variant, proofs)))
            return variant;
    return NULL;
}

static struct variant *find_or_build(struct twin *twin, const struct plan *plan,
                                     const uint32_t *proofs, unsigned registers)
{
    size_t size = twin->proof_words * sizeof *proofs;
    struct variant *variant = find(twin, plan, proofs, registers);
    if (variant || !(variant = calloc(1, sizeof *variant + size)))
        return variant;
    variant->plan = plan;
    variant->registers = registers;
    if (plan)
        memcpy(variant->proofs, proofs, size);
    build(twin, variant);
    LL_PREPEND(twin->variants, variant);
    return variant;
}

const struct variant *twin_limited(struct twin *twin, const struct plan *plan,
                                   const uint32_t *proofs, unsigned registers)
{
    pthread_mutex_lock(&twin->lock);
    const struct variant *variant = find_or_build(twin, plan, proofs, registers);
    pthread_mutex_unlock(&twin->lock);
    return variant;
}

const struct variant *twin_full(struct twin *twin)
{
    return twin_limited(twin, NULL, NULL, 0);
}

/* Of the variants that drop only what is proved, the one that drops most. */
static struct variant *leanest_safe(const struct twin *twin, const struct plan *plan,
                                    const uint32_t *proofs)
{
    struct variant *variant, *best = NULL;
    int most = -1;
    LL_FOREACH (twin->variants, variant) {
        bool safe = variant->plan == plan && variant->program && !variant->registers;
        int dropped = 0;
        for (size_t word = 0; safe && word < twin->proof_words; word++) {
            safe = !(variant->proofs[word] & ~proofs[word]);
            dropped += __builtin_popcount(variant->proofs[word]);
        }
        if (safe && dropped > most) {
            best = variant;
            most = dropped;
        }
    }
    return best;
}

const struct variant *twin_choose(struct twin *twin, struct plan *plan, const uint32_t *proofs,
                                  double work, bool *settled)
{
    pthread_mutex_lock(&twin->lock);
    struct variant *variant = find(twin, plan, proofs, 0);
    bool may_build = work > 0 && (plan->variants < MOST_VARIANTS || isinf(work));
    /* With one kernel and nothing built yet, the lean variant costs no more than the full one. */
    if (!variant && may_build &&
        (work >= large_launch || (plan->work_wasted += work) >= many_launches ||
         (twin->plan_count == 1 && !twin->variants))) {
        variant = find_or_build(twin, plan, proofs, 0);
        plan->variants++;
        plan->work_wasted = 0;
    }
    *settled = variant || !may_build;
    if (!variant || !variant->program)
        variant = leanest_safe(twin, plan, proofs);
    if (!variant)
        variant = find_or_build(twin, NULL, NULL, 0);
    pthread_mutex_unlock(&twin->lock);
    return variant;
}
