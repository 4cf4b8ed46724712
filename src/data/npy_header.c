#include "data/npy_header.h"

#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 32, MOST_FIELDS = 1 << 24 };

static const char malformed[] = "has a header that is not NumPy's";

/* After the first error, nothing more is taken. */
struct parser {
    const char *at, *error;
    struct pool *pool;
    struct npy_header *header;
    size_t room; /* for fields */
};

static void fail(struct parser *parser, const char *error)
{
    parser->error = parser->error ? parser->error : error ? error : malformed;
    parser->at = "";
}

static bool take(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\n");
    bool found = !strncmp(parser->at, token, strlen(token));
    parser->at += found ? strlen(token) : 0;
    return found;
}

static void expect(struct parser *parser, const char *token)
{
    if (!take(parser, token))
        fail(parser, malformed);
}

/* Steps over the comma or the bracket behind an item. Returns whether another item follows. */
static bool more(struct parser *parser, const char *closing)
{
    if (take(parser, ","))
        return !take(parser, closing);
    expect(parser, closing);
    return false;
}

static const char *read_string(struct parser *parser)
{
    const char *quote = take(parser, "'") ? "'" : take(parser, "\"") ? "\"" : NULL;
    const char *start = parser->at, *end = quote ? strstr(start, quote) : NULL;
    const char *text = end ? pool_adopt(parser->pool, strndup(start, (size_t)(end - start))) : NULL;
    if (text)
        parser->at = end + 1;
    else
        fail(parser, malformed);
    return text ? text : "";
}

static struct npy_shape read_shape(struct parser *parser)
{
    struct npy_shape shape = {.count = 1};
    expect(parser, "(");
    for (bool goes_on = !take(parser, ")"); goes_on; goes_on = more(parser, ")")) {
        char *end;
        size_t length = strtoul(parser->at, &end, 10);
        if (!isdigit((unsigned char)*parser->at) || shape.axes == NPY_MOST_AXES ||
            __builtin_mul_overflow(shape.count, length, &shape.count)) {
            fail(parser, malformed);
            break;
        }
        shape.lengths[shape.axes++] = length;
        parser->at = end + (*end == 'L');
    }
    return shape;
}

static void add_field(struct parser *parser, struct npy_field field)
{
    struct npy_header *header = parser->header;
    if (header->fields.count == parser->room) {
        parser->room = 2 * parser->room + 8;
        struct npy_field *larger =
            parser->room < MOST_FIELDS ? pool_new(parser->pool, parser->room * sizeof field) : NULL;
        if (!larger) {
            fail(parser, "has too many fields");
            return;
        }
        if (header->fields.count)
            memcpy(larger, header->fields.at, header->fields.count * sizeof field);
        header->fields.at = larger;
    }
    header->fields.at[header->fields.count++] = field;
}

/* Makes `count` of what has been added since the field `first`, at the offset `start`. */
static void repeat(struct parser *parser, size_t first, size_t start, size_t count)
{
    struct npy_header *header = parser->header;
    size_t fields = header->fields.count - first, size = header->item_size - start;
    if (!count || __builtin_mul_overflow(size, count, &header->item_size) ||
        (header->item_size += start) > UINT32_MAX || header->item_size < start)
        fail(parser, malformed);
    for (size_t i = 0; !parser->error && i < (count - 1) * fields; i++) {
        struct npy_field field = header->fields.at[first + i];
        field.leaf.offset += size;
        add_field(parser, field);
    }
}

/* '<f4'. A complex number is two numbers, and a string is as many bytes as it has room for. */
static void read_plain_type(struct parser *parser, const char *path)
{
    struct npy_header *header = parser->header;
    const char *name = read_string(parser), *code = name + strspn(name, "<>|=");
    char kind = *code, *end;
    size_t size = strtoul(code + (kind != 0), &end, 10), count = 1;
    if (kind == 'c' || kind == 'S' || kind == 'V') {
        count = kind == 'c' ? 2 : size;
        size = kind == 'c' ? size / 2 : 1;
    }
    struct number_type type = {(char)(kind == 'i'          ? 'i'
                                      : strchr("fc", kind) ? 'f'
                                                           : 'u'),
                               (unsigned char)size};
    if (!kind || !strchr("iufcbSV", kind) || *end || __builtin_popcountl(size) != 1 || size > 8 ||
        (type.kind == 'f' && size == 1)) {
        fail(parser, pool_adopt(parser->pool,
                                text_format("holds the type \"%s\", which OpenCL C lacks", name)));
        return;
    }
    size_t first = header->fields.count, start = header->item_size;
    if (kind != 'V')
        add_field(parser, (struct npy_field){{start, type}, *name == '>', path});
    header->item_size += size;
    repeat(parser, first, start, count);
}

/* An anonymous member adds nothing to a path, as in C. */
static const char *path_below(struct parser *parser, const char *path, const char *name)
{
    if (!strncmp(name, NPY_ANONYMOUS, strlen(NPY_ANONYMOUS)))
        return path;
    const char *longer = pool_adopt(parser->pool, text_format("%s.%s", path, name));
    if (!longer)
        fail(parser, NPY_TOO_LARGE);
    return longer ? longer : path;
}

/* A plain type, or [(NAME, TYPE), (NAME, TYPE, SHAPE), ((TITLE, NAME), TYPE)]. */
static void read_type(struct parser *parser, const char *path, int depth)
{
    if (depth == DEEPEST || !take(parser, "[")) {
        read_plain_type(parser, path);
        return;
    }
    parser->header->structured = true;
    for (bool goes_on = !take(parser, "]"); goes_on; goes_on = more(parser, "]")) {
        size_t first = parser->header->fields.count, start = parser->header->item_size;
        expect(parser, "(");
        bool titled = take(parser, "(");
        const char *name;
        do
            name = read_string(parser);
        while (titled && more(parser, ")"));
        expect(parser, ",");
        read_type(parser, path_below(parser, path, name), depth + 1);
        if (more(parser, ")")) {
            repeat(parser, first, start, read_shape(parser).count);
            expect(parser, ")");
        }
    }
}

static void read_dictionary(struct parser *parser)
{
    struct npy_header *header = parser->header;
    bool has_shape = false;
    expect(parser, "{");
    do {
        const char *key = read_string(parser);
        expect(parser, ":");
        if (!strcmp(key, "descr")) {
            read_type(parser, "", 0);
        } else if (!strcmp(key, "shape")) {
            header->shape = read_shape(parser);
            has_shape = true;
        } else if (!(header->fortran_order = take(parser, "True"))) {
            expect(parser, "False");
        }
    } while (more(parser, "}"));
    if (!has_shape || !header->item_size)
        fail(parser, malformed);
}

const char *npy_read_header(struct bytes file, struct pool *pool, struct npy_header *header)
{
    const size_t magic = strlen(NPY_MAGIC), start_of_length = magic + 2;
    if (!file.size)
        return "is empty";
    if (file.size >= 2 && !memcmp(file.at, "PK", 2))
        return "is an archive, as numpy.savez makes; save one array with numpy.save";
    if (memcmp(file.at, NPY_MAGIC, file.size < magic ? file.size : magic) != 0)
        return "is not a .npy file: it does not start as NumPy's do";
    if (file.size < start_of_length + 4)
        return "is truncated in its header";
    if (file.at[magic] < 1 || file.at[magic] > 3)
        return "is in a version of the .npy format other than 1, 2 and 3";
    size_t length = 0, start = start_of_length + (file.at[magic] == 1 ? 2 : 4), size;
    memcpy(&length, file.at + start_of_length, start - start_of_length);
    if (length > file.size - start)
        return "is truncated in its header";

    *header = (struct npy_header){0};
    const char *text = pool_adopt(pool, strndup((char *)file.at + start, length));
    struct parser parser = {.at = text ? text : "", .pool = pool, .header = header};
    read_dictionary(&parser);
    if (__builtin_mul_overflow(header->shape.count, header->item_size, &size))
        fail(&parser, malformed);
    header->data = (struct bytes){file.at + start + length, file.size - start - length};
    if (!parser.error && size != header->data.size)
        fail(&parser,
             pool_adopt(pool, text_format("%s: it has %zu bytes of data, and its header "
                                          "promises %zu",
                                          size > header->data.size ? "is truncated" : "is too long",
                                          header->data.size, size)));
    return parser.error;
}
