/* Which launches are compared: each kernel's first, and then ever fewer. */
#ifndef CLASSERT_RUNTIME_COMPARE_SAMPLING_H
#define CLASSERT_RUNTIME_COMPARE_SAMPLING_H

#include "runtime/launch.h"
#include "runtime/replay/copies.h"
#include "settings/references.h"

/* Counts the launch. */
bool sampling_chooses(const struct launch *launch);

/* Says that a chosen launch was run so many times. The more bytes that took, the fewer are chosen.
 */
void sampling_note_runs(const struct launch *launch, const struct launch_memory *memory,
                        unsigned runs);

/* Why the kernel is no longer held against this reference, or NULL. A reason lasts for good. With
 * `ends_program`, it holds for all of the program's kernels. */
const char *sampling_why_ended(const struct launch *launch, const struct reference *reference);
void sampling_end(const struct launch *launch, const struct reference *reference, bool ends_program,
                  const char *reason);

#endif
