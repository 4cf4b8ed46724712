#include "instrument/model/arena.h"

#include "base/text.h"
#include "sites/protocol.h"

#include <obstack.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

static struct obstack arena;

void *arena_new(size_t size)
{
    if (!arena.chunk)
        obstack_begin(&arena, 1 << 20);
    return memset(obstack_alloc(&arena, (int)size), 0, size);
}

void arena_rewind(void *mark)
{
    (obstack_free)(&arena, mark);
}

char *arena_copy(const char *text, size_t length)
{
    return memcpy(arena_new(length + 1), text, length);
}

char *arena_adopt(char *text)
{
    if (!text)
        give_up("the instrumenter ran out of memory");
    char *copy = arena_copy(text, strlen(text));
    free(text);
    return copy;
}

char *arena_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return arena_adopt(text);
}

void *array_grown(void *elements, size_t count, size_t size)
{
    /* The room doubles whenever the count reaches a power of two. */
    if (!(count & (count - 1)) && !(elements = reallocarray(elements, count ? 2 * count : 1, size)))
        give_up("the instrumenter ran out of memory");
    memset((char *)elements + count * size, 0, size);
    return elements;
}

void list_add(struct list *list, const void *item)
{
    if (list->count == list->room) {
        list->room = list->room ? 2 * list->room : 2;
        void **items = arena_new(list->room * sizeof *items);
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = (void *)item;
}

bool list_has(const struct list *list, const void *item)
{
    EACH (void, known, *list)
        if (known == item)
            return true;
    return false;
}

FILE *buffer_open(struct buffer *buffer)
{
    buffer->out = open_memstream(&buffer->text, &buffer->size);
    if (!buffer->out)
        give_up("the instrumenter ran out of memory");
    return buffer->out;
}

char *buffer_close(struct buffer *buffer)
{
    return arena_adopt(text_close(buffer->out, &buffer->text, true));
}

void give_up(const char *format, ...)
{
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const char *answer = schema_write(&answer_schema, &(struct answer){.error = reason});
    _Exit(!answer || fputs(answer, stdout) < 0 || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}
