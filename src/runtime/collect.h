/* Reads and reports the logs whose launches the host may know to have ended. */
#ifndef CLASSERT_RUNTIME_COLLECT_H
#define CLASSERT_RUNTIME_COLLECT_H

/* Does nothing where must_not_block is set; the next call that may block then makes up for it. */
void collect(void);
void collect_if_due(void);

/* Makes sure that what is still in flight when the host exits is collected then. */
void collect_at_exit(void);

/* Once the loader has said that it will call this, it is the only way out. */
void collect_for_the_last_time(void);
void collect_leave_exit_to_loader(void);

#endif
