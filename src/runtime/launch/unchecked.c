#include "runtime/launch/unchecked.h"

#include "base/lock.h"
#include "base/set.h"
#include "base/text.h"
#include "report/report.h"
#include "runtime/process.h"

#include <stdlib.h>

PROCESS_LOCK(lock);
static struct set *told_launches, *told_gaps;

/* Whether the user has not been told this yet. Something that belongs to no known program is told
 * again after each new program, since it may be another's. */
static bool is_news(struct set **told, const struct program *program, const char *kernel,
                    const char *reason)
{
    char *key = text_format("%s %llu %s %s", program ? program->name : "",
                            program ? 0 : (unsigned long long)tally->programs, kernel, reason);
    pthread_mutex_lock(&lock);
    bool news = !key || !set_find(*told, key);
    if (key && news)
        set_add(told, key);
    pthread_mutex_unlock(&lock);
    free(key);
    /* With every check off, nothing is missed. */
    return news && options.checks;
}

static void tell(const struct kernel *kernel, uint64_t launch, const char *reason, bool no_checks)
{
    struct fault fault =
        kernel ? kernel_fault(kernel, KIND_UNCHECKED) : fault_new(KIND_UNCHECKED, "", NULL, "");
    fault.launch = launch;
    fault.no_checks = no_checks;
    fault_say(&fault, "%s", reason);
    report(&fault);
}

void unchecked_launch(const struct kernel *kernel, uint64_t launch, const char *reason)
{
    bool no_checks = options.checks & ~kinds_that(NEEDS_NO_SOURCE);
    tally->launches++;
    tally->unchecked_launches += no_checks;
    if (is_news(&told_launches, kernel ? kernel->program : NULL, kernel ? kernel->name : "",
                reason))
        tell(kernel, launch, reason, no_checks);
}

void unchecked_forget_launches(void)
{
    pthread_mutex_lock(&lock);
    set_free(&told_launches);
    pthread_mutex_unlock(&lock);
}

void unchecked_kernel(const struct kernel *kernel, uint64_t launch, const char *reason)
{
    if (is_news(&told_gaps, kernel->program, kernel->name, reason))
        tell(kernel, launch, reason, false);
}
