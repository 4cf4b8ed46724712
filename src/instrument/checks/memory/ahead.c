#include "instrument/checks/memory/ahead.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/memory/access.h"
#include "instrument/writer/companions.h"

#include <string.h>

/* More would take too many registers. */
enum { MOST_READS = 8 };

/* Reads through one pointer and index, in statements that run one after another and change neither
 * those nor any memory. */
struct group {
    const struct node *statement; /* the first of them */
    struct list reads;            /* of struct access */
};

/* By the nodes' numbers. */
static struct list *groups_before;
static struct group **group_of;

static const struct variable *variable_in(const struct node *node)
{
    const struct variable *variable = node ? as_written(node)->variable : NULL;
    return variable && variable_is_followed(variable) && !variable->type->is_volatile ? variable
                                                                                      : NULL;
}

/* The access, if the node is a guarded read such as p->x or p[i].x, from a buffer. */
static struct access *member_read(const struct node *node)
{
    struct access *access = access_kept(node);
    if (!access || access->lvalue != node || !type_is_number(node->type) || node->type->is_volatile)
        return NULL;
    const struct path *path = &access->path;
    if (!variable_in(path->pointer) || (path->index && !variable_in(path->index)) ||
        path->steps.count || !path->whole || path->whole->form != NODE_MEMBER ||
        !access->touches.at->needs_object)
        return NULL;
    const struct type *element = path->pointer->type->element;
    bool in_buffer = element->space == SPACE_GLOBAL || element->space == SPACE_CONSTANT;
    return in_buffer && !element->is_volatile && path->pointer_alignment >= element->alignment
               ? access
               : NULL;
}

static bool is_arithmetic_call(const struct program *program, const struct node *call)
{
    if (call->function || program->separate || !type_is_number(call->type) ||
        calls_synchronise(call) || (builtin_has(call, FOREIGN) && !builtin_has(call, REPEATABLE)))
        return false;
    EACH (struct node, argument, call->operands)
        if (!type_is_number(argument->type))
            return false;
    return true;
}

/* Lists the nodes that may be evaluated. An assertion under NDEBUG is a ?: with a constant test. */
static void add_live_nodes(struct node *node, struct list *nodes)
{
    if (node->form == NODE_CONDITIONAL && node->chosen_arm && operand(node, 0)->constant) {
        add_live_nodes(operand(node, (size_t)node->chosen_arm), nodes);
        return;
    }
    list_add(nodes, node);
    EACH (struct node, inner, node->operands)
        add_live_nodes(inner, nodes);
}

/* Whether all of a statement is evaluated, and it stores at most once, as its last step. */
static bool is_plain(const struct program *program, const struct node *statement,
                     const struct list *nodes)
{
    EACH (struct node, node, *nodes) {
        bool branches = node->form == NODE_OTHER || node->form == NODE_LOGICAL ||
                        node->form == NODE_CONDITIONAL;
        bool plain = node->form == NODE_CALL    ? is_arithmetic_call(program, node)
                     : target_of(node)          ? node == statement
                     : node->form == NODE_BLOCK ? node == statement && is_declaration(node)
                     : node->form > NODE_BLOCK
                         ? node->form == NODE_DECLARE || node->form == NODE_EMPTY
                         : !branches;
        if (!plain)
            return false;
    }
    return true;
}

static bool uses_variable(const struct access *read, const struct variable *variable)
{
    return variable && (variable == variable_in(read->path.pointer) ||
                        variable == variable_in(read->path.index));
}

static bool declares_root(const struct node *statement, const struct access *read)
{
    if (is_declaration(statement))
        EACH (struct node, declared, statement->operands)
            if (uses_variable(read, declared->variable))
                return true;
    return false;
}

static void add_read(struct list *open, const struct node *statement, struct access *read)
{
    struct group *found = NULL;
    EACH (struct group, group, *open) {
        const struct access *first = group->reads.items[0];
        if (variable_in(first->path.pointer) == variable_in(read->path.pointer) &&
            variable_in(first->path.index) == variable_in(read->path.index) &&
            group->reads.count < MOST_READS)
            found = group;
    }
    if (!found) {
        found = arena_new(sizeof *found);
        found->statement = statement;
        list_add(open, found);
        list_add(&groups_before[statement->number], found);
    }
    list_add(&found->reads, read);
    group_of[read->node->number] = found;
}

/* The groups that later statements may still join, after one that is plain. */
static struct list still_open(const struct list *open, const struct node *statement)
{
    if (!target_of(statement))
        return *open;
    const struct variable *target = path_of(without_parens(operand(statement, 0))).variable;
    struct list left = {0};
    if (target && target->function)
        EACH (struct group, group, *open)
            if (!uses_variable(group->reads.items[0], target))
                list_add(&left, group);
    return left;
}

static void find_in_block(const struct program *program, const struct node *block)
{
    struct list open = {0};
    EACH (struct node, statement, block->operands) {
        struct list nodes = {0};
        if (statement->form < NODE_BLOCK || is_declaration(statement))
            add_live_nodes(statement, &nodes);
        if (!nodes.count || !is_plain(program, statement, &nodes)) {
            open = (struct list){0};
            continue;
        }
        EACH (struct node, node, nodes) {
            struct access *read = member_read(node);
            if (read && !declares_root(statement, read))
                add_read(&open, statement, read);
        }
        open = still_open(&open, statement);
    }
}

/* This comes after the prover, since only reads that keep their guards are worth it. */
static void find_reads(struct program *program)
{
    groups_before = arena_new(program->node_count * sizeof *groups_before);
    group_of = arena_new(program->node_count * sizeof(struct group *));
    if (program->reads_stay)
        return;
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            if (node->form == NODE_BLOCK && is_braced(program, node))
                find_in_block(program, node);
    }
}

static bool is_used(const struct writer *writer, const struct group *group)
{
    return group && group->reads.count > 1 && !writer->is_copy;
}

static const char *whole_name(const struct group *group)
{
    const struct access *first = group->reads.items[0];
    return arena_format("classert_whole%u", first->node->number);
}

static void put_group(struct writer *writer, const struct group *group)
{
    const struct access *first = group->reads.items[0];
    struct node *pointer = first->path.pointer;
    /* A variant that has dropped the first guard leaves the reads where they stand. */
    put(writer,
        "bool %s = CLASSERT_INLINED && !(%s0) && classert_is_quick(%s, classert_address(%N), %s, "
        "sizeof(*(%N)), 0, "
        "sizeof(*(%N)), %l, CLASSERT_NO_READ, %s); ",
        whole_name(group), guard_proof(guard_next_kept(first->node, NULL)),
        companion_for(writer, pointer), pointer, touch_index(writer, first->touches.at), pointer,
        pointer, first->path.pointer_alignment, quickest_form(writer, first->touches.at));
    EACH (struct access, read, group->reads)
        put(writer, "%T classert_ahead%d = 0; ", read->node, (int)read->node->number);
    put(writer, "if (CLASSERT_INLINED && %s) { ", whole_name(group));
    EACH (struct access, read, group->reads)
        put(writer, "classert_ahead%d = %R; ", (int)read->node->number, read->node);
    put(writer, "} ");
}

static bool put_reads_ahead(struct writer *writer, struct node *statement)
{
    bool any = false;
    EACH (struct group, group, groups_before[statement->number])
        if (is_used(writer, group)) {
            put_group(writer, group);
            any = true;
        }
    if (any)
        put(writer, "%N", statement);
    return any;
}

struct ahead ahead_of(const struct writer *writer, const struct node *read)
{
    const struct group *group = group_of[read->number];
    if (!is_used(writer, group))
        return (struct ahead){"0", ""};
    return (struct ahead){arena_format("classert_ahead%u", read->number),
                          arena_format("!(CLASSERT_INLINED && %s) && ", whole_name(group))};
}

const struct check ahead_check = {.describe = find_reads,
                                  .wrap[AROUND_STATEMENT] = put_reads_ahead};
