#include "tester/memory.h"

#include "base/text.h"

#include <stdlib.h>

void *must(void *allocated)
{
    if (allocated)
        return allocated;
    fputs("classert: there is not enough memory\n", stderr);
    exit(EXIT_FAILURE);
}

char *pooled_format(struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return must(pool_adopt(pool, text));
}

char *pooled_part(struct pool *pool, const char *text, size_t length)
{
    return memcpy(must(pool_new(pool, length + 1)), text, length);
}

void *pooled_room(struct pool *pool, void *elements, size_t count, size_t size)
{
    if (count & (count - 1))
        return elements;
    void *larger = must(pool_new(pool, (count ? 2 * count : 1) * size));
    return count ? memcpy(larger, elements, count * size) : larger;
}
