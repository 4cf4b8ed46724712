/* The folder of --record. It has a file that gives its version, and for each process N the files
 * N.launches and N.data. Those are only ever added to, the data before the lines that name it, so a
 * run may be killed at any time. */
#ifndef CLASSERT_RECORDING_FOLDER_H
#define CLASSERT_RECORDING_FOLDER_H

#include <stdbool.h>

#define RECORDING_LAUNCHES ".launches"
#define RECORDING_DATA ".data"

/* These return NULL, or a message to free. */

/* Makes the folder, or empties one that has a recording. No other run can take it
 * until this process ends. */
char *recording_folder_start(const char *folder);

/* Checks that the folder has a recording that this version can read. */
char *recording_folder_check(const char *folder);

/* Whether this is the name of some process's file with that ending. */
bool recording_is_file(const char *name, const char *ending);

/* A recording may come from a stranger. So this opens only a plain file, and follows no link.
 * Returns -1 with the cause in errno. */
int recording_open(const char *folder, const char *name);

#endif
