/* What puts the accesses of two work-items in order: barriers, and hand-overs.
 *
 * In a hand-over, one work-item writes data and then sets an atomic, and another sees that and then
 * reads the data. Following who saw whose value would cost far more than the whole check. So two
 * accesses count as handed over if the first one's work-item can go on to release it, and the
 * second one's has seen an atomic's value. That can miss a race, but never invents one. */
#include "OpenCL/race/layout.h"
#include "instrument/analysis/calls.h"
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/intervals.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/race/race.h"

#include <string.h>

static bool is_used(const struct node *node)
{
    const struct node *user = consumer(node);
    if (user->form == NODE_BLOCK)
        return user->type->category != TYPE_VOID && user->type->size > 0;
    if (user->form == NODE_IF || user->form == NODE_LOOP)
        return without_parens(operand(user, user->form == NODE_LOOP ? LOOP_TEST : 0)) == node;
    return user->form != NODE_CAST || user->type->category != TYPE_VOID;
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
    if (!builtin_has(swap->node, COMPARES) || operand(swap->node, 1)->constant)
        return false;
    EACH (struct guard, guard, function->guards)
        if (is_race_guard(guard) && guard->access->lvalue && base_of(guard) == base_of(swap) &&
            watch_on(guard, guard->access->touches.at)->kind == CLASSERT_READ)
            found = guard->proved = true;
    return found;
}

static bool has_ordering(const struct program *program, const struct node *node)
{
    if (!builtin_has(node, ORDERED))
        return builtin_has(node, FENCE);
    size_t first_order = node->builtin->stored ? (size_t)node->builtin->stored : 1;
    return node->operands.count <= first_order ||
           strcmp(node_text(program, operand(node, first_order)), "memory_order_relaxed") != 0;
}

/* The guard's data says whether local memory may be handed over too. */
static void put_acquire(struct writer *writer, const struct guard *guard)
{
    put(writer, "classert_acquire(classert_cx, %d)", *(bool *)guard->data);
}

static const struct method acquire_method = {.role = ROLE_REPORTS,
                                             .layer = LAYER_MEMORY,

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
    if (!spins && (guard->access->lvalue || kind == CLASSERT_READ || kind >= CLASSERT_WRITE ||
                   !is_used(node)))
        return false;
    bool is_lock = !excuse_guesses(function, guard) && builtin_has(node, EXCHANGES);
    if (!is_lock && !fences && !(global_barriers && is_global))
        return false;
    guard->proved |= spins;
    watch_on(guard, touch)->acquires = true;
    add_acquire(function, guard, is_lock || !is_global);
    return true;
}

/* Whether code under a node may release what came before: by an atomic, by a volatile store, or by
 * a fence, after which any store can be the signal. */
static bool releases(const struct node *node)
{
    const struct node *target = target_of(node);
    if (builtin_has(node, FENCE) || (builtin_has(node, ATOMIC) && node->builtin->mode & WRITES) ||
        (target && target->type->is_volatile) ||
        (node->form == NODE_CALL && node->function && releases(node->function->body)))
        return true;
    EACH (struct node, inner, node->operands)
        if (releases(inner))
            return true;
    return false;
}

static bool releases_after(const struct function *function, const struct node *node);

static bool releases_after_return(const struct function *function)
{
    EACH (struct caller, caller, function->callers)
        if (releases_after(caller->function, caller->call))
            return true;
    return false;
}

/* Whether a release may run once the node has begun. */
static bool releases_after(const struct function *function, const struct node *node)
{
    bool may_jump = false;
    if (builtin_has(node, ATOMIC) && releases(node))
        return true;
    for (; node->parent; node = node->parent) {
        const struct node *outer = node->parent;
        bool is_arm = outer->form == NODE_IF && node != operand(outer, 0);
        if (outer->form != NODE_BLOCK && !is_arm && releases(outer))
            return true;
        EACH (struct node, later, outer->operands) {
            if (outer->form != NODE_BLOCK || later->start < node->start)
                continue;
            if (function->has_labels ? releases(function->body) : later != node && releases(later))
                return true;
            if (later->form == NODE_RETURN && !may_jump)
                return releases_after_return(function);
            may_jump |= jumps_beyond(later, later) & ~JUMP_RETURN;
        }
    }
    return releases_after_return(function);
}

bool order_find_handovers(const struct program *program, const struct list *reach)
{
    bool fences = false, global_barriers = false, any = false;
    EACH (struct function, function, *reach) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes) {
            fences |= has_ordering(program, node);
            global_barriers |= builtin_has(node, BARRIER) &&
                               barrier_has_flag(program, node, "CLK_GLOBAL_MEM_FENCE");
        }
    }
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards)
            if (is_race_guard(guard))
                any |= find_acquire(function, guard, fences, global_barriers);
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards)
            if (any && is_race_guard(guard))
                EACH_IN (touch, guard->access->touches)
                    watch_on(guard, touch)->may_be_released = releases_after(function, guard->node);
    return any;
}

static bool is_sub_group_barrier(const struct node *node)
{
    return builtin_is(node, "sub_group_barrier");
}

bool order_has_sub_groups(const struct program *program, const struct list *reach)
{
    EACH (struct function, function, *reach) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            if (is_sub_group_barrier(node) || scope_of(program, node) == CLASSERT_SUB_GROUP_SCOPE)
                return true;
    }
    return false;
}

static bool is_barrier_data_free(const struct function *function, const struct node *call)
{
    return runs_data_free(call) && (!(builtin_has(call, BARRIER) || is_sub_group_barrier(call)) ||
                                    is_data_free(function, operand(call, 0)));
}

bool order_is_data_free(const struct list *reach)
{
    EACH (struct function, function, *reach) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            if (builtin_has(node, WAITS) && !is_barrier_data_free(function, node))
                return false;
    }
    return true;
}

static bool is_count_data_free(const struct guard *guard)
{
    return is_barrier_data_free(guard->function, guard->node);
}

static void describe_barrier(struct program *program, struct guard *guard)
{
    struct site *site = site_add(
        program, guard, KIND_UNCHECKED,
        "races within a work-group are no longer looked for from this barrier on, since the "
        "launch has too many barriers to count for its size");
    site->gap_in = kind_bit(KIND_RACE);
}

/* Every driver implements the work-group functions with barriers, and programs rely on it. */
static void write_barrier(struct writer *writer, const struct guard *guard)
{
    struct node *call = guard->node;
    const char *value = call->type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    lift_operands(writer, call);
    put(writer, "classert_before_barrier(classert_cx); ");
    if (value)
        put(writer, "__auto_type %s = ", value);
    put_inner(writer, call, guard);
    put(writer, "; classert_after_barrier(classert_cx, %d, classert_path, %s); %s; })", guard->site,
        builtin_has(call, BARRIER) ? written(writer, "%N", operand(call, 0))
                                   : "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE",
        value ? value : "(void)0");
}

static const struct method barrier_method = {.role = ROLE_REPORTS,
                                             .layer = LAYER_RESULT,
                                             .is_data_free = is_count_data_free,
                                             .kinds = 1U << KIND_RACE,
                                             .describe = describe_barrier,
                                             .write = write_barrier};

static void describe_sub_group_barrier(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_UNCHECKED,
             "races within a sub-group are no longer looked for from this barrier on, since it has "
             "too many barriers to count, or its local ids are not consecutive")
        ->gap_in = kind_bit(KIND_RACE);
}

static void write_sub_group_barrier(struct writer *writer, const struct guard *guard)
{
    put(writer, "({ ");
    lift_operands(writer, guard->node);
    put_inner(writer, guard->node, guard);
    put(writer, "; classert_after_sub_group_barrier(classert_cx, %d, classert_path, %N); })",
        guard->site, operand(guard->node, 0));
}

static const struct method sub_group_barrier_method = {.role = ROLE_REPORTS,
                                                       .layer = LAYER_RESULT,
                                                       .is_data_free = is_count_data_free,
                                                       .kinds = 1U << KIND_RACE,
                                                       .describe = describe_sub_group_barrier,
                                                       .write = write_sub_group_barrier};

void order_add_guards(struct function *function)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        if (builtin_has(node, BARRIER | IMPLIES_BARRIER))
            guard_add(function, node, &barrier_method, NULL);
        else if (is_sub_group_barrier(node))
            guard_add(function, node, &sub_group_barrier_method, NULL);
        races.has_group_barriers |= builtin_has(node, BARRIER | IMPLIES_BARRIER);
    }
}

void order_drop_guards(struct function *function)
{
    EACH (struct guard, guard, function->guards)
        guard->proved |= guard->method == &acquire_method;
}
