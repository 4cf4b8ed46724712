/* Where an excused difference from a recording has got to. It stays in the buffers that have it,
 * and passes to the results of launches that take those, until such a result agrees again. Once the
 * host reads or copies such a buffer, it may be anywhere. */
#ifndef CLASSERT_RUNTIME_RECORDING_SPREAD_H
#define CLASSERT_RUNTIME_RECORDING_SPREAD_H

#include "runtime/recording/sample.h"

/* Whether the launch's input may have such a difference. */
bool spread_reaches(const struct sample *sample);

/* Whether the host's course may depend on one. */
bool spread_is_everywhere(void);
void spread_everywhere(void);

/* Notes whether one of the launch's results now has such a difference. */
void spread_set(const struct sample *sample, size_t result, bool differs);

/* For a launch whose results are not known. */
void spread_through(const struct sample *sample);

/* Notes the launch's thread in its outputs. Returns whether another thread's launches write any of
 * its objects. */
bool spread_among_threads(const struct sample *sample);

#endif
