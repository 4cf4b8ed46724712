#include "generated/device.h"
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/barriers/barriers.h"
#include "instrument/checks/events.h"
#include "sites/layout.h"

static struct splits *splits_by_function;
static struct function_facts {
    bool votes; /* code in it, or in a function that it calls, holds a vote or asks about one */
    bool runs_apart; /* it has a barrier, and a group that has split may call it */
} * facts_by_function;
static int *missed_sites;   /* by node: 1 + the site of a collective that a split group may reach */
static bool has_sub_groups; /* the twin needs OpenCL/votes/sub_groups.cl */

static struct function_facts *facts_of(const struct function *function)
{
    return &facts_by_function[function->number];
}

static bool has_vote(const struct split *split)
{
    return split->test || split->jumps;
}

/* That each of the choices goes only one way, whichever work-item makes it. */
static uint32_t stays_together(const struct split *split)
{
    uint32_t all = term_constant(1);
    EACH (struct node, choice, split->choices)
        all = term_both(all, choice->form == NODE_LOOP || choice->form == NODE_SWITCH
                                 ? term_any(NULL)
                                 : *one_way_of(test_of(choice)));
    EACH (struct split, source, split->sources)
        all = term_both(all, stays_together(source));
    return all;
}

static uint32_t claim(const struct guard *guard)
{
    return stays_together(guard->data);
}

static bool has_data_free_choices(const struct function *function, const struct split *split)
{
    bool is_free = runs_data_free(split->node);
    EACH (struct node, choice, split->choices)
        is_free = is_free && is_data_free(function, test_of(choice));
    EACH (struct split, source, split->sources)
        is_free = is_free && has_data_free_choices(function, source);
    return is_free;
}

static bool is_vote_data_free(const struct guard *guard)
{
    return has_data_free_choices(guard->function, guard->data);
}

static struct site *add_site(struct program *program, const struct function *function,
                             struct node *node, enum kind kind)
{
    struct site *site = site_add_at(program, function, node, kind, node_text(program, node));
    site->words = kind == KIND_BARRIER ? CLASSERT_SPLIT_VALUES : 0;
    return site;
}

/* Gives a site to each collective under a node, and in the functions that are called there. A
 * sub-group's function has a second, for when it is stranded. */
static void add_missed_sites(struct program *program, const struct function *function,
                             struct node *node)
{
    if (!needs_under(node))
        return;
    struct function *callee = node->form == NODE_CALL ? node->function : NULL;
    if (needs_of(node) && !missed_sites[node->number]) {
        missed_sites[node->number] = (int)program->table->sites.count + 1;
        for (int sites = builtin_has(node, SUB_GROUP) ? 2 : 1; sites--;)
            add_site(program, function, node, KIND_BARRIER);
        has_sub_groups |= builtin_has(node, SUB_GROUP);
        facts_of(function)->votes |= builtin_has(node, SUB_GROUP);
    } else if (callee && needs_under(callee->body) && !facts_of(callee)->runs_apart) {
        facts_of(callee)->runs_apart = callee->needs_context = true;
        add_missed_sites(program, callee, callee->body);
    }
    EACH (struct node, inner, node->operands)
        add_missed_sites(program, function, inner);
}

static void describe_split(struct program *program, struct guard *guard)
{
    const struct split *split = guard->data;
    if (!has_vote(split))
        return;
    guard->site = (int)program->table->sites.count;
    add_site(program, guard->function, split->blamed, KIND_NONE);
    has_sub_groups |= !(split->missed & NEEDS_GROUP);
    EACH (struct node, root, split->copied)
        add_missed_sites(program, guard->function, root);
    /* A meeting's guard comes after those of its sources. */
    if (split->meeting)
        split->meeting->guard->proved = false;
}

static int form_of(const struct split *split)
{
    if (split->test)
        return split->node->form == NODE_SWITCH ? CLASSERT_SPLIT_WAYS : CLASSERT_SPLIT_TRUTH;
    return split->jumps == JUMP_BREAK      ? CLASSERT_SPLIT_BREAK
           : split->jumps == JUMP_CONTINUE ? CLASSERT_SPLIT_CONTINUE
           : split->jumps == JUMP_RETURN   ? CLASSERT_SPLIT_RETURN
                                           : CLASSERT_SPLIT_WAYS;
}

/* The start of a condition that is true where a vote for calls with these needs can be held. */
static const char *can_vote(unsigned needs)
{
    return needs == NEEDS_SUB_GROUP ? "CLASSERT_VOTES_ON_BLOCKS && " : "";
}

/* A condition that is true if the group has split. */
static const char *vote_text(struct writer *writer, const struct guard *guard, const char *value)
{
    const struct split *split = guard->data;
    const char *call = split->missed & NEEDS_GROUP
                           ? "classert_splits(classert_cx"
                           : arena_format("classert_sub_group_splits(classert_cx, %d", guard->site);
    return written(writer, "%s!(%sclassert_apart) && CLASSERT_RARELY(%s, %s, %d))",
                   can_vote(split->missed), guard_proof(guard), call, value, form_of(split));
}

static const char *copy_text(struct writer *writer, const struct guard *guard, const char *value)
{
    const struct split *split = guard->data;
    return written(
        writer, "{ CLASSERT_JOIN_SCOPE enum { classert_apart = CLASSERT_APART(%d, %d) }; %s }",
        guard->site, writer->as_kernel && split->is_last, apart_copy(writer, split, value));
}

static void write_test(struct writer *writer, const struct guard *guard)
{
    const struct split *split = guard->data;
    struct node *node = split->node;
    if (writer->is_copy) {
        put_inner(writer, node, guard);
        return;
    }
    const char *value = new_name(writer), *copy = copy_text(writer, guard, value);
    const char *start = written(writer,
                                node->form == NODE_SWITCH ? "({ __auto_type %s = ((void)0, %N);"
                                                          : "({ int %s = (%N) != 0;",
                                value, split->test);
    const char *vote = vote_text(writer, guard, value);
    if (node->form >= NODE_BLOCK) {
        rewriting_of(writer, split->test)->alias =
            written(writer, "%s if (%s) %s %s; })", start, vote, copy, value);
        put_inner(writer, node, guard);
        return;
    }
    rewriting_of(writer, split->test)->alias = value;
    put(writer, "%s %s ? (%s) : ({ CLASSERT_JOIN_SCOPE ", start, vote, copy);
    put_inner(writer, node, guard);
    put(writer, "; }); })");
}

static void write_end(struct writer *writer, const struct guard *guard)
{
    const struct split *split = guard->data;
    if (writer->is_copy) {
        put_inner(writer, split->node, guard);
        return;
    }
    const char *held = held_name(split);
    struct buffer text;
    FILE *out = writer->out;
    writer->out = buffer_open(&text);
    put(writer, "int %s = 0;\n", held);
    splitting.holding = split->choices.count ? split : NULL;
    put_inner(writer, split->node, guard);
    splitting.holding = NULL;
    put(writer, "; %s: CLASSERT_JOIN;", meeting_label(split));
    if (has_vote(split)) {
        put(writer, " if (%s) %s ", vote_text(writer, guard, held), copy_text(writer, guard, held));
        put(writer, "%s", held_jumps(writer, split, held));
    }
    writer->out = out;
    put(writer, "%s", in_place_of(writer, split->node, buffer_close(&text)));
}

/* A work-item that skips a barrier goes on with values that may be wrong. */
static const struct method at_test = {.role = ROLE_SUPPRESSES,
                                      .layer = LAYER_RESULT,
                                      .waits = true,
                                      .claim = claim,
                                      .is_data_free = is_vote_data_free,
                                      .kinds = 1U << KIND_BARRIER,
                                      .describe = describe_split,
                                      .write = write_test};
static const struct method at_end = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_MEMORY,
                                     .waits = true,
                                     .claim = claim,
                                     .is_data_free = is_vote_data_free,
                                     .kinds = 1U << KIND_BARRIER,
                                     .describe = describe_split,
                                     .write = write_end};

const struct split *vote_at_end(const struct node *statement)
{
    EACH (struct guard, guard, statement->guards)
        if (guard->method == &at_end && !guard->proved && has_vote(guard->data))
            return guard->data;
    return NULL;
}

static void describe_arguments(struct program *program, struct guard *guard)
{
    guard->site = (int)program->table->sites.count;
    add_site(program, guard->function, guard->node, KIND_BARRIER);
    has_sub_groups |= builtin_has(guard->node, SUB_GROUP);
}

/* The bounds check of an async copy writes the call itself, so write_collective adds the votes. */
static const struct method on_arguments = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .waits = true, .describe = describe_arguments};

/* Each argument is evaluated once more for its vote, so it must have no effect. */
static void put_argument_votes(struct writer *writer, const struct guard *guard)
{
    struct rewriting *rewritings = writer->rewritings;
    writer->rewritings = arena_new(writer->program->node_count * sizeof *rewritings);
    const struct node *call = guard->node;
    EACH (struct node, argument, call->operands) {
        bool is_list = builtin_has(call, AWAITS_COPIES) && argument_at;
        if (!node_is_repeatable(is_list ? operand(call, 0) : argument) ||
            !(is_list || may_disagree(guard->function, call, argument_at)))
            continue;
        put(writer, "if (%s!classert_apart) classert_%sagree(classert_cx, %d, classert_path, %d, ",
            can_vote(needs_of(call)), builtin_has(call, SUB_GROUP) ? "sub_group_" : "", guard->site,
            (int)argument_at);
        if (is_list)
            put(writer, "classert_hash_tickets(%s, %N)); ", tickets_awaited(writer, call),
                operand(call, 0));
        else
            put(writer, "(ulong)(%N)); ", argument);
    }
    writer->rewritings = rewritings;
}

static bool write_collective(struct writer *writer, struct node *node)
{
    if (!needs_of(node))
        return write_held_jump(writer, node);
    const struct guard *arguments = NULL;
    EACH (struct guard, guard, node->guards)
        if (guard->method == &on_arguments && !guard->proved && !writer->is_copy)
            arguments = guard;
    int site = missed_sites[node->number] - 1;
    bool may_be_apart = site >= 0 && (writer->is_copy || facts_of(writer->function)->runs_apart ||
                                      builtin_has(node, SUB_GROUP_COLLECTIVE));
    if (!arguments && !may_be_apart)
        return false;
    const struct type *type = node->type;
    const char *result = type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    if (result)
        put(writer, "%s %s = 0; ", type_is_number(type) ? type->name : "event_t", result);
    if (arguments)
        put_argument_votes(writer, arguments);
    if (may_be_apart && builtin_has(node, SUB_GROUP))
        put(writer,
            "if (classert_sub_group_calls(classert_cx, %d, classert_path, classert_apart, %d, "
            "%d)) ",
            site, (needs_of(node) & NEEDS_SUB_GROUP) != 0, (needs_of(node) & NEEDS_EXCHANGE) != 0);
    else if (may_be_apart)
        put(writer,
            "if (!classert_apart || classert_miss(classert_cx, %d, classert_path, "
            "classert_apart)) ",
            site);
    put(writer, "{ %s%s", result ? result : "", result ? " = " : "");
    put_inner(writer, node, NULL);
    put(writer, "; } ");
    /* Where the group does not meet again, a work-item need not go on with wrong values. */
    if (may_be_apart && writer->is_copy && writer->as_kernel && !splitting.copying->end->parent &&
        builtin_has(node, COLLECTIVE))
        put(writer, "else CLASSERT_RETURN; ");
    put(writer, "%s; })", result ? result : "(void)0");
    return true;
}

static struct node *lender_of(const struct function *function)
{
    return facts_of(function)->votes ? splits_by_function[function->number].lender : NULL;
}

/* The local argument that can hold a kernel's ballot, if the launch leaves no room beside it. */
static const struct variable *lending_argument(const struct function *kernel)
{
    EACH (struct variable, parameter, kernel->parameters)
        if (type_is_pointer(parameter->type) && parameter->type->element->space == SPACE_LOCAL)
            return parameter;
    return NULL;
}

/* CPU drivers take a call of a function that has a barrier for a barrier, even where the function
 * would skip it. So those are inlined. */
static void describe(struct program *program)
{
    EACH (struct function, function, program->reached) {
        struct function_facts *facts = facts_of(function);
        EACH (struct guard, guard, function->guards)
            facts->votes |= guard->method->waits && !guard->proved;
        EACH (struct node, call, function->calls)
            facts->votes |= facts_of(call->function)->votes;
        function->must_be_inlined |= facts->runs_apart || (facts->votes && !function->is_kernel);
        if (function->entry && facts->votes && !lender_of(function) && lending_argument(function))
            check_entry_add(function, KIND_BARRIER);
    }
}

static void put_settings(struct writer *writer)
{
    bool borrows = false;
    EACH (struct function, kernel, writer->program->kernels)
        borrows |= lender_of(kernel) != NULL;
    put(writer, "#define CLASSERT_BORROWS_VARIABLE %d\n", borrows);
    put(writer, "#define CLASSERT_VOTES_IN_SUB_GROUPS %d\n", has_sub_groups);
}

static void put_parameters(struct writer *writer, const struct function *function, bool as_kernel)
{
    put(writer, !as_kernel && facts_of(function)->runs_apart ? ", uint classert_apart" : "");
}

static void put_arguments(struct writer *writer, struct node *call, bool evaluated)
{
    (void)evaluated;
    put(writer, facts_of(call->function)->runs_apart ? ", classert_apart" : "");
}

/* A variant's setting is 1 + the position of the argument that lends the ballot, or 0. */
static void put_own_ballot(struct writer *writer)
{
    put(writer, "#if !CLASSERT_SETTING_BARRIER\nCLASSERT_OWN_BALLOT;\n");
    EACH (struct variable, parameter, writer->function->parameters)
        if (type_is_pointer(parameter->type) && parameter->type->element->space == SPACE_LOCAL)
            put(writer,
                "#elif CLASSERT_SETTING_BARRIER == %d\nclassert_enter_votes(classert_cx, (__local "
                "uchar *)%s);\n",
                parameter->parameter + 1, parameter->name);
    put(writer, "#endif\n");
}

static void put_prologue(struct writer *writer)
{
    const struct type *result = writer->function->result.type;
    struct node *lender = lender_of(writer->function);
    if (!facts_of(writer->function)->votes)
        return;
    if (lender) {
        put_inner(writer, lender->parent, NULL);
        put(writer, "\nclassert_enter_votes(classert_cx, (__local uchar *)&%s);\n",
            lender->variable->name);
    } else if (writer->as_kernel) {
        put_own_ballot(writer);
    }
    if (type_is_number(result))
        put(writer, "%s " RETURNED " = 0;\n", result->name);
}

/* Writes the declarations that have moved up before this node, and leaves out one that has moved.
 */
static bool write_hoisted(struct writer *writer, struct node *node)
{
    const struct splits *splits = &splits_by_function[writer->function->number];
    const struct node *lent = lender_of(writer->function) ? splits->lender->parent : NULL;
    if (list_has(&splits->hoisted, node))
        return true;
    if (node != splits->hoisted_before || node == lent || writer->is_copy)
        return node == lent;
    EACH (struct node, declaration, splits->hoisted)
        if (declaration != lent)
            put_inner(writer, declaration, NULL);
    put(writer, "%N", node);
    return true;
}

static void add_guards(struct function *function, const struct splits *splits)
{
    EACH (struct split, split, splits->all)
        split->guard = guard_add(function, split->node, split->test ? &at_test : &at_end, split);
    EACH (struct node, call, splits->args)
        guard_add(function, call, &on_arguments, NULL);
}

static bool plan(struct program *program)
{
    bool any = false;
    facts_by_function = arena_new(program->functions.count * sizeof *facts_by_function);
    splits_by_function = splits_find(program);
    missed_sites = arena_new(program->node_count * sizeof *missed_sites);
    /* A function that cannot vote may call others with only a part of the group. */
    bool *unsure = arena_new(program->functions.count);
    for (size_t i = program->reached.count; i--;) {
        struct function *function = program->reached.items[i];
        struct splits *splits = &splits_by_function[function->number];
        if (splits->obstacle)
            *APPEND(program->table->problems) = (struct problem_entry){
                unit_place(program->unit, splits->obstacle_at->start),
                arena_format("divergent barriers are not looked for in %s or what it calls, "
                             "because of %s",
                             function->name, splits->obstacle),
                kind_bit(KIND_BARRIER)};
        if (splits->obstacle || unsure[function->number]) {
            *splits = (struct splits){0};
            EACH (struct node, call, function->calls)
                unsure[call->function->number] = true;
        }
        add_guards(function, splits);
        any |= splits->all.count || splits->args.count;
    }
    return any;
}

const struct check barrier_check = {
    .kinds = 1U << KIND_BARRIER,
    .name = "VOTES",
    .state = device_votes_state,
    .code = device_votes,
    .plan = plan,
    .describe = describe,
    .put_settings = put_settings,
    .put_parameters = put_parameters,
    .put_arguments = put_arguments,
    .put_prologue = put_prologue,
    .wrap = {[AROUND_STATEMENT] = write_hoisted, [AROUND_OPERATION] = write_collective}};
