#include "instrument/checks/race/unused.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/statements.h"

#include <string.h>
#include <uthash.h>

enum { MOST_LATER_STATEMENTS = 16 };

static const struct bytes none, all = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

struct variable_uses {
    const struct variable *variable;
    struct bytes bytes;
    UT_hash_handle hh;
};

/* These only grow, until a pass over the program has changed none of them. */
static struct bytes *of_nodes;
static struct variable_uses *of_variables;

struct pass {
    const struct program *program;
    const struct function *function;
    bool has_changed;
};

static void use(struct pass *pass, struct node *node, struct bytes bytes);

static void add_byte(struct bytes *bytes, long long byte)
{
    if (byte < MOST_BYTES_FOLLOWED)
        bytes->bits[byte / 64] |= (uint64_t)1 << byte % 64;
}

/* Adds those of `more` that are not in `except`. Returns whether any is new. */
static bool add_bytes(struct bytes *bytes, struct bytes more, struct bytes except)
{
    const struct bytes before = *bytes;
    for (size_t i = 0; i < MOST_BYTES_FOLLOWED / 64; i++)
        bytes->bits[i] |= more.bits[i] & ~except.bits[i];
    return memcmp(&before, bytes, sizeof before) != 0;
}

/* How many bytes are followed in a value of this type. Returns 0 if it is not followed. */
static long long extent_of(const struct type *type)
{
    const struct type *item = type_item(type_is_pointer(type) ? type->element : type);
    const bool is_plain = (type_is_number(item) || type_is_record(item)) && !item->is_volatile;
    return is_plain && item->size > 0 && item->size <= MOST_BYTES_FOLLOWED ? item->size : 0;
}

static long long lane_size(const struct type *type)
{
    return type->size / (type->lanes == 3 ? 4 : type->lanes);
}

/* What is used of an operand that gives each lane of a result its value, or that is copied. */
static struct bytes of_operand(struct bytes bytes, const struct type *result,
                               const struct type *operand)
{
    if (!extent_of(result) || !extent_of(operand))
        return all;
    if (!type_is_number(result) || !type_is_number(operand))
        return extent_of(result) == extent_of(operand) && !type_is_number(result) &&
                       !type_is_number(operand)
                   ? bytes
                   : all;
    if (operand->lanes != result->lanes && operand->lanes != 1)
        return all;
    struct bytes used = none;
    for (long long byte = 0; byte < result->lanes * lane_size(result); byte++)
        for (long long i = 0; bytes_have(&bytes, byte) && i < lane_size(operand); i++)
            add_byte(&used, byte / lane_size(result) % operand->lanes * lane_size(operand) + i);
    return used;
}

/* A member, some lanes or an element, and where its bytes lie in what it is taken from. */
struct part {
    struct node *whole; /* NULL if the node is no such part */
    long long size, offset, whole_size;
    struct lanes lanes;
};

static struct part part_of(const struct program *program, struct node *node)
{
    struct part part = {.size = node->type->size, .lanes = lanes_of(program, node)};
    if (part.lanes.count) {
        part.size = part.lanes.count * part.lanes.bytes;
        part.whole = part.lanes.index ? NULL : part.lanes.vector;
    } else if (node->form == NODE_MEMBER) {
        part.offset = node->member_offset;
        part.whole = part.offset >= 0 && !node->open_array ? operand(node, 0) : NULL;
    } else if (node->form == NODE_SUBSCRIPT || node->form == NODE_DEREFERENCE) {
        part.whole = operand(node, 0);
    }
    part.whole_size = part.whole ? extent_of(part.whole->type) : 0;
    if (part.size <= 0 || !part.whole_size)
        part.whole = NULL;
    return part;
}

static long long byte_in_whole(const struct part *part, long long byte)
{
    const struct lanes *lanes = &part->lanes;
    return lanes->count ? lanes->at[byte / lanes->bytes] * lanes->bytes + byte % lanes->bytes
                        : (part->offset + byte) % part->whole_size;
}

/* A pointer that lies in the whole is needed, whatever is used of its pointee. */
static struct bytes in_whole(const struct part *part, const struct type *type, struct bytes bytes)
{
    const long long extent = type_is_pointer(type) ? 0 : extent_of(type);
    struct bytes used = none;
    for (long long byte = 0; byte < part->size && byte < MOST_BYTES_FOLLOWED; byte++)
        if (!extent || bytes_have(&bytes, byte % extent))
            add_byte(&used, byte_in_whole(part, byte));
    return used;
}

static struct bytes *uses_of(const struct variable *variable)
{
    struct variable_uses *uses;
    HASH_FIND_PTR(of_variables, &variable, uses);
    if (!uses) {
        uses = arena_new(sizeof *uses);
        uses->variable = variable;
        HASH_ADD_PTR(of_variables, variable, uses);
    }
    return &uses->bytes;
}

/* What is used, anywhere in the program, of the memory that an lvalue names. */
static struct bytes used_in(const struct program *program, struct node *lvalue)
{
    if (lvalue->form == NODE_VARIABLE) {
        const struct variable *variable = lvalue->variable;
        const bool is_seen = variable->function || type_item(variable->type)->space == SPACE_LOCAL;
        return is_seen && extent_of(variable->type) ? *uses_of(variable) : all;
    }
    const struct part part = part_of(program, lvalue);
    if (!part.whole || type_is_pointer(as_written(part.whole)->type) ||
        type_is_pointer(lvalue->type) || !extent_of(lvalue->type))
        return all;
    const struct bytes whole = used_in(program, as_written(part.whole));
    struct bytes used = none;
    for (long long byte = 0; byte < part.size && byte < MOST_BYTES_FOLLOWED; byte++)
        if (bytes_have(&whole, byte_in_whole(&part, byte)))
            add_byte(&used, byte % extent_of(lvalue->type));
    return used;
}

/* The bytes of the variable that a statement is sure to overwrite. */
static struct bytes overwritten(const struct program *program, const struct node *statement,
                                const struct variable *variable)
{
    if (statement->form != NODE_ASSIGN)
        return none;
    struct node *target = target_of(statement);
    if (target->variable == variable)
        return all;
    const struct part part = part_of(program, target);
    return part.whole && without_parens(part.whole)->variable == variable
               ? in_whole(&part, target->type, all)
               : none;
}

/* What is used of the value that `set` gives to a whole variable. The next statements may overwrite
 * some of it first, as in `p = places[j]; p.w = 0;`. */
static struct bytes used_after(const struct program *program, const struct node *set)
{
    const struct variable *variable = node_sets(set);
    const struct node *statement = set->form == NODE_DECLARE ? set->parent : set;
    const struct node *block = statement->parent;
    if (!variable_is_followed(variable) || !is_braced(program, block) ||
        !(type_is_vector(variable->type) || type_is_record(variable->type)))
        return *uses_of(variable);
    struct bytes used = none, gone = none;
    size_t seen = 0;
    EACH (struct node, later, block->operands) {
        if (later->start < statement->start)
            continue;
        if (seen++ > MOST_LATER_STATEMENTS || jumps_beyond(later, later))
            break;
        struct list nodes = node_walk(later);
        EACH (struct node, node, nodes)
            if (node->form == NODE_VARIABLE && node->variable == variable)
                add_bytes(&used, of_nodes[node->number], gone);
        if (later != statement)
            add_bytes(&gone, overwritten(program, later, variable), none);
    }
    add_bytes(&used, *uses_of(variable), gone);
    return used;
}

static void use_operands(struct pass *pass, struct node *node, size_t first, struct bytes bytes)
{
    EACH (struct node, inner, node->operands)
        use(pass, inner, inner_at < first ? all : of_operand(bytes, node->type, inner->type));
}

static void use_part(struct pass *pass, struct node *node, struct bytes bytes)
{
    const struct part part = part_of(pass->program, node);
    if (part.whole)
        use(pass, part.whole, in_whole(&part, node->type, bytes));
    for (size_t i = part.whole ? 1 : 0; i < node->operands.count; i++)
        use(pass, operand(node, i), all);
}

/* A pointer to one member or lane may be used to reach the others. */
static void use_address(struct pass *pass, struct node *node, struct bytes bytes)
{
    struct node *lvalue = without_parens(operand(node, 0)), *root = lvalue;
    use(pass, lvalue, bytes);
    while (is_lvalue(root) && root->form != NODE_VARIABLE)
        root = as_written(operand(root, 0));
    if (root != lvalue)
        use(pass, root, all);
}

static void use_change(struct pass *pass, struct node *node, struct bytes bytes)
{
    const struct variable *variable = node_sets(node);
    struct bytes used = node->form == NODE_ASSIGN && variable && variable->function
                            ? used_after(pass->program, node)
                            : used_in(pass->program, target_of(node));
    if (!node_is_statement(node))
        add_bytes(&used, bytes, none);
    use(pass, operand(node, 0), node->form == NODE_ASSIGN ? none : used);
    use(pass, operand(node, 1), of_operand(used, target_of(node)->type, operand(node, 1)->type));
}

static bool goes_by_lanes(const struct program *program, const struct node *call)
{
    return call->builtin && call->builtin->shape == TOUCHES_NOTHING &&
           !builtin_has(call, MIXES | FOREIGN | WAITS | VARIES) &&
           !strstr(call->callee, "shuffle") && !calls_is_elsewhere(program, call->callee);
}

static void use_call(struct pass *pass, struct node *call, struct bytes bytes)
{
    const struct function *callee = call->function;
    if (!callee || !callee->body) {
        use_operands(pass, call, goes_by_lanes(pass->program, call) ? 0 : SIZE_MAX, bytes);
        return;
    }
    pass->has_changed |= add_bytes(uses_of(&callee->result), bytes, none);
    EACH (struct node, argument, call->operands)
        use(pass, argument,
            argument_at < callee->parameters.count ? *uses_of(callee->parameters.items[argument_at])
                                                   : all);
}

/* Notes that these bytes of the node's value are used, and goes on to what they are made from. */
static void use(struct pass *pass, struct node *node, struct bytes bytes)
{
    bytes = extent_of(node->type) ? bytes : all;
    pass->has_changed |= add_bytes(&of_nodes[node->number], bytes, none);
    switch (node->form) {
    case NODE_VARIABLE:
        add_bytes(uses_of(node->variable), bytes, none);
        break;
    case NODE_PARENS:
    case NODE_IMPLICIT:
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_CONDITIONAL:
        use_operands(pass, node, test_of(node) ? 1 : 0, bytes);
        break;
    case NODE_DEREFERENCE:
    case NODE_SUBSCRIPT:
    case NODE_MEMBER:
    case NODE_SWIZZLE:
        use_part(pass, node, bytes);
        break;
    case NODE_ADDRESS:
        use_address(pass, node, bytes);
        break;
    case NODE_ASSIGN:
    case NODE_UPDATE:
        use_change(pass, node, bytes);
        break;
    case NODE_CALL:
        use_call(pass, node, bytes);
        break;
    case NODE_DECLARE:
        EACH (struct node, value, node->operands)
            use(pass, value,
                extent_of(value->type) && !node->variable->type->is_volatile
                    ? used_after(pass->program, node)
                    : all);
        break;
    case NODE_RETURN:
        EACH (struct node, value, node->operands)
            use(pass, value, pass->program->separate ? all : *uses_of(&pass->function->result));
        break;
    default:
        /* Going backwards, most uses are known by the time that their values are reached. */
        for (size_t i = node->operands.count; i--;)
            use(pass, operand(node, i), all);
    }
}

static void find_uses(const struct program *program)
{
    of_nodes = arena_new(program->node_count * sizeof *of_nodes);
    for (struct pass pass = {program, NULL, true}; pass.has_changed;) {
        pass.has_changed = false;
        EACH (struct function, function, program->reached) {
            pass.function = function;
            use(&pass, function->body, all);
        }
    }
}

const struct bytes *used_bytes(const struct program *program, const struct access *access)
{
    const struct type *type = access->node->type;
    const bool is_read = access->lvalue ? access->node == access->lvalue
                                        : builtin_touches(access->node, TOUCHES_VECTOR) &&
                                              access->touches.at->mode == READS &&
                                              !builtin_has(access->node, HALVES);
    const bool is_part = access->lvalue && (access->lvalue->form == NODE_MEMBER ||
                                            lanes_of(program, access->lvalue).count);
    if (!is_read || type_is_pointer(type) || !extent_of(type) ||
        !(is_part || type_is_vector(type) || type_is_record(type)))
        return NULL;
    if (!of_nodes)
        find_uses(program);
    const struct bytes *used = &of_nodes[access->node->number];
    const long long size = type_is_number(type) ? type->lanes * lane_size(type) : type->size;
    for (long long byte = 0; byte < size; byte++)
        if (!bytes_have(used, byte))
            return used;
    return NULL;
}
