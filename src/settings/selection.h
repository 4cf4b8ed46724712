/* The lists of --print-launches and --print-items, such as "3,10-12" and "0-7x2". The device tests
 * them, so that lines which nobody wants take no room. */
#ifndef CLASSERT_SETTINGS_SELECTION_H
#define CLASSERT_SETTINGS_SELECTION_H

/* Adds the list to *condition, which is NULL or an expression in OpenCL C to free. `names` has a
 * letter for each axis, by which the expression calls that number. Returns NULL, or a message to
 * free. */
char *selection_add(char **condition, const char *option, const char *names, const char *list);

#endif
