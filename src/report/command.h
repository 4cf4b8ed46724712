/* How a record names its process. A command line may hold passwords, and records get published as a
 * CI job's artefacts. */
#ifndef CLASSERT_REPORT_COMMAND_H
#define CLASSERT_REPORT_COMMAND_H

/* The program, and for an interpreter its script or module: "./app", "python3 solve.py" or
 * "python3 -m pytest". */
const char *command_name(void);

#endif
