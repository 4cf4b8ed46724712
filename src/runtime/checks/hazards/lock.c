#include "runtime/checks/hazards/lock.h"

#include "report/report.h"
#include "runtime/checks/hazards/findings.h"
#include "runtime/process.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool given_up;

bool hazards_are_on(void)
{
    return options.checks & kind_bit(KIND_HAZARD) && !given_up;
}

void hazards_give_up(const char *why)
{
    if (hazards_are_on() && !atomic_exchange(&given_up, true))
        report_remark("hazards are no longer looked for: %s", why);
}

void hazards_lock(void)
{
    pthread_mutex_lock(&lock);
}

void hazards_unlock(void)
{
    struct found *found = findings_take();
    pthread_mutex_unlock(&lock);
    findings_report(found);
}

void hazards_reset_lock(void)
{
    pthread_mutex_init(&lock, NULL);
}
