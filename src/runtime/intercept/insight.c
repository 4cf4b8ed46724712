#include "runtime/intercept/insight.h"

#include "classert.h"
#include "runtime/compare/compare.h"
#include "runtime/prepare/programs.h"
#include "runtime/trace/chosen.h"

static const struct instrumented *unit_of(cl_program handle, const char *kernel)
{
    const struct program *program = program_find(handle);
    const struct twin *first = program ? program->twins : NULL;
    for (const struct twin *twin = first; twin && kernel; twin = twin->next)
        if (twin_plan(twin, kernel))
            return twin->instrumented;
    return first ? first->instrumented : NULL;
}

__attribute__((visibility("default"))) const struct insight classert_private_insight = {
    report_set_taker, classert_set_label, chosen_traces_restart, compare_also_with, unit_of};
