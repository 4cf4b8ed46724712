/* Prepares the environment through which every process below the launcher gets the library. */
#ifndef CLASSERT_CLI_ENVIRONMENT_H
#define CLASSERT_CLI_ENVIRONMENT_H

#include "report/tally.h"
#include "settings/options.h"

/* Starts the options with those that this process has inherited. */
void environment_read_options(struct options *options);

/* Empties the files of --json and --log. It comes after report_start. */
void environment_start_files(const struct options *options, struct tally *tally);

/* `words` are the options that were given. The files that this makes go away at exit, or with
 * environment_clean_up. */
struct tally *environment_prepare(char **words, int count);
void environment_clean_up(void);

/* For a launcher inside another, this makes the paths in the options that it has inherited start
 * from the outer one's folder. Call it before they are read. */
void environment_inherit(void);

#endif
