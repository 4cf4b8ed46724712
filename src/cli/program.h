/* Whether the program that the launcher is to run is there, which it has to know before it touches
 * any file. */
#ifndef CLASSERT_CLI_PROGRAM_H
#define CLASSERT_CLI_PROGRAM_H

/* Looks for the program as execvp does. Returns 0, or the errno that execvp would fail with. */
int program_search(const char *name);

#endif
