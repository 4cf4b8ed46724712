#include "runtime/compare/failures.h"

#include "report/build_log.h"
#include "runtime/objects/questions.h"
#include "runtime/process.h"

#include <fnmatch.h>
#include <math.h>
#include <signal.h>
#include <string.h>

/* A CPU may be thousands of times slower than a GPU. Past the longest wait, that is too slow to
 * tell from a hang. */
enum { LEAST_PATIENCE = 10, LONGEST_PATIENCE = 120, SLOWER_BY = 5000 };

double patience_for_original(const struct comparison *comparison)
{
    if (options.timeout)
        return options.timeout + SLOWER_BY * fmin(comparison->seconds_here, 1e-3);
    return fmin(LEAST_PATIENCE + SLOWER_BY * comparison->seconds_here,
                LONGEST_PATIENCE + 10 * comparison->seconds_here);
}

static bool has_asked_any(const cl_uint *names)
{
    while (*names && !host_has_asked(*names))
        names++;
    return *names;
}

/* The host has asked what its device is or has, and the error is about what only some have. */
static bool is_source_for_this_device(const struct comparison *comparison, const char *error)
{
    static const cl_uint features[] = {CL_DEVICE_EXTENSIONS,
                                       CL_DEVICE_EXTENSIONS_WITH_VERSION,
                                       CL_DEVICE_VENDOR,
                                       CL_DEVICE_VENDOR_ID,
                                       CL_DEVICE_NAME,
                                       CL_DEVICE_VERSION,
                                       CL_DEVICE_OPENCL_C_VERSION,
                                       CL_DEVICE_OPENCL_C_FEATURES,
                                       CL_DEVICE_DOUBLE_FP_CONFIG,
                                       CL_DEVICE_HALF_FP_CONFIG,
                                       CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
                                       0};
    static const char optional[] =
        "*@(extension|cl_khr_|support|asm|constraint|double|half|sub_group|work_group_|atom|memory_"
        "order|memory_scope|generic|OpenCL C "
        "version|intel_|amd_|arm_|__nv|__builtin|__asm|#error)*";
    return has_vendors_options(comparison->replay) ||
           ((has_asked_any(features) || host_knows_vendor()) &&
            !fnmatch(optional, error, FNM_EXTMATCH)) ||
           (host_has_asked(CL_DEVICE_LOCAL_MEM_SIZE) &&
            !fnmatch("*@(shared|local) @(data|memory)*", error, FNM_EXTMATCH));
}

static bool is_launch_for_this_device(cl_uint limit)
{
    static const cl_uint groups[] = {CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                     CL_KERNEL_WORK_GROUP_SIZE, 0};
    for (const cl_uint *name = groups; *name; name++)
        if (*name == limit)
            return has_asked_any(groups);
    /* How much data there is has nothing to do with the kernel. */
    return host_has_asked(limit) || limit == CL_DEVICE_MAX_MEM_ALLOC_SIZE;
}

static void move_to(struct fault *fault, const struct comparison *comparison, struct place place)
{
    if (place.file)
        fault->at = fault_location(fault, comparison->replay->twin->instrumented->name, &place, "");
}

static const char *judge_build(struct comparison *comparison, struct fault *fault)
{
    const struct build_error error =
        build_log_read(comparison->remote.reply.words,
                       comparison->replay->twin->instrumented->recipe.unit, &comparison->own.pool);
    comparison->detail = error.message;
    if (strstr(error.message, "file not found"))
        return "a header is not found there";
    if (is_source_for_this_device(comparison, error.message))
        return MADE_FOR_THIS_DEVICE;
    move_to(fault, comparison, error.place);
    fault->expression = "the build";
    fault_say(fault, "the program does not build on %s: %s", reference_title(comparison),
              error.message);
    return NULL;
}

static const char *judge_refusal(struct comparison *comparison, struct fault *fault)
{
    const struct launch_reply *reply = &comparison->remote.reply;
    comparison->detail = reply->words;
    if (is_launch_for_this_device(reply->limit))
        return "the host has fitted it to this device's limits";
    if (!reply->limit && !fnmatch("*@(MEMORY|ALLOCATION)*", reply->words, FNM_EXTMATCH))
        return "there is not enough memory there";
    fault->expression = "the launch";
    fault_say(fault, "%s cannot run this launch: %s", reference_title(comparison), reply->words);
    return NULL;
}

/* Runs the twin there, which knows the line of an overrun or of a loop that does not end. Returns
 * whether it ran to its end with no fault. */
static bool add_twins_fault(struct comparison *comparison, struct fault *fault)
{
    struct remote checked = {.replay = comparison->replay,
                             .choice = comparison->remote.choice,
                             .change = comparison->remote.change,
                             .options = "--timeout=2"};
    struct copies results = {0};
    const char *why_not =
        remote_run(&checked, (struct way){.is_checked = true}, LONGEST_PATIENCE, NULL, &results);
    const struct launch_reply *reply = &checked.reply;
    const bool has_fault = !why_not && reply->place.file && reply->place.source && reply->words;
    if (has_fault) {
        move_to(fault, comparison, reply->place);
        fault_note(fault, "checked there, it has a fault at this line: %s%s",
                   kinds[reply->kind].heading, reply->words);
    }
    copies_free(&results);
    remote_close(&checked);
    return !why_not && !has_fault;
}

static const char *judge_death(struct comparison *comparison, struct fault *fault)
{
    const struct remote *remote = &comparison->remote;
    const int signal = remote->reply.signal;
    if (signal == SIGKILL || signal == SIGTERM || !remote->reply.device)
        return signal && remote->reply.device ? "its worker was killed" : "the worker was lost";
    fault->expression = remote->was_launched ? "the launch" : "the build";
    fault_say(fault, "%s crashes on %s%s%s", fault->expression, reference_title(comparison),
              sigabbrev_np(signal) ? ", with SIG" : "",
              sigabbrev_np(signal) ? sigabbrev_np(signal) : "");
    if (*remote->reply.words)
        fault_note(fault, "the driver's last words: %s", remote->reply.words);
    if (remote->was_launched && add_twins_fault(comparison, fault))
        fault_note(fault, "checked there, it neither crashes nor has a fault");
    return NULL;
}

static const char *judge_wait(struct comparison *comparison, struct fault *fault)
{
    const struct remote *remote = &comparison->remote;
    if (!remote->was_launched ||
        (!options.timeout && remote->seconds < SLOWER_BY * comparison->seconds_here))
        return remote->reply.words;
    fault->expression = "the launch";
    fault_say(fault, "the launch hangs on %s", reference_title(comparison));
    fault_note(fault, "it was stopped there after %.0f s, and takes %.2g s here", remote->seconds,
               comparison->seconds_here);
    /* The driver may still have been compiling. */
    return add_twins_fault(comparison, fault) ? remote->reply.words : NULL;
}

static void report_no_device(const struct comparison *comparison)
{
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
    fault.no_checks = true;
    fault_say(&fault, "nothing can be compared with %s: %s", comparison->reference->text,
              comparison->remote.reply.words);
    report(&fault);
}

const char *failure_judge(struct comparison *comparison, const char *why_not)
{
    static const char *(*const judges[])(struct comparison *,
                                         struct fault *) = {[NEWS_NO_BUILD] = judge_build,
                                                            [NEWS_REFUSED] = judge_refusal,
                                                            [NEWS_DIED] = judge_death,
                                                            [NEWS_TOO_SLOW] = judge_wait};
    const enum news news = comparison->remote.reply.news;
    comparison->is_hopeless = news != NEWS_REFUSED && news != NEWS_CANNOT;
    comparison->is_notable = news != NEWS_NO_DEVICE;
    if (news == NEWS_NO_DEVICE)
        report_no_device(comparison);
    /* With no optimiser a kernel takes more of everything, which is no fault of its own. */
    if (comparison->reference->sort != REFERENCE_DEVICE || !judges[news])
        return why_not;
    if (comparison->remote.was_launched && news != NEWS_REFUSED && may_count_on_warps(comparison))
        return MADE_FOR_THIS_DEVICE;
    struct fault fault = comparison_fault(comparison);
    why_not = judges[news](comparison, &fault);
    comparison->is_reported = !why_not;
    (why_not ? fault_free : report)(&fault);
    return why_not;
}
