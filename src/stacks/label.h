/* The name of the test that is running. It is the first of these that is set: the host's own, from
 * classert_set_label; $CLASSERT_LABEL; and the variable that pytest sets for each test. */
#ifndef CLASSERT_STACKS_LABEL_H
#define CLASSERT_STACKS_LABEL_H

/* Lasting text, or NULL if there is none. */
const char *label_now(void);

/* NULL takes the host's own label away. */
void label_set(const char *text);

/* The environment is read once, since another thread's setenv would make it unsafe later. Python
 * changes it only under its global lock, so a thread that holds that lock calls this. */
void label_reread(void);

#endif
