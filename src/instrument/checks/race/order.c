/* What puts the accesses of two work-items in order: barriers, and hand-overs.
 *
 * In a hand-over, one work-item writes data and then sets an atomic, and another sees that and then
 * reads the data. Following who saw whose value would cost far more than the whole check. So in a
 * kernel that has the means for it, a work-item that has seen an atomic's value is no longer
 * checked. That can miss a race, but never invents one. */
#include "instrument/analysis/intervals.h"
#include "instrument/checks/race/race.h"
#include "sites/layout.h"
#include "sites/race_layout.h"

#include <fnmatch.h>
#include <string.h>

static bool calls(const struct node *node, const char *pattern)
{
    return node->form == NODE_CALL && !node->function &&
           !fnmatch(pattern, node->callee, FNM_EXTMATCH);
}

static bool is_used(const struct node *node)
{
    const struct node *user = consumer(node);
    if (user->form == NODE_BLOCK)
        return user->type->category != TYPE_VOID && user->type->size > 0;
    if (user->form == NODE_IF || user->form == NODE_LOOP)
        return without_parens(operand(user, user->form == NODE_LOOP ? LOOP_TEST : 0)) == node;
    return user->form != NODE_CAST || user->type->category != TYPE_VOID;
}

static bool is_in_loop(const struct node *node)
{
    while (node && node->form != NODE_LOOP)
        node = node->parent;
    return node;
}

/* The variable that an access's pointer is made from, or that it lies in; or NULL. */
static const struct variable *base_of(const struct guard *guard)
{
    const struct node *node = guard->access->touches.at->pointer;
    if (!node)
        return access_variable(guard->access);
    while (node->form != NODE_VARIABLE && node->form != NODE_CALL && node->operands.count)
        node = operand(node, 0);
    return node->variable;
}

/* old = *p; ... atomic_cmpxchg(p, old, new). The plain read is only a first guess, which the swap
 * tests. Such reads lose their guards. Returns whether `swap` has one. */
static bool excuse_guesses(const struct function *function, const struct guard *swap)
{
    bool found = false;
    if (!calls(swap->node, "atom?(ic)_@(cmpxchg|compare_exchange_*)") ||
        operand(swap->node, 1)->constant)
        return false;
    EACH (struct guard, guard, function->guards)
        if (is_race_guard(guard) && guard->access->lvalue && base_of(guard) == base_of(swap) &&
            watch_on(guard, guard->access->touches.at)->kind == CLASSERT_READ)
            found = guard->proved = true;
    return found;
}

static bool has_ordering(const struct program *program, const struct node *node)
{
    if (calls(node, "@(?(read_|write_)mem_fence|atomic_work_item_fence)"))
        return true;
    /* The atomics of OpenCL C 2.0 order memory themselves, unless they are told not to. */
    if (!calls(node, "atomic_@(load|store|exchange|compare_exchange_*|fetch_*|flag_*)?(_explicit)"))
        return false;
    size_t first_order = 1 + !calls(node, "atomic_@(load|flag_)*") + calls(node, "*compare*");
    return node->operands.count <= first_order ||
           strcmp(node_text(program, operand(node, first_order)), "memory_order_relaxed") != 0;
}

static void describe_nothing(struct program *program, struct guard *guard)
{
    (void)program, (void)guard;
}

/* The guard's data says whether local memory may be handed over too. */
static void put_acquire(struct writer *writer, const struct guard *guard)
{
    put(writer, "classert_acquire(classert_cx, %d)", *(bool *)guard->data);
}

static const struct method acquire_method = {.role = ROLE_REPORTS,
                                             .layer = LAYER_MEMORY,
                                             .describe = describe_nothing,
                                             .write = access_write,
                                             .put_test = put_acquire};

static void add_acquire(struct function *function, const struct guard *watching, bool local_too)
{
    EACH (struct guard, guard, watching->node->guards)
        if (guard->method == &acquire_method) {
            *(bool *)guard->data |= local_too;
            return;
        }
    bool *data = arena_new(sizeof *data);
    *data = local_too;
    access_guard(function, watching->access, &acquire_method, data);
}

/* Returns whether the access may be the receiving end of a hand-over, and then guards it so. */
static bool find_acquire(struct function *function, struct guard *guard, bool fences,
                         bool global_barriers)
{
    const struct node *node = guard->node;
    const struct touch *touch = guard->access->touches.at;
    unsigned kind = watch_on(guard, touch)->kind;
    const struct type *type = touch->pointer ? touch->pointer->type->element : node->type;
    bool is_global = type->space == SPACE_GLOBAL;
    /* Before OpenCL C 2.0, the usual atomic read is a volatile one. */
    bool spins = kind == CLASSERT_READ && node->type->is_volatile && fences && is_in_loop(node) &&
                 type_is_scalar_integer(node->type) && consumer(node)->form == NODE_IMPLICIT;
    if (spins) {
        const struct node *statement = node;
        while (statement->parent->form < NODE_BLOCK)
            statement = statement->parent;
        spins = statement->parent->form == NODE_LOOP || statement->parent->form == NODE_IF ||
                statement->parent->form == NODE_DECLARE || statement->form == NODE_ASSIGN;
    }
    if (!spins && (kind == CLASSERT_READ || kind >= CLASSERT_WRITE || !is_used(node)))
        return false;
    bool is_lock = !excuse_guesses(function, guard) &&
                   calls(node, "atom?(ic)_@(?(cmp)xchg|?(compare_)exchange*|flag_test_and_set*)");
    if (!is_lock && !fences && !(global_barriers && is_global))
        return false;
    guard->proved |= spins;
    add_acquire(function, guard, is_lock || !is_global);
    return true;
}

bool order_find_handovers(const struct program *program, const struct list *reach)
{
    bool fences = false, global_barriers = false, any = false;
    EACH (struct function, function, *reach) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes) {
            fences |= has_ordering(program, node);
            global_barriers |=
                is_barrier(node) && barrier_has_flag(program, node, "CLK_GLOBAL_MEM_FENCE");
        }
    }
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards)
            if (is_race_guard(guard))
                any |= find_acquire(function, guard, fences, global_barriers);
    return any;
}

static void describe_barrier(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_UNCHECKED,
             "races within a work-group are no longer looked for from this barrier on, since the "
             "launch has too many barriers to count for its size");
}

/* Every driver implements the work-group functions with barriers, and programs rely on it. */
static void write_barrier(struct writer *writer, const struct guard *guard)
{
    struct node *call = guard->node;
    const char *value = call->type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    EACH (struct node, argument, call->operands)
        lift(writer, argument);
    put(writer, "classert_before_barrier(classert_cx); ");
    if (value)
        put(writer, "__auto_type %s = ", value);
    put_inner(writer, call, guard);
    put(writer, "; classert_after_barrier(classert_cx, %d, classert_path, %s); %s; })", guard->site,
        is_barrier(call) ? written(writer, "%N", operand(call, 0))
                         : "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
        value ? value : "(void)0");
}

static const struct method barrier_method = {.role = ROLE_REPORTS,
                                             .layer = LAYER_RESULT,
                                             .describe = describe_barrier,
                                             .write = write_barrier};

void order_add_guards(struct program *program, struct function *function)
{
    EACH (struct guard, guard, function->guards)
        guard->proved |= guard->method == &acquire_method && !program->races;
    struct list nodes = program->races ? node_walk(function->body) : (struct list){0};
    EACH (struct node, node, nodes) {
        if (is_barrier(node) || calls(node, "work_group_@(all|any|broadcast|reduce_*|scan_*)"))
            guard_add(function, node, &barrier_method, NULL);
        program->races->has_sub_groups |= calls(node, "sub_group_barrier");
    }
}
