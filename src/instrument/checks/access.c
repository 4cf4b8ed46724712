/* Reads and writes of lvalues. a[i].x += f() becomes
 *
 *   ({ r = f(); T v = 0; if (the test of a[i].x) v = (a[i].x += r); v; })
 *
 * The operation is guarded, and not the address redirected, because a sink in local memory would
 * break a kernel that uses all of it. */
#include "instrument/checks/checks.h"
#include "instrument/checks/touch.h"
#include "instrument/companions.h"
#include "instrument/lvalue.h"
#include "instrument/prover/terms.h"

struct access {
    struct node *lvalue;
    struct path path;
    struct touch touch;
    bool tests_root, tests_steps;
};

static uint32_t claim(const struct guard *guard)
{
    const struct access *access = guard->data;
    return touch_claim(&access->touch, access->lvalue->place, term_constant(access->path.bytes));
}

static void describe(struct program *program, struct guard *guard)
{
    struct access *access = guard->data;
    touch_describe(program, guard, &access->touch, node_text(program, access->lvalue));
}

static void put_root_test(struct writer *writer, const struct access *access)
{
    const struct path *path = &access->path;
    const char *root = path->index ? written(writer, "(%N)[%N]", path->pointer, path->index)
                                   : written(writer, "*(%N)", path->pointer);
    const char *stride = written(writer, "sizeof(%s)", root);
    if (!path->whole) {
        put_touch_test(writer, &access->touch, stride, "0", stride);
        return;
    }
    put_touch_test(
        writer, &access->touch, stride,
        written(writer, "(classert_address(&%R) - classert_address(&%s))", path->whole, root),
        written(writer, "sizeof(%R)", path->whole));
}

static void put_test(struct writer *writer, const struct guard *guard)
{
    const struct access *access = guard->data;
    put(writer, "%s(", guard_proof(guard));
    if (access->tests_steps)
        EACH (struct node, step, access->path.steps) {
            const struct node *base = step_base(step);
            put(writer,
                "classert_check_index(classert_cx, %d, classert_path, (long)(%N), %l, %l, %d) && ",
                access->touch.site, operand(step, 1), base->type->count, base->type->element->size,
                object_of_array(writer->program, base));
        }
    if (access->tests_root)
        put_root_test(writer, access);
    put(writer, access->tests_root ? ")" : "1)");
}

static bool is_aggregate(const struct type *type)
{
    return type->category == TYPE_STRUCT || type->category == TYPE_UNION;
}

/* Clang evaluates the right side of an assignment first, unless it is a struct. */
static void lift_right_side(struct writer *writer, struct node *node)
{
    struct list operands = {0};
    if (node->form == NODE_UPDATE && node_op_is(node, "+= -="))
        add_terms_of_sum(operand(node, 1), &operands);
    else if (node->form == NODE_UPDATE || (node->form == NODE_ASSIGN && !is_aggregate(node->type)))
        list_add(&operands, operand(node, 1));
    EACH (struct node, inner, operands)
        lift(writer, inner);
}

static void write_access(struct writer *writer, const struct guard *guard)
{
    struct access *access = guard->data;
    struct node *node = guard->node, *lvalue = access->lvalue;
    const char *value = new_name(writer);
    put(writer, "({ ");
    lift_right_side(writer, node);
    if (access->tests_root)
        touch_prepare(writer, &access->touch);
    path_lift(writer, &access->path);
    if (node->form == NODE_ASSIGN) {
        put(writer, "%T %s = %N; if (", lvalue, value, operand(node, 1));
        put_test(writer, guard);
        put(writer, ") %R = %s; %s; })", lvalue, value, value);
    } else if (is_aggregate(lvalue->type)) {
        /* A struct with a const member cannot be assigned. */
        put(writer, "%T %s = {0}; (", lvalue, value);
        put_test(writer, guard);
        put(writer, ") ? %R : %s; })", lvalue, value);
    } else {
        put(writer, "%T %s = 0; if (", lvalue, value);
        put_test(writer, guard);
        put(writer, ") %s = (", value);
        put_inner(writer, node);
        put(writer, "); %s; })", value);
    }
}

static bool is_statement(const struct node *node)
{
    const struct node *user = consumer(node);
    if (user->form == NODE_BLOCK)
        return !user->parent || !is_aggregate(user->parent->type);
    return user->form > NODE_BLOCK && user->form != NODE_DECLARE && user->form != NODE_RETURN;
}

static const char *test_of_side(struct writer *writer, const struct guard *guard,
                                struct node *lvalue)
{
    struct access *access = guard ? guard->data : NULL;
    struct path path = path_of(lvalue);
    if (access && access->tests_root)
        touch_prepare(writer, &access->touch);
    path_lift(writer, &path);
    if (!access)
        return "1";
    const char *passes = new_name(writer);
    put(writer, "int %s = ", passes);
    put_test(writer, guard);
    put(writer, "; ");
    return passes;
}

/* A CPU device keeps a temporary for every work-item of a group, which can overflow its stack. */
bool write_large_copy(struct writer *writer, struct node *node)
{
    enum { LARGE = 64 };
    if (node->form != NODE_ASSIGN || !is_aggregate(node->type) || node->type->size <= LARGE ||
        !is_statement(node))
        return false;
    struct node *to = without_parens(operand(node, 0)), *from = as_written(operand(node, 1));
    enum space space = to->type->space;
    if (!is_lvalue(from) || space == SPACE_PRIVATE || space == SPACE_NONE ||
        (!kept_memory_guard(node) && !kept_memory_guard(from)))
        return false;
    put(writer, "({ ");
    const char *writes = test_of_side(writer, kept_memory_guard(node), to);
    const char *reads = test_of_side(writer, kept_memory_guard(from), from), *at = new_name(writer);
    put(writer, "if (%s && %s) %R = %R; ", writes, reads, to, from);
    put(writer,
        "else if (%s) for (ulong %s = 0; %s < sizeof(%R); %s++) ((%s char *)&%R)[%s] = 0; })",
        writes, at, at, to, at,
        space == SPACE_GLOBAL  ? "__global"
        : space == SPACE_LOCAL ? "__local"
                               : "",
        to, at);
    return true;
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .on_memory = true,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_access};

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

void find_access(struct program *program, struct function *function, struct node *node)
{
    if (!is_lvalue(node) || node->form == NODE_VARIABLE || is_path_only(node) ||
        !(checks_have(program, KIND_BOUNDS) || checks_have(program, KIND_ACCESS)))
        return;
    struct path path = path_of(node);
    if (!path.pointer && !path.steps.count)
        return;
    struct node *operation = node_is_target(node) ? consumer(node) : node;
    struct touch touch = {.pointer = path.pointer,
                          .index = path.index,
                          .mode = operation == node                ? READS
                                  : operation->form == NODE_ASSIGN ? WRITES
                                                                   : READS | WRITES,
                          .stride = path.pointer ? path.pointer->type->element->size : 0,
                          .bytes = path.bytes,
                          .alignment = path.pointer ? path.alignment : 1,
                          .bounded = checks_have(program, KIND_BOUNDS)};
    bool tests_root = path.pointer && touch_start(program, &touch);
    bool tests_steps = path.steps.count && touch.bounded;
    bool has_zero = type_is_number(node->type) || type_is_pointer(node->type) ||
                    is_aggregate(node->type) || node->type->category == TYPE_EVENT;
    if (!has_zero || consumer(node)->form == NODE_ASM || !(tests_root || tests_steps)) {
        program->unseen_accesses++;
        return;
    }
    struct access *access = arena_new(sizeof *access);
    *access = (struct access){node, path, touch, tests_root, tests_steps};
    struct guard *guard = guard_add(function, operation, &method, access);
    if (tests_root)
        touch_attach(guard, &touch);
}
