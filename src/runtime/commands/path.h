/* What happens around the driver's call, for every command. */
#ifndef CLASSERT_RUNTIME_COMMANDS_PATH_H
#define CLASSERT_RUNTIME_COMMANDS_PATH_H

#include "runtime/collect/waiting.h"

/* Finds the command's ledger, unless it has one, and gets ready to read the logs of the launches
 * that it waits for. */
struct ledger_wait command_begin(struct command *command);

/* Notes what the host now knows, runs the host checks, and after a wait reports what the launches
 * have recorded. Returns `status`. */
cl_int command_end(const struct command *command, const struct ledger_wait *wait, cl_int status);

/* Shows the checks a call that frees SVM and waits for no command. */
void command_free_at_once(const char *call, void *pointer);

#endif
