/* The instrumenter handles one program and exits, so its memory is never freed piece by piece. */
#ifndef CLASSERT_INSTRUMENT_ARENA_H
#define CLASSERT_INSTRUMENT_ARENA_H

#include <jansson.h>
#include <stddef.h>
#include <stdio.h>
#include <stdnoreturn.h>

/* Zeroed. Never NULL. */
void *arena_new(size_t size);
char *arena_copy(const char *text, size_t length);
char *arena_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *arena_unpack(const json_t *packed);

/* Moves a string from malloc into the arena. */
char *arena_adopt(char *text);

/* Frees everything that was allocated since `mark` was. */
void arena_rewind(void *mark);

struct list {
    void **items;
    size_t count, room;
};

void list_add(struct list *list, const void *item);

/* Items are never NULL. The list may grow meanwhile. */
#define EACH(type, item, list)                                          \
    for (size_t item##_at = 0, item##_on = 1; item##_on; item##_on = 0) \
        for (__typeof__(type) *item;                                    \
             item##_at < (list).count && ((item) = (list).items[item##_at]); item##_at++)

/* A string that is written as a stream. */
struct buffer {
    FILE *out;
    char *text;
    size_t size;
};

FILE *buffer_open(struct buffer *buffer);
char *buffer_close(struct buffer *buffer);

/* Answers that the program cannot be checked, and why, and exits. */
noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
