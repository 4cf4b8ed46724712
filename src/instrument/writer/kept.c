#include "instrument/writer/kept.h"

#include "instrument/analysis/initialisers.h"
#include "instrument/analysis/origin.h"

static long long bytes_followed(const struct type *type)
{
    long long end = type_pointers_end(type);
    return end < MOST_BYTES_FOLLOWED ? end : MOST_BYTES_FOLLOWED;
}

/* The kept pointer or struct that a node assigns, updates or steps; or NULL. */
static struct node *kept_target(const struct node *node)
{
    struct node *target = target_of(node);
    return target && may_be_kept(target) ? target : NULL;
}

static bool returns_entries(const struct function *function)
{
    return !type_is_pointer(function->result.type) && type_pointers_end(function->result.type);
}

bool kept_is_changed_by(const struct function *function)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes)
        if (kept_target(node))
            return true;
    return returns_entries(function);
}

void kept_declare(FILE *out, const char *name, const struct type *type)
{
    fprintf(out, "CLASSERT_ENTRIES(%s, %lld); ", name, bytes_followed(type));
}

const char *kept_entries_for(struct writer *writer, struct node *value)
{
    const char *name = new_name(writer);
    kept_declare(writer->top, name, value->type);
    return rewriting_of(writer, value)->entries = name;
}

/* A compound literal lives only as long as its block, so one that is pointed to must not be moved
 * into a statement expression. */
static bool points_to_temporary(const struct node *value)
{
    struct list nodes = node_walk(value);
    EACH (struct node, node, nodes)
        if ((node->form == NODE_IMPLICIT || node->form == NODE_ADDRESS) &&
            type_is_pointer(node->type) && origin_of(node).kind == FROM_TEMPORARY)
            return true;
    return false;
}

/* Lifts an lvalue's path, and returns a variable with the entries from its address on. */
static const char *lift_entries(struct writer *writer, struct node *lvalue)
{
    struct path path = path_of(lvalue);
    const char *name = new_name(writer);
    const char *holder = path.pointer ? companion_for(writer, path.pointer) : NULL;
    path_lift(writer, &path);
    put(writer, "classert_entries %s = ", name);
    if (holder)
        put(writer, "classert_entries_at(%s, classert_address(&%R)); ", holder, lvalue);
    else
        put(writer, "classert_entries_after(%s, classert_address(&%R) - classert_address(&%s)); ",
            kept_name(path.variable), lvalue, path.variable->name);
    return name;
}

/* An lvalue that has an entry lies inside its variable, so it can be read without a guard. */
void kept_put_pointer(struct writer *writer, struct node *node, const char *companion)
{
    struct node *target = kept_target(node), *lvalue = target ? target : node;
    const char *unknown = unknown_object(writer->program, lvalue->type);
    put(writer, "({ ");
    if (node->form == NODE_UPDATE)
        lift(writer, operand(node, 1));
    const char *entries = lift_entries(writer, lvalue), *value = new_name(writer);
    put(writer, "%s = %s; if (%s.count) classert_recall(&%s, %s, classert_address(%R)); ",
        companion, unknown, entries, companion, entries, lvalue);
    rewriting_of(writer, node)->entries_done = true;
    put(writer, "__auto_type %s = ((void)0, %N); ", value, node);
    if (target)
        put(writer, "if (%s.count) classert_keep(%s, classert_address(%R), %s); ", entries, entries,
            lvalue, companion);
    put(writer, "%s; })", value);
}

static void put_pointer_value(struct writer *writer, struct node *pointer, const char *entries)
{
    const char *object = companion_for(writer, pointer), *value = new_name(writer);
    put(writer,
        "({ __auto_type %s = ((void)0, %N); classert_keep(%s, classert_address(%s), %s); %s; })",
        value, pointer, entries, value, object, value);
}

static void put_struct_read(struct writer *writer, struct node *lvalue, const char *entries)
{
    put(writer, "({ ");
    const char *from = may_be_kept(lvalue) ? lift_entries(writer, lvalue) : "classert_no_entries()";
    put(writer, "classert_copy_entries(%s, %s, %l); ((void)0, %N); })", entries, from,
        bytes_followed(lvalue->type), lvalue);
}

bool kept_put_value(struct writer *writer, struct node *node)
{
    const char *entries = rewriting_of(writer, node)->entries;
    bool is_pointer = type_is_pointer(node->type);
    /* A call hands the entries to its callee, as a hidden argument. */
    if (!entries || (node->form == NODE_CALL && !is_pointer))
        return false;
    rewriting_of(writer, node)->entries = NULL;
    if (node->form == NODE_LIST) {
        struct list parts = initialiser_parts(writer->program, node);
        EACH (struct initialised, part, parts)
            if (type_pointers_end(part->value->type))
                rewriting_of(writer, part->value)->entries =
                    written(writer, "classert_entries_after(%s, %l)", entries, part->offset);
    } else if (is_pointer || is_lvalue(node)) {
        if (node_is_null(node) || points_to_temporary(node))
            return false;
        (is_pointer ? put_pointer_value : put_struct_read)(writer, node, entries);
        return true;
    } else if (node->form == NODE_CONDITIONAL) {
        rewriting_of(writer, operand(node, 1))->entries = entries;
        rewriting_of(writer, operand(node, 2))->entries = entries;
    } else if (node->form == NODE_PARENS || node->form == NODE_IMPLICIT ||
               node->form == NODE_CAST || node->form == NODE_COMMA) {
        rewriting_of(writer, last_operand(node))->entries = entries;
    }
    return false;
}

/* The right side gets entries of its own first, since it may read what the left side holds. */
static void put_assignment(struct writer *writer, struct node *node, struct node *target)
{
    const char *from = kept_entries_for(writer, operand(node, 1));
    const struct node *user = consumer(node);
    bool is_statement =
        user->form == NODE_BLOCK && (!user->parent || !type_pointers_end(user->parent->type));
    const char *value = is_statement ? NULL : new_name(writer);
    put(writer, "({ ");
    if (type_is_pointer(node->type))
        lift(writer, operand(node, 1));
    const char *to = lift_entries(writer, target);
    rewriting_of(writer, node)->entries_done = true;
    if (value)
        put(writer, "__auto_type %s = ", value);
    put(writer, "((void)0, %N); classert_copy_entries(%s, %s, %l); ", node, to, from,
        bytes_followed(node->type));
    put(writer, value ? "%s; })" : "})", value);
}

bool kept_put_store(struct writer *writer, struct node *node)
{
    if (!node->operands.count || rewriting_of(writer, node)->entries_done)
        return false;
    struct node *value = last_operand(node), *target = kept_target(node);
    if (node->form == NODE_DECLARE && keeps_pointers(node->variable))
        rewriting_of(writer, value)->entries = kept_name(node->variable);
    if (node->form == NODE_RETURN && returns_entries(writer->function))
        rewriting_of(writer, value)->entries = RESULT_ENTRIES;
    if (!target || points_to_temporary(node))
        return false;
    if (node->form == NODE_ASSIGN)
        put_assignment(writer, node, target);
    else
        kept_put_pointer(writer, node, companion_new(writer));
    return true;
}
