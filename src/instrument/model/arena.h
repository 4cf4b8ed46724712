/* The instrumenter handles one program and exits, so its memory is never freed piece by piece. */
#ifndef CLASSERT_INSTRUMENT_MODEL_ARENA_H
#define CLASSERT_INSTRUMENT_MODEL_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdnoreturn.h>

/* Zeroed. Never NULL. */
void *arena_new(size_t size);
char *arena_copy(const char *text, size_t length);
char *arena_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Moves a string from malloc into the arena. */
char *arena_adopt(char *text);

/* Frees everything that was allocated since `mark` was. */
void arena_rewind(void *mark);

struct list {
    void **items;
    size_t count, room;
};

void list_add(struct list *list, const void *item);
bool list_has(const struct list *list, const void *item);

/* Items are never NULL. The list may grow meanwhile. */
#define EACH(type, item, list)                                          \
    for (size_t item##_at = 0, item##_on = 1; item##_on; item##_on = 0) \
        for (__typeof__(type) *item;                                    \
             item##_at < (list).count && ((item) = (list).items[item##_at]); item##_at++)

/* Adds a zeroed element to an ARRAY of base/schema.h, and gives its address, which is good until
 * the next is added. Such arrays lie outside the arena, so they outlive arena_rewind. */
#define APPEND(array)                                                         \
    ((array).at = array_grown((array).at, (array).count, sizeof *(array).at), \
     &(array).at[(array).count++])
void *array_grown(void *elements, size_t count, size_t size);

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
