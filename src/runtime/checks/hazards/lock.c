#include "runtime/checks/hazards/lock.h"

#include "base/lock.h"
#include "report/report.h"
#include "runtime/checks/hazards/findings.h"
#include "runtime/checks/hazards/repeats.h"
#include "runtime/process.h"

PROCESS_LOCK(lock);
static atomic_bool given_up;

bool hazards_are_on(void)
{
    return options.checks & kind_bit(KIND_HAZARD) && !given_up;
}

void hazards_give_up(const char *why)
{
    if (!hazards_are_on() || atomic_exchange(&given_up, true))
        return;
    report_gap(KIND_HAZARD);
    report_remark("hazards are no longer looked for: %s", why);
}

bool hazards_lock_unless_repeat(const struct command *command)
{
    pthread_mutex_lock(&lock);
    bool is_repeat = repeats_absorb(command);
    if (is_repeat)
        pthread_mutex_unlock(&lock);
    else
        repeats_end();
    return !is_repeat;
}

void hazards_lock(void)
{
    pthread_mutex_lock(&lock);
    repeats_end();
}

void hazards_unlock(void)
{
    struct found *found = findings_take();
    pthread_mutex_unlock(&lock);
    findings_report(found);
}
