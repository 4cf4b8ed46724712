#include "base/files.h"
#include "base/text.h"
#include "data/npy.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* NumPy refuses a header of over 10,000 bytes unless it is told otherwise. */
enum { ALIGNMENT = 64, LONGEST_HEADER = 9000, PREFIX = sizeof NPY_MAGIC - 1 + 4 };

static bool is_row(struct element element)
{
    return element.layout.form == LAYOUT_VECTOR || element.layout.form == LAYOUT_ARRAY;
}

/* A vector of three lanes has room for four, and all are saved. */
static void put_axes(FILE *out, struct element element)
{
    while (is_row(element)) {
        struct element item = element_part(element, 0).element;
        fprintf(out, "%zu,", element_size(element) / element_size(item));
        element = item;
    }
}

static void put_padding(FILE *out, size_t from, size_t to)
{
    if (to > from)
        fprintf(out, "('', '|V%zu'), ", to - from);
}

/* [('key', '<i4', ()), ('', '|V4'), ('at', '<f4', (2,)), ] */
static void put_type(FILE *out, struct element element)
{
    while (is_row(element))
        element = element_part(element, 0).element;
    if (element_is_number(element)) {
        struct number_type type = element_number_type(element);
        fprintf(out, "'%c%c%d'", type.size > 1 ? '<' : '|', type.kind, type.size);
        return;
    }
    size_t end = 0;
    fputc('[', out);
    for (size_t i = 0; i < element_part_count(element); i++) {
        struct part part = element_part(element, i);
        put_padding(out, end, part.offset);
        if (*part.name)
            fprintf(out, "('%s', ", part.name);
        else
            fprintf(out, "('" NPY_ANONYMOUS "%zu', ", i);
        put_type(out, part.element);
        fputs(", (", out);
        put_axes(out, part.element);
        fputs(")), ", out);
        end = part.offset + element_size(part.element);
    }
    put_padding(out, end, element_size(element));
    fputc(']', out);
}

static char *header_of(struct element element, size_t size, bool typed)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fputs("{'descr': ", out);
    if (typed)
        put_type(out, element);
    else
        fputs("'|V1'", out);
    fprintf(out, ", 'fortran_order': False, 'shape': (%zu,",
            typed ? size / element_size(element) : size);
    if (typed)
        put_axes(out, element);
    fputs("), }", out);
    int blanks = (int)(ALIGNMENT - 1 - (PREFIX + ftell(out)) % ALIGNMENT);
    return text_close(out, &text, fprintf(out, "%*s\n", blanks, "") > 0);
}

bool npy_write(int descriptor, struct element element, struct bytes contents)
{
    char *header = header_of(element, contents.size, contents.size % element_size(element) == 0);
    if (header && strlen(header) > LONGEST_HEADER) {
        free(header);
        header = header_of(element, contents.size, false);
    }
    uint16_t length = header ? (uint16_t)strlen(header) : 0;
    bool whole = header && file_write(descriptor, NPY_MAGIC "\1\0", PREFIX - sizeof length) &&
                 file_write(descriptor, &length, sizeof length) &&
                 file_write(descriptor, header, length) &&
                 file_write(descriptor, contents.at, contents.size);
    free(header);
    return whole;
}
