/* The thread that moves the watch's clocks on a few dozen times a second, and answers interrupts.
 * It lives only while there are launches that the host has not waited for. */
#ifndef CLASSERT_RUNTIME_COLLECT_TICKER_H
#define CLASSERT_RUNTIME_COLLECT_TICKER_H

#include <stdbool.h>

/* Call this after watch_add. Returns whether the thread runs. */
bool ticker_wake(void);

#endif
