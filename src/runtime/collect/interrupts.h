/* Lets the watch's thread speak before SIGINT or SIGTERM takes effect. A signal gets here in two
 * ways. Where it would kill the host, a handler of ours holds it back for a moment. A host's own
 * handler is never replaced or wrapped, so there it is the launcher that tells us, in the tally. */
#ifndef CLASSERT_RUNTIME_COLLECT_INTERRUPTS_H
#define CLASSERT_RUNTIME_COLLECT_INTERRUPTS_H

#include "runtime/collect/watch.h"

/* Installs the handler. This must come before a driver's compiler installs its own, which passes
 * the signal on to the one that it found. */
void interrupts_start(void);

/* Whether there is a thread to answer. With none, a signal takes effect at once. */
void interrupts_listen(bool listening);

struct interrupt {
    int signal; /* 0 if there is nothing to say */
    bool from_handler, from_launcher;
};

/* For the thread. It takes what has come since its last tick, at this time in seconds, and then
 * says that it has answered. */
struct interrupt interrupts_take(double time);
void interrupts_answered(struct interrupt interrupt);

/* The line about a launch that may be running, to free; or NULL. */
char *interrupts_describe(int signal, const struct watched *watched);

/* For a child after fork. */
void interrupts_reset(void);

#endif
