#include "data/element.h"

struct element element_of_parameter(const struct site_table *table,
                                    const struct parameter_entry *parameter)
{
    return (struct element){table, table->layouts.at[parameter->layout]};
}

struct element element_of_number(struct number_type type)
{
    enum layout_form form = type.kind == 'f'   ? LAYOUT_FLOAT
                            : type.kind == 'i' ? LAYOUT_SIGNED
                                               : LAYOUT_UNSIGNED;
    return (struct element){
        .layout = {.name = number_type_name(type), .form = form, .size = type.size}};
}

bool element_is_number(struct element element)
{
    return element.layout.form < LAYOUT_VECTOR;
}

struct number_type element_number_type(struct element element)
{
    enum layout_form form = element.layout.form;
    return (struct number_type){(char)(form == LAYOUT_FLOAT    ? 'f'
                                       : form == LAYOUT_SIGNED ? 'i'
                                                               : 'u'),
                                (unsigned char)element.layout.size};
}

size_t element_part_count(struct element element)
{
    const struct layout_entry *layout = &element.layout;
    return layout->form == LAYOUT_STRUCT  ? layout->members.count
           : layout->form == LAYOUT_UNION ? layout->members.count > 0
                                          : (size_t)layout->count;
}

struct part element_part(struct element element, size_t index)
{
    const struct layout_entry *all = element.table->layouts.at;
    if (element_has_members(element)) {
        const struct member_entry *member = &element.layout.members.at[index];
        return (struct part){
            {element.table, all[member->layout]}, (size_t)member->offset, member->name};
    }
    struct element item = {element.table, all[element.layout.element]};
    return (struct part){item, index * element_size(item), NULL};
}

/* With no array yet, this only counts. */
static void add_leaves(leaf_array *leaves, struct element element, size_t offset, bool takes_all)
{
    if (element_is_number(element) && leaves->at)
        leaves->at[leaves->count] = (struct leaf){offset, element_number_type(element)};
    leaves->count += element_is_number(element);
    const size_t count = takes_all && element_has_members(element) ? element.layout.members.count
                                                                   : element_part_count(element);
    for (size_t i = 0; i < count; i++) {
        struct part part = element_part(element, i);
        add_leaves(leaves, part.element, offset + part.offset, takes_all);
    }
}

static leaf_array leaves_of(struct element element, bool takes_all, struct pool *pool)
{
    leaf_array leaves = {0};
    add_leaves(&leaves, element, 0, takes_all);
    leaves = (leaf_array){pool_new(pool, (leaves.count + 1) * sizeof *leaves.at), 0};
    if (leaves.at)
        add_leaves(&leaves, element, 0, takes_all);
    return leaves;
}

leaf_array element_leaves(struct element element, struct pool *pool)
{
    return leaves_of(element, false, pool);
}

leaf_array element_all_leaves(struct element element, struct pool *pool)
{
    return leaves_of(element, true, pool);
}

void element_put_path(FILE *out, struct element element, size_t offset)
{
    for (size_t i = 0; i < element_part_count(element); i++) {
        struct part part = element_part(element, i);
        if (offset - part.offset >= element_size(part.element))
            continue;
        if (part.name)
            fprintf(out, "%s%s", *part.name ? "." : "", part.name);
        else if (element.layout.form == LAYOUT_ARRAY)
            fprintf(out, "[%zu]", i);
        else if (element.layout.count <= 4)
            fprintf(out, ".%c", "xyzw"[i]);
        else
            fprintf(out, ".s%zx", i);
        element_put_path(out, part.element, offset - part.offset);
        return;
    }
}

void element_put(FILE *out, struct element element, const unsigned char *bytes)
{
    if (element_is_number(element)) {
        fputs(number_text(element_number_type(element), bytes).text, out);
        return;
    }
    fputc('{', out);
    for (size_t i = 0; i < element_part_count(element); i++) {
        struct part part = element_part(element, i);
        fputs(i ? ", " : "", out);
        element_put(out, part.element, bytes + part.offset);
    }
    fputc('}', out);
}
