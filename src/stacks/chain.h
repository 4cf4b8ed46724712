/* Interned lists, which share their beginnings and are never freed. Equal lists are the same
 * pointer. Nothing here takes a lock, so it is cheap enough for every launch, and safe in a child
 * after fork. */
#ifndef CLASSERT_STACKS_CHAIN_H
#define CLASSERT_STACKS_CHAIN_H

#include <stdint.h>

enum link_type {
    LINK_NATIVE,       /* a frame: `what` is its struct module, and `where` its offset there */
    LINK_PYTHON,       /* a frame: `what` is its code object, and `where` its position there */
    LINK_PYTHON_PLACE, /* a frame as the interpreter holds it, to recognise a stack by */
    LINK_LABEL,        /* `what` is the label's text */
    LINK_STEP,         /* native.c's own */
    LINK_MODULE,       /* modules.c's own */
    LINK_DEBUG_INFO,   /* debug_info.c's own */
    LINK_TEXT,         /* chain_text's own */
};

struct link {
    struct link *before; /* NULL for the first link */
    enum link_type type;
    const void *what;
    uintptr_t where;
    void *_Atomic data; /* what the type's module has found out about the link; NULL at first */
    struct link *next_in_bucket;
};

/* The list `before` with one more link, or NULL if there is no such list yet. */
struct link *chain_find(const struct link *before, enum link_type type, const void *what,
                        uintptr_t where);

/* The same, but it makes the link if need be. NULL if memory, or our share of it, has run out. */
struct link *chain_add(struct link *before, enum link_type type, const void *what, uintptr_t where);

/* Gives the link its data, which is from malloc, unless another thread has been faster. Returns
 * the data that the link has now. */
void *chain_settle(struct link *link, void *data);

/* The one lasting copy of this text, or NULL. */
const char *chain_text(const char *text);

#endif
