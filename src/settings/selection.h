/* Lists of launches or of work-items, such as "3,10-12" and "0-7x2". */
#ifndef CLASSERT_SETTINGS_SELECTION_H
#define CLASSERT_SETTINGS_SELECTION_H

#include <stdbool.h>
#include <stdint.h>

/* One item of a list. An axis that is left out has every number. */
struct selection {
    unsigned axes;
    uint64_t first[3], last[3];
    struct selection *next;
};

/* Appends the items of a list, each with up to so many axes. Returns NULL, or a message to free. */
char *selection_read(struct selection **list, const char *option, unsigned axes, const char *text);

/* The same for launches, whose numbers start at 1. */
char *launches_read(struct selection **list, const char *option, const char *text);

/* The first item that has this launch, or NULL. */
const struct selection *launches_find(const struct selection *list, uint64_t number);

void selection_free(struct selection *list);

/* The device tests the lists of --print-launches and --print-items, so that lines which nobody
 * wants take no room. Both members are NULL if the option was not given. */
struct print_filter {
    struct selection *list;
    char *condition; /* an expression in OpenCL C */
};

/* `names` has a letter for each axis, by which the expression calls that number. Returns NULL, or a
 * message to free. */
char *print_filter_add(struct print_filter *filter, const char *option, const char *names,
                       const char *text);
void print_filter_free(struct print_filter *filter);

#endif
