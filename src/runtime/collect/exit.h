/* Collects the launches that are still in flight when the host exits. */
#ifndef CLASSERT_RUNTIME_COLLECT_EXIT_H
#define CLASSERT_RUNTIME_COLLECT_EXIT_H

/* Arranges for the final collection. Call it at each launch. */
void collect_at_exit(void);

/* The final collection. Newer loaders call it through clDeinitLayer, and then forbid OpenCL calls
 * from atexit. collect_leave_exit_to_loader says that this loader is one of those. */
void collect_finally(void);
void collect_leave_exit_to_loader(void);

#endif
