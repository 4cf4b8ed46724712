#include "instrument/analysis/prover/terms.h"
#include "instrument/analysis/uniform.h"
#include "instrument/checks/barriers/barriers.h"
#include "sites/layout.h"

#include <fnmatch.h>

static struct splits *splits_by_function;
static int *missed_sites; /* by node: 1 + the site of a collective that a split group may reach */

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

static struct site *add_site(struct program *program, const struct function *function,
                             struct node *node, enum kind kind)
{
    struct guard place = {.node = node, .function = function, .site = -1};
    struct site *site = site_add(program, &place, kind, node_text(program, node));
    site->words = kind == KIND_BARRIER ? CLASSERT_SPLIT_VALUES : 0;
    return site;
}

/* Gives a site to each collective under a node, and in the functions that are called there. */
static void add_missed_sites(struct program *program, const struct function *function,
                             struct node *node)
{
    if (!has_collective(node))
        return;
    struct function *callee = node->form == NODE_CALL ? node->function : NULL;
    if (is_collective(node) && !missed_sites[node->number]) {
        add_site(program, function, node, KIND_BARRIER);
        missed_sites[node->number] = (int)program->table->sites.count;
    } else if (callee && has_collective(callee->body) && !callee->runs_apart) {
        callee->runs_apart = callee->needs_context = true;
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

/* A condition that is true if the group has split. */
static const char *vote_text(struct writer *writer, const struct guard *guard, const char *value)
{
    return written(writer,
                   "!(%sclassert_apart) && CLASSERT_RARELY(classert_splits(classert_cx, %s, %d))",
                   guard_proof(guard), value, form_of(guard->data));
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
    if (writer->copying) {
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
    if (writer->copying) {
        put_inner(writer, split->node, guard);
        return;
    }
    const char *held = held_name(split);
    struct buffer text;
    FILE *out = writer->out;
    writer->out = buffer_open(&text);
    put(writer, "int %s = 0;\n", held);
    writer->holding = split->choices.count ? split : NULL;
    put_inner(writer, split->node, guard);
    writer->holding = NULL;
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
                                      .votes = true,
                                      .claim = claim,
                                      .describe = describe_split,
                                      .write = write_test};
static const struct method at_end = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_MEMORY,
                                     .votes = true,
                                     .claim = claim,
                                     .describe = describe_split,
                                     .write = write_end};

static void describe_arguments(struct program *program, struct guard *guard)
{
    guard->site = (int)program->table->sites.count;
    add_site(program, guard->function, guard->node, KIND_BARRIER);
}

static void write_call(struct writer *writer, const struct guard *guard)
{
    put_inner(writer, guard->node, guard);
}

/* The bounds check of an async copy writes the call itself, so write_collective adds the votes. */
static const struct method on_arguments = {.role = ROLE_REPORTS,
                                           .layer = LAYER_RESULT,
                                           .votes = true,
                                           .describe = describe_arguments,
                                           .write = write_call};

static bool has_effect(const struct node *expression)
{
    struct list nodes = node_walk(expression);
    EACH (struct node, node, nodes)
        if (node->form == NODE_ASSIGN || node->form == NODE_UPDATE || node->form == NODE_STEP ||
            node->form >= NODE_BLOCK ||
            (node->form == NODE_CALL &&
             (node->function || fnmatch("@(get_*|min|max|clamp|abs|m??24|select|convert_*)",
                                        node->callee, FNM_EXTMATCH))))
            return true;
    return false;
}

/* Each argument is evaluated once more for its vote, so it must have no effect. */
static void put_argument_votes(struct writer *writer, const struct guard *guard)
{
    struct rewriting *rewritings = writer->rewritings;
    writer->rewritings = arena_new(writer->program->node_count * sizeof *rewritings);
    EACH (struct node, argument, guard->node->operands)
        if (must_agree(guard->node, argument_at) && varies(guard->function, argument) &&
            !has_effect(argument))
            put(writer,
                "if (!classert_apart) classert_agree(classert_cx, %d, classert_path, %d, "
                "(ulong)(%N)); ",
                guard->site, (int)argument_at, argument);
    writer->rewritings = rewritings;
}

bool write_collective(struct writer *writer, struct node *node)
{
    if (!missed_sites || !is_collective(node))
        return false;
    const struct guard *arguments = NULL;
    EACH (struct guard, guard, node->guards)
        if (guard->method == &on_arguments && !guard->proved && !writer->copying)
            arguments = guard;
    int site = missed_sites[node->number] - 1;
    bool may_be_apart = site >= 0 && (writer->copying || writer->function->runs_apart);
    if (!arguments && !may_be_apart)
        return false;
    const struct type *type = node->type;
    const char *result = type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    if (result)
        put(writer, "%s %s = 0; ", type_is_number(type) ? type->name : "event_t", result);
    if (arguments)
        put_argument_votes(writer, arguments);
    if (may_be_apart)
        put(writer,
            "if (!classert_apart || classert_miss(classert_cx, %d, classert_path, "
            "classert_apart)) ",
            site);
    put(writer, "{ %s%s", result ? result : "", result ? " = " : "");
    put_inner(writer, node, NULL);
    put(writer, "; } ");
    /* Where the group does not meet again, a work-item need not go on with wrong values. */
    if (may_be_apart && writer->copying && writer->as_kernel && !writer->copying->end->parent)
        put(writer, "else CLASSERT_RETURN; ");
    put(writer, "%s; })", result ? result : "(void)0");
    return true;
}

static struct node *lender_of(const struct function *function)
{
    return splits_by_function && function->votes ? splits_by_function[function->number].lender
                                                 : NULL;
}

void put_vote_settings(struct writer *writer)
{
    bool votes = false, borrows = false;
    EACH (struct function, kernel, writer->program->kernels) {
        votes |= kernel->votes;
        borrows |= lender_of(kernel) != NULL;
    }
    put(writer, "#define CLASSERT_VOTES %d\n#define CLASSERT_BORROWS_BALLOT %d\n", votes, borrows);
}

void put_vote_variables(struct writer *writer)
{
    const struct type *result = writer->function->result.type;
    struct node *lender = lender_of(writer->function);
    if (!writer->function->votes)
        return;
    if (lender) {
        put_inner(writer, lender->parent, NULL);
        put(writer, "\nclassert_enter_votes(classert_cx, (__local uchar *)&%s);\n",
            lender->variable->name);
    } else if (writer->as_kernel) {
        put(writer, "CLASSERT_OWN_BALLOT;\n");
    }
    if (type_is_number(result))
        put(writer, "%s " RETURNED " = 0;\n", result->name);
}

bool write_hoisted(struct writer *writer, const struct node *node)
{
    if (!splits_by_function)
        return false;
    const struct splits *splits = &splits_by_function[writer->function->number];
    const struct node *lent = lender_of(writer->function) ? splits->lender->parent : NULL;
    EACH (struct node, declaration, splits->hoisted) {
        if (node == declaration)
            return true;
        if (node == splits->hoisted_before && !writer->copying && declaration != lent)
            put_inner(writer, declaration, NULL);
    }
    return node == lent;
}

static void add_guards(struct function *function, const struct splits *splits)
{
    EACH (struct split, split, splits->all)
        split->guard = guard_add(function, split->node, split->test ? &at_test : &at_end, split);
    EACH (struct node, call, splits->args)
        guard_add(function, call, &on_arguments, NULL);
}

void find_splits(struct program *program)
{
    if (!checks_have(program, KIND_BARRIER))
        return;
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
                             function->name, splits->obstacle)};
        if (splits->obstacle || unsure[function->number]) {
            *splits = (struct splits){0};
            EACH (struct node, call, function->calls)
                unsure[call->function->number] = true;
        }
        add_guards(function, splits);
    }
}
