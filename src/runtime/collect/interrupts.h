/* Lets the ticker's thread speak before SIGINT or SIGTERM takes effect. A signal gets here in two
 * ways. Where it would kill the host, a handler of ours holds it back for a moment. A host's own
 * handler is never replaced or wrapped, so there it is the launcher that tells us, in the tally. */
#ifndef CLASSERT_RUNTIME_COLLECT_INTERRUPTS_H
#define CLASSERT_RUNTIME_COLLECT_INTERRUPTS_H

#include <stdbool.h>

/* Installs the handler. This must come before a driver's compiler installs its own, which passes
 * the signal on to the one that it found. */
void interrupts_start(void);

/* Whether there is a thread to answer. With none, a signal takes effect at once. */
void interrupts_listen(bool listening);

/* For the ticker, right after a tick at this time in seconds. If a signal has come, this names the
 * running launches, reports what they have recorded, and lets the signal go on. */
void interrupts_answer(double time);

#endif
