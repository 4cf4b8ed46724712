/* What `run` and `test` do for --record, and for --compare with a recording, before anything runs.
 */
#ifndef CLASSERT_CLI_RECORDINGS_H
#define CLASSERT_CLI_RECORDINGS_H

#include "report/tally.h"
#include "settings/options.h"

/* Refuses a recording that cannot be read, and empties the folder of --record. So it has to come
 * after all else that may refuse the run. */
void recordings_prepare(const struct options *options, struct tally *tally);

#endif
