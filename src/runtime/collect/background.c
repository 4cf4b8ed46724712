#include "runtime/collect/background.h"

#include "base/lock.h"
#include "base/thread.h"
#include "runtime/collect/collect.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"

#include <unistd.h>

enum { PAUSE_MICROSECONDS = 5000 };

static atomic_bool allowed, stopped, running, collecting;

void background_allow(void)
{
    allowed = true;
}

static void *collect_until_done(void *unused)
{
    do {
        usleep(PAUSE_MICROSECONDS);
        collecting = true;
        if (!stopped)
            collect();
        collecting = running = false;
    } while (!stopped && ledgers_any_released() && !atomic_exchange(&running, true));
    return unused;
}

void background_start_if_needed(void)
{
    if (!allowed || stopped || !ledgers_any_released() || atomic_exchange(&running, true))
        return;
    if (!thread_start(NULL, collect_until_done, NULL))
        running = false;
}

void background_stop(void)
{
    stopped = true;
    /* A callback that calls exit may be running on that very thread. */
    while (collecting && !must_not_block)
        usleep(PAUSE_MICROSECONDS);
}

static void forget_thread(void)
{
    allowed = running = collecting = false;
}
AFTER_FORK(forget_thread);
