#include "runtime/launch/unchecked.h"

#include "base/set.h"
#include "base/text.h"
#include "report/report.h"
#include "runtime/process.h"

#include <stdlib.h>

/* Whether the user has not been told this yet. Something that belongs to no known program is told
 * again after each new program, since it may be another's. */
static bool is_news(const struct program *program, const char *kernel, const char *reason)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct set *told;
    char *key = text_format("%s %llu %s %s", program ? program->name : "",
                            program ? 0 : (unsigned long long)tally->programs, kernel, reason);
    pthread_mutex_lock(&lock);
    bool news = !key || !set_find(told, key);
    if (key && news)
        set_add(&told, key);
    pthread_mutex_unlock(&lock);
    free(key);
    /* With every check off, nothing is missed. */
    return news && options.checks;
}

void unchecked_kernel(const struct kernel *kernel, bool whole_program, uint64_t launch,
                      const char *reason)
{
    if (!is_news(kernel->program, whole_program ? "" : kernel->name, reason))
        return;
    struct fault fault = kernel_fault(kernel, KIND_UNCHECKED);
    fault.launch = launch;
    fault_say(&fault, "%s", reason);
    report(&fault);
}

void unchecked_unknown(const char *reason)
{
    if (!is_news(NULL, "", reason))
        return;
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
    fault_say(&fault, "%s", reason);
    report(&fault);
}
