#ifndef CLASSERT_REPORT_DEBUGGER_H
#define CLASSERT_REPORT_DEBUGGER_H

/* Stops in the debugger, as a breakpoint does. Without one it does nothing. */
void debugger_stop(void);

#endif
