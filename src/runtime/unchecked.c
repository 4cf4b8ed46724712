#include "runtime/unchecked.h"

#include "base/text.h"
#include "report/report.h"
#include "runtime/process.h"

#include <stdlib.h>

/* What has no program to be named by is told again after each new program. */
static bool is_news(const struct program *program, const char *kernel, const char *reason)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static json_t *told;
    char *key = text_format("%s %llu %s %s", program ? program->name : "",
                            program ? 0 : (unsigned long long)tally->programs, kernel, reason);
    pthread_mutex_lock(&lock);
    told = told ? told : json_object();
    bool news = !key || !json_object_get(told, key);
    if (key && news)
        json_object_set_new_nocheck(told, key, json_true());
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
    json_t *record = kernel_record(kernel, KIND_UNCHECKED);
    record_set_number(record, "launch", launch);
    record_say(record, "%s", reason);
    report(record);
}

void unchecked_unknown(const char *reason)
{
    if (!is_news(NULL, "", reason))
        return;
    json_t *record = record_new(KIND_UNCHECKED, "", NULL, "");
    record_say(record, "%s", reason);
    report(record);
}
