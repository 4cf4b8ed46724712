/* A preload that fails classert's allocations on the host, one place at a time. A place is the two
 * innermost calls in libclassert that led to malloc, whether directly or through libc or Jansson.
 */
#ifndef TESTS_RUNTIME_SCARCE_H
#define TESTS_RUNTIME_SCARCE_H

/* Until the next such failure, the calling thread gets no memory at a place that has never had one.
 */
void scarce_begin(void);

/* Returns the place that was failed, as offsets for addr2line, or NULL if there was none. */
const char *scarce_end(void);

#endif
