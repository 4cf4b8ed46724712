/* Collects on a thread of our own. The logs of a released queue keep its context alive until they
 * are collected. That waits for the host's next call, which a host that is itself waiting for the
 * context's destructor callback never makes. Only such a host gets the thread. */
#ifndef CLASSERT_RUNTIME_COLLECT_BACKGROUND_H
#define CLASSERT_RUNTIME_COLLECT_BACKGROUND_H

/* The host has set a context's destructor callback. */
void background_allow(void);

/* Call this after the host has released a queue or a context. */
void background_start_if_needed(void);

/* For exit. Once this returns, the thread makes no more OpenCL calls. */
void background_stop(void);

#endif
