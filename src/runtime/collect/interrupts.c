#include "runtime/collect/interrupts.h"

#include "base/lock.h"
#include "base/text.h"
#include "report/report.h"
#include "runtime/collect/peek.h"
#include "runtime/collect/watch.h"
#include "runtime/process.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>

enum { MOST_NAMED = 8 };

static atomic_bool has_listener;
static atomic_int caught; /* the signal that the handler is holding back, or 0 */
static atomic_uint seen;  /* how many of the launcher's interrupts have been taken */

/* One signal may come both ways, so a second within this many seconds gets no words of its own. */
static const double same_signal = 1;

static void forget_listener(void)
{
    has_listener = false;
    caught = 0;
}
AFTER_FORK(forget_listener);

static void hold_back(int signal)
{
    struct sigaction present;
    int error = errno;
    /* A later handler of the host's may pass the signal on to what it replaced. It would not have
     * called SIG_DFL, so that must not kill it. */
    if (sigaction(signal, NULL, &present) || present.sa_handler != hold_back)
        return;
    caught = signal;
    for (int waited = 0; caught && has_listener && waited < TALLY_PATIENCE_MS; waited++)
        poll(NULL, 0, 1);
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
    errno = error;
}

void interrupts_start(void)
{
    static const int signals[] = {SIGINT, SIGTERM};
    const struct sigaction ours = {.sa_handler = hold_back, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction present;
        if (!sigaction(signals[i], NULL, &present) && present.sa_handler == SIG_DFL)
            sigaction(signals[i], &ours, NULL);
    }
}

void interrupts_listen(bool listening)
{
    if (listening)
        seen = tally->interrupts;
    tally->listeners += listening - atomic_exchange(&has_listener, listening);
}

struct speech {
    int signal;
    char *lines[MOST_NAMED];
    size_t count;
};

static char *describe(int signal, const struct watched *watched)
{
    const struct watched_launch *launch = &watched->launch;
    const char *name = signal == SIGINT ? "SIGINT" : "SIGTERM";
    if (watched->unwatched && !watched->started)
        return text_format("%s: kernel %s, launch %" PRIu64 ", or one of the %" PRIu64
                           " launches before it in its queue, has been running for up to %.1f s",
                           name, launch->kernel, launch->number, watched->unwatched,
                           watched->seconds);
    return text_format("%s: kernel %s, launch %" PRIu64 ", has been running%s for %.1f s", name,
                       launch->kernel, launch->number,
                       watched->started ? "" : ", or waiting to start,", watched->seconds);
}

static void add_line(const struct watched *watched, void *data)
{
    struct speech *speech = data;
    if (speech->count < MOST_NAMED)
        speech->lines[speech->count++] = describe(speech->signal, watched);
}

static void speak(int signal)
{
    struct speech speech = {.signal = signal};
    watch_each_running(add_line, &speech);
    for (size_t i = 0; i < speech.count; i++) {
        report_remark("%s", speech.lines[i] ? speech.lines[i] : "a kernel was running");
        free(speech.lines[i]);
    }
    peek_at_logs();
}

void interrupts_answer(double time)
{
    static double quiet_until;
    const unsigned count = tally->interrupts;
    const bool from_launcher = atomic_exchange(&seen, count) != count;
    const int held = caught;
    if ((held || from_launcher) && time >= quiet_until && !threads_must_stop) {
        quiet_until = time + same_signal;
        speak(from_launcher ? tally->interrupt : held);
    }
    if (from_launcher)
        tally->answers++;
    if (held)
        caught = 0;
}
