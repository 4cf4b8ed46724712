/* PRINT, which assert.cl leaves as __classert_print(format, ...). For --print-at the format is 0,
 * and the other arguments are the texts and the values to show, in turn. */
#include "instrument/checks/format.h"

static void describe(struct program *program, struct guard *guard)
{
    struct site *site = site_add(program, guard, KIND_PRINT, "");
    if (node_is_null(operand(guard->node, 0)))
        format_list(program, site, guard->node, guard->data);
    else
        format_read(program, site, guard->node, 0, guard->data);
    shown_describe(site, guard->data);
}

static void write_print(struct writer *writer, const struct guard *guard)
{
    put(writer, "({ ");
    EACH (struct node, argument, guard->node->operands)
        if (!literal_text(argument))
            lift(writer, argument);
    struct list words = shown_words(writer, guard->data);
    const char *line = new_name(writer);
    put(writer, "__global ulong *%s = classert_line(classert_cx, %d, %d); if (%s) { ", line,
        guard->site, (int)words.count, line);
    for (size_t i = 0; i < words.count; i++)
        put(writer, "%s[%d] = %s; ", line, (int)i, words.items[i]);
    put(writer, "} })");
}

static const struct method method = {.role = ROLE_PRINTS,
                                     .layer = LAYER_OPERATION,
                                     .is_marker = true,
                                     .describe = describe,
                                     .write = write_print};

static void find_print(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if (builtin_is(node, "__classert_print"))
        guard_add(function, node, &method, arena_new(sizeof(struct list)));
}

const struct check print_check = {.find = find_print};
