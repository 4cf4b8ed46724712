#include "stacks/python_place.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = -1 };

/* Offsets on a 64-bit system, from the headers of each version. */
static const struct python_layout {
    long minor;
    int top;      /* in PyThreadState: frame, cframe or current_frame */
    int in_top;   /* in a cframe: current_frame */
    int outer;    /* in a frame: f_back or previous */
    int code;     /* f_code or f_executable */
    int position; /* f_lasti, prev_instr or instr_ptr */
    size_t position_size;
} layouts[] = {
    {9, 24, NONE, 24, 32, 104, sizeof(int)},  {10, 24, NONE, 24, 32, 96, sizeof(int)},
    {11, 56, 8, 48, 32, 56, sizeof(void *)},  {12, 56, 0, 8, 0, 56, sizeof(void *)},
    {13, 72, NONE, 8, 0, 56, sizeof(void *)}, {14, 72, NONE, 8, 0, 56, sizeof(void *)},
    {15, 72, NONE, 8, 0, 56, sizeof(void *)},
};

const struct python_layout *python_layout_of(const char *version)
{
    char *rest;
    if (strncmp(version, "3.", 2) != 0)
        return NULL;
    long minor = strtol(version + 2, &rest, 10);
    rest += strspn(rest, ".0123456789+");
    for (size_t i = 0; *rest == ' ' && i < sizeof layouts / sizeof *layouts; i++)
        if (layouts[i].minor == minor)
            return &layouts[i];
    return NULL;
}

static const void *pointer_at(const void *base, int offset)
{
    return base && offset != NONE ? *(const void *const *)((const char *)base + offset) : base;
}

struct link *python_place(const struct python_layout *layout, const void *thread,
                          struct link *before, int depth)
{
    const void *frame = pointer_at(pointer_at(thread, layout->top), layout->in_top);
    struct link *last = NULL;
    for (; frame && depth--; frame = pointer_at(frame, layout->outer), before = last) {
        uintptr_t position = 0;
        memcpy(&position, (const char *)frame + layout->position, layout->position_size);
        if (!(last =
                  chain_add(before, LINK_PYTHON_PLACE, pointer_at(frame, layout->code), position)))
            break;
    }
    return last;
}
