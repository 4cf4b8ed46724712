#include "base/text.h"
#include "data/npy_names.h"

#include <string.h>

/* The item at this place in C's order. */
static const unsigned char *item_at(const struct npy_header *header, size_t index)
{
    size_t place = header->fortran_order ? 0 : index;
    for (size_t axis = header->shape.axes; header->fortran_order && axis--;) {
        size_t length = header->shape.lengths[axis];
        place = place * length + index % length;
        index /= length;
    }
    return header->data.at + place * header->item_size;
}

/* Whether each of the element's numbers is in the file just as it is in memory. The file may have
 * more, since padding is sometimes given a name. */
static bool has_same_layout(const struct npy_header *header, size_t size, leaf_array leaves)
{
    const struct npy_field *field = header->fields.at, *end = field + header->fields.count;
    if (!header->structured) {
        EACH_IN (leaf, leaves)
            if (!number_type_equal(leaf->type, field->leaf.type))
                return false;
        return !field->big_endian && leaves.count * field->leaf.type.size == size;
    }
    EACH_IN (leaf, leaves) {
        while (field < end && field->leaf.offset < leaf->offset)
            field++;
        if (field == end || field->big_endian || field->leaf.offset != leaf->offset ||
            !number_type_equal(field->leaf.type, leaf->type))
            return false;
    }
    return header->item_size == size;
}

static const char *copy(const struct npy_header *header, struct pool *pool, struct bytes *contents)
{
    *contents = (struct bytes){pool_new(pool, header->data.size), header->data.size};
    if (contents->at && !header->fortran_order)
        memcpy(contents->at, header->data.at, contents->size);
    for (size_t i = 0; contents->at && header->fortran_order && i < header->shape.count; i++)
        memcpy(contents->at + i * header->item_size, item_at(header, i), header->item_size);
    return contents->at ? NULL : NPY_TOO_LARGE;
}

static const char *said(struct pool *pool, char *text)
{
    return (text = pool_adopt(pool, text)) ? text : NPY_TOO_LARGE;
}

static const char *convert(const struct npy_header *header, size_t size, leaf_array leaves,
                           struct pool *pool, struct bytes *contents)
{
    size_t total = header->shape.count * header->fields.count;
    contents->size = total / leaves.count * size;
    if (!(contents->at = pool_new(pool, contents->size)))
        return NPY_TOO_LARGE;
    for (size_t i = 0; i < total; i++) {
        const struct npy_field *field = &header->fields.at[i % header->fields.count];
        const struct leaf *leaf = &leaves.at[i % leaves.count];
        const unsigned char *from = item_at(header, i / header->fields.count) + field->leaf.offset;
        struct number_type type = field->leaf.type;
        unsigned char value[8];
        for (int byte = 0; byte < type.size; byte++)
            value[byte] = from[field->big_endian ? type.size - 1 - byte : byte];
        if (!number_store(leaf->type, contents->at + i / leaves.count * size + leaf->offset,
                          number_load(type, value)))
            return said(pool, text_format("has the %s %s at index %zu, which does not fit %s",
                                          number_type_name(type), number_text(type, value).text, i,
                                          number_type_name(leaf->type)));
    }
    return NULL;
}

const char *npy_read(struct bytes file, struct element element, struct pool *pool,
                     struct bytes *contents)
{
    struct npy_header header;
    const char *error = npy_read_header(file, pool, &header);
    if (error)
        return error;
    if (!header.shape.count)
        return "holds no values";
    leaf_array leaves = element_leaves(element, pool);
    if (!leaves.at)
        return NPY_TOO_LARGE;
    size_t size = element_size(element), total = header.shape.count * header.fields.count;
    if (!total || !leaves.count || element.layout.form == LAYOUT_OPAQUE)
        return copy(&header, pool, contents);
    const char *extra = NULL;
    if (header.structured && (error = npy_order_fields(&header, element, pool, &extra)))
        return error;

    /* Rows of four, for vectors of three, have the padding in them. */
    size_t row = header.shape.axes > 1 ? header.shape.lengths[header.shape.axes - 1] : 0;
    if (element.layout.form == LAYOUT_VECTOR && leaves.count == 3 && row == 4 && !header.structured)
        leaves.at[leaves.count++] = (struct leaf){3 * leaves.at[1].offset, leaves.at[0].type};
    bool are_bytes = element_has_members(element) && !header.structured && header.item_size == 1;
    if ((are_bytes || has_same_layout(&header, size, leaves)) && header.data.size % size == 0)
        return copy(&header, pool, contents);
    if (extra)
        return said(pool,
                    text_format("has the field %s, which %s lacks", extra, element.layout.name));
    total = header.shape.count * header.fields.count;
    if (are_bytes)
        return said(pool, text_format("has %zu bytes, and each %s takes %zu", total,
                                      element.layout.name, size));
    if (total % leaves.count || (header.structured && header.fields.count != leaves.count))
        return said(pool, text_format("has %zu values%s, and each %s takes %zu",
                                      header.structured ? header.fields.count : total,
                                      header.structured ? " in each item" : "", element.layout.name,
                                      leaves.count));
    return convert(&header, size, leaves, pool, contents);
}
