/* Reports what launches have recorded so far, while they may still run. Should they end after all,
 * only what they have recorded since is reported then. */
#ifndef CLASSERT_RUNTIME_COLLECT_PEEK_H
#define CLASSERT_RUNTIME_COLLECT_PEEK_H

/* This gives up on a log that the driver does not hand over within a moment. */
void peek_at_logs(void);

#endif
