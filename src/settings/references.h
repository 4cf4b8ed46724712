/* What --compare and --verify hold each launch against. */
#ifndef CLASSERT_SETTINGS_REFERENCES_H
#define CLASSERT_SETTINGS_REFERENCES_H

enum reference_sort {
    REFERENCE_DEVICE,
    REFERENCE_NO_OPT,
    REFERENCE_ROUNDING,
    REFERENCE_ORIGINAL, /* --verify, which is short for `--compare verify` */
};

struct reference {
    enum reference_sort sort;
    struct reference *next;
    char text[]; /* as the user wrote the reference, such as "1:0" or "other" */
};

/* Returns NULL, or a message to free. A reference that the list has is not added again. */
char *references_add(struct reference **list, const char *text);

void references_free(struct reference *list);

#endif
