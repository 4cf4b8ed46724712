/* What the processes of a run tell each other about a recording that --compare names, and what is
 * said of it at the run's end. */
#ifndef CLASSERT_REPORT_RECORDINGS_H
#define CLASSERT_REPORT_RECORDINGS_H

#include "settings/options.h"

/* The run's first difference has been reported. */
void recordings_note_parted(const char *folder);
bool recordings_have_parted(const char *folder);

/* The run has a reason to take another course than the recorded one. */
void recordings_note_drift(const char *folder);

/* Fails the run. `launch` is 0 if none of the recording can be read. */
void recordings_report_unread(const char *folder, uint64_t launch, const char *cause);

/* Says so if the run has had fewer launches than a recording. That is a fault only if the run was
 * meant to be `whole`. An outer launcher answers for the first `inherited` recordings. */
void recordings_report_rest(const struct options *options, size_t inherited, bool is_whole);

#endif
