/* What `run` and `test` do with the journal, once the processes below them have ended: they name
 * the rules that matched nothing, and write the files of --gen-suppressions, --sarif and --html. */
#ifndef CLASSERT_CLI_ENDING_H
#define CLASSERT_CLI_ENDING_H

#include "cli/sarif.h"
#include "report/tally.h"
#include "settings/options.h"

/* Refuses files that cannot be written, or whose writing would destroy the user's. So it has to
 * come after report_start, and before any file is emptied. */
void ending_prepare(const struct options *options, struct tally *tally);

/* An outer launcher answers for its own rules: `inherited` and those that follow it. `checks` are
 * the kinds that were on. Returns whether the files were written. */
bool ending_finish(const struct options *options, struct tally *tally,
                   const struct suppression *inherited, unsigned checks, struct sarif_run run);

#endif
