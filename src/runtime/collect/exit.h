/* Collects the launches that are still in flight when the host exits. */
#ifndef CLASSERT_RUNTIME_COLLECT_EXIT_H
#define CLASSERT_RUNTIME_COLLECT_EXIT_H

/* Arranges for the final collection. Call it at each launch. */
void collect_at_exit(void);

/* Has the function called after each collection at exit, of which there may be several. */
void collect_call_at_exit(void (*function)(void));

/* The final collection, which runs once: from atexit, or from clDeinitLayer if that comes first.
 * The Khronos loader fails the calls of the host's other threads from the moment that it starts to
 * deinitialise layers, so as little as possible may be left to do by then. */
void collect_finally(void);

#endif
