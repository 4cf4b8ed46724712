/* Reads and writes of lvalues. A number is read or written by the function that tests it, and any
 * arithmetic stays where it was, so that it rounds as before. a[i].x += f() becomes
 *
 *   ({ r = f(); T v = read(&a[i].x, its tests' values); v += r; write if that passed(&a[i].x, v);
 * })
 *
 * A struct or a pointer has a type that only the user's function can name, so there it is
 *
 *   ({ T v = 0; if (test(...)) v = a[i]; v; })
 *
 * The operation is guarded, and not the address redirected, because a sink in local memory would
 * break a kernel that uses all of it. */
#include "instrument/checks/memory/access.h"
#include "instrument/checks/memory/ahead.h"
#include <string.h>

/* Lifts the lvalue's path, and says where its bytes are. The driver's compiler works out the sizes,
 * since it may lay a struct out in its own way. */
static void lift_lvalue(struct writer *writer, struct access *access)
{
    const struct path *path = &access->path;
    struct touch *touch = access->touches.at;
    access_prepare(writer, access);
    path_lift(writer, path);
    if (!path->pointer || (!path->whole && can_pass(path->pointer->type->element)))
        return;
    const char *root = path->index ? written(writer, "(%N)[%N]", path->pointer, path->index)
                                   : written(writer, "*(%N)", path->pointer);
    touch->text.stride = touch->text.bytes = written(writer, "sizeof(%s)", root);
    if (!path->whole)
        return;
    touch->text.inner =
        written(writer, "(classert_address(&%R) - classert_address(&%s))", path->whole, root);
    touch->text.bytes = written(writer, "sizeof(%R)", path->whole);
}

/* Clang evaluates the right side of an assignment first, unless it is a struct. */
void lift_right_side(struct writer *writer, struct node *node)
{
    struct list operands = {0};
    if (node->form == NODE_UPDATE && node_op_is(node, "+= -="))
        add_terms_of_sum(operand(node, 1), &operands);
    else if (node->form == NODE_UPDATE ||
             (node->form == NODE_ASSIGN && !type_is_record(node->type)))
        list_add(&operands, operand(node, 1));
    EACH (struct node, inner, operands)
        lift(writer, inner);
}

/* The number that an outlined function reads or writes. */
struct target {
    const struct type *type; /* NULL if the access has to stay where it is */
    struct node *lvalue;     /* what is read; for several lanes, their whole vector */
    const char *address;
    enum space space;
    bool is_volatile;
};

static struct target target_for(struct writer *writer, const struct access *access)
{
    struct node *lvalue = access->lvalue;
    struct lanes lanes = lanes_of(writer->program, lvalue);
    struct node *holder = lanes.count ? lanes.vector : lvalue;
    bool is_read = access->node == lvalue, by_arrow = type_is_pointer(holder->type);
    const struct type *held = by_arrow && lanes.count ? holder->type->element : holder->type;
    struct target target = {lvalue->type, lvalue, NULL, held->space,
                            held->is_volatile || lvalue->type->is_volatile};
    if (!can_pass(lvalue->type) || access->path.temporary || lanes.index ||
        (lanes.count > 1 && (!is_read || by_arrow)) ||
        (lanes.count == 1 && *lanes.at >= held->lanes))
        return (struct target){0};
    target.address = written(writer, by_arrow ? "(%N)" : "&%R", holder);
    if (lanes.count == 1)
        target.address = written(writer, "(%s %s *)%s + %d", space_name(target.space),
                                 target.type->name, target.address, *lanes.at);
    if (lanes.count > 1) {
        target.type = held;
        target.lvalue = holder;
    }
    return target;
}

/* Whether the bytes may be reached under another type, by the user's leave. */
static bool may_alias(const struct writer *writer, const struct access *access,
                      const struct target *target)
{
    static int is_asked_for = -1;
    if (is_asked_for < 0)
        is_asked_for = strstr(writer->program->unit->text, "may_alias") != NULL;
    for (const struct node *node = access->lvalue; is_lvalue(node) && node->operands.count;
         node = as_written(operand(node, 0))) {
        const struct type *outer = as_written(operand(node, 0))->type;
        if ((type_is_pointer(outer) ? outer->element : outer)->category == TYPE_UNION ||
            (type_is_vector(outer) && target->lvalue == node && !type_is_vector(target->type)))
            return true;
    }
    return is_asked_for;
}

/* Inside an outline: passes the target, and returns it as an lvalue. */
static const char *pass_target(struct writer *writer, const struct access *access,
                               const struct target *target)
{
    struct touch *touch = access->touches.at;
    const struct path *path = &access->path;
    const char *name = target->type->name, *space = space_name(target->space), *address;
    if (path->pointer && !path->whole && target->type->size == touch->stride) {
        address = pass_pointer(writer, target->space, name, written(writer, "%N", path->pointer));
        touch->text.address = arena_format("classert_address(%s)", address);
        address = arena_format("%s + %s", address, touch_index(writer, touch));
    } else {
        address = pass_pointer(writer, target->space, name, target->address);
    }
    put(writer, "typedef %s __attribute__((aligned(%l)%s)) classert_type; ", name,
        path->alignment < target->type->size ? path->alignment : target->type->size,
        may_alias(writer, access, target) ? ", may_alias" : "");
    return arena_format("*(%s%s classert_type *)(%s)", target->is_volatile ? "volatile " : "",
                        space, address);
}

/* A call that reads the target, or stores `value` there, if the tests pass. The read of an update
 * leaves their answer in the context, for its store. */
static void put_call(struct writer *writer, struct access *access, const struct target *target,
                     const char *value)
{
    struct touch *touch = access->touches.at;
    const bool is_update = touch->mode == (READS | WRITES);
    struct outline outline;
    outline_begin(writer, &outline, value ? "void" : target->type->name);
    const char *place = pass_target(writer, access, target);
    touch->text.value = is_update ? NULL : value;
    put(writer, is_update ? "if (classert_cx->passed%s" : "if (", value ? "" : " = ");
    if (!is_update || !value)
        put_access_tests(writer, access);
    if (value)
        put(writer, ") %s = %s; ", place, pass(writer, target->type->name, value));
    else
        put(writer, ") return %s; return 0; ", place);
    outline_end(writer);
    touch->text.address = NULL;
}

static void put_read(struct writer *writer, struct access *access, const struct target *target,
                     const char *value)
{
    struct ahead ahead =
        target->lvalue == access->node ? ahead_of(writer, access->node) : (struct ahead){"0", ""};
    put(writer, "%T %s = %s; if (%s) %s = %R; else if (%s1) %s = ", target->lvalue, value,
        ahead.value, access_is_proved(access), value, target->lvalue, ahead.unless_read, value);
    put_call(writer, access, target, NULL);
    put(writer, "; ");
}

static void put_store(struct writer *writer, struct access *access, const struct target *target,
                      const char *value)
{
    put(writer, "if (%s) %R = %s; else ", access_is_proved(access), access->lvalue, value);
    put_call(writer, access, target, value);
    put(writer, "; ");
}

static void put_with_calls(struct writer *writer, struct access *access,
                           const struct target *target)
{
    struct node *node = access->node;
    const char *value = new_name(writer), **alias = &rewriting_of(writer, target->lvalue)->alias;
    if (node->form == NODE_ASSIGN) {
        put(writer, "%T %s = %N; ", access->lvalue, value, operand(node, 1));
        put_store(writer, access, target, value);
        put(writer, "%s; ", value);
        return;
    }
    put_read(writer, access, target, value);
    if (node == target->lvalue) {
        put(writer, "%s; ", value);
        return;
    }
    const char *result = new_name(writer);
    *alias = value;
    put(writer, "%T %s = (", access->lvalue, result);
    put_access_operation(writer, access);
    put(writer, "); ");
    *alias = NULL;
    if (node != access->lvalue) {
        put_store(writer, access, target, value);
        put(writer, "(%s) || classert_cx->passed ? %s : (%T)0; ", access_is_proved(access), result,
            access->lvalue);
    } else {
        put(writer, "%s; ", result);
    }
}

static void put_in_place(struct writer *writer, struct access *access)
{
    struct node *node = access->node, *lvalue = access->lvalue;
    const char *value = new_name(writer);
    if (node->form == NODE_ASSIGN) {
        access->touches.at->text.value = value;
        put(writer, "%T %s = %N; if (", lvalue, value, operand(node, 1));
        put_access_condition(writer, access);
        put(writer, ") %R = %s; %s; ", lvalue, value, value);
    } else if (type_is_record(lvalue->type)) {
        /* A struct with a const member cannot be assigned. */
        put(writer, "%T %s = {0}; ", lvalue, value);
        put_access_condition(writer, access);
        put(writer, " ? %R : %s; ", lvalue, value);
    } else {
        put(writer, "%T %s = 0; if (", lvalue, value);
        put_access_condition(writer, access);
        put(writer, ") %s = (", value);
        put_access_operation(writer, access);
        put(writer, "); %s; ", value);
    }
}

static void write_access(struct writer *writer, struct access *access)
{
    put(writer, "({ ");
    lift_right_side(writer, access->node);
    lift_lvalue(writer, access);
    struct target target = target_for(writer, access);
    if (target.type)
        put_with_calls(writer, access, &target);
    else
        put_in_place(writer, access);
    put(writer, "})");
}

static bool is_statement(const struct node *node)
{
    const struct node *user = consumer(node);
    if (user->form == NODE_BLOCK)
        return !user->parent || !type_is_record(user->parent->type);
    return user->form > NODE_BLOCK && user->form != NODE_DECLARE && user->form != NODE_RETURN;
}

/* Lifts one side of a large copy, and returns a truth value: whether it may be touched. */
static const char *test_of_side(struct writer *writer, struct access *access, struct node *lvalue)
{
    if (!access) {
        struct path path = path_of(lvalue);
        path_lift(writer, &path);
        return "1";
    }
    lift_lvalue(writer, access);
    const char *passes = new_name(writer);
    put(writer, "int %s = ", passes);
    put_access_condition(writer, access);
    put(writer, "; ");
    return passes;
}

/* The copy goes straight from one side to the other: OpenCL/quirks.cl says why. */
bool write_large_copy(struct writer *writer, struct node *node)
{
    /* A check that looks at the value that is stored needs the temporary. */
    const long long large =
        access_kept(node) && access_kept(node)->touches.at->needs_value ? 256 : 64;
    if (node->form != NODE_ASSIGN || !type_is_record(node->type) || node->type->size <= large ||
        !is_statement(node))
        return false;
    struct node *to = without_parens(operand(node, 0)), *from = as_written(operand(node, 1));
    enum space space = to->type->space;
    if (!is_lvalue(from) || space == SPACE_PRIVATE || space == SPACE_NONE ||
        (!access_kept(node) && !access_kept(from)))
        return false;
    put(writer, "({ ");
    const char *writes = test_of_side(writer, access_kept(node), to);
    const char *reads = test_of_side(writer, access_kept(from), from), *at = new_name(writer);
    put(writer, "if (%s && %s) %R = %R; ", writes, reads, to, from);
    put(writer,
        "else if (%s) for (ulong %s = 0; %s < sizeof(%R); %s++) ((%s char *)&%R)[%s] = 0; })",
        writes, at, at, to, at, space_name(space), to, at);
    return true;
}

/* Whether an lvalue is only the start of a longer one, or of an address. */
static bool is_path_only(const struct node *lvalue)
{
    const struct node *user = consumer(lvalue);
    if (lvalue->type->category == TYPE_ARRAY || lvalue->type->category == TYPE_VOID ||
        user->form == NODE_ADDRESS)
        return true;
    return is_lvalue(user) && !type_is_pointer(lvalue->type) &&
           without_parens(operand(user, 0)) == lvalue;
}

/* Whether an lvalue with no pointer is part of a variable that work-items share, and is used. */
static bool is_shared_variable(const struct node *node)
{
    enum form use = consumer(node)->form;
    return (node->type->space == SPACE_LOCAL || node->type->space == SPACE_GLOBAL) &&
           (use == NODE_IMPLICIT || node_is_target(node));
}

struct access *find_lvalue_access(struct program *program, struct node *node)
{
    if (!is_lvalue(node) || is_path_only(node))
        return NULL;
    struct path path = path_of(node);
    if (!path.pointer && !path.steps.count && !is_shared_variable(node))
        return NULL;
    bool has_zero = type_is_number(node->type) || type_is_pointer(node->type) ||
                    type_is_record(node->type) || node->type->category == TYPE_EVENT;
    if (!has_zero || consumer(node)->form == NODE_ASM) {
        program->unseen_accesses++;
        return NULL;
    }
    struct node *operation = node_is_target(node) ? consumer(node) : node;
    struct access *access = arena_new(sizeof *access);
    *access =
        (struct access){.node = operation, .lvalue = node, .path = path, .write = write_access};
    struct touch *touch = touch_add(access, path.pointer,
                                    operation == node                ? READS
                                    : operation->form == NODE_ASSIGN ? WRITES
                                                                     : READS | WRITES);
    touch->index = path.index;
    touch->bytes = path.bytes;
    touch->alignment = path.alignment;
    return access;
}
