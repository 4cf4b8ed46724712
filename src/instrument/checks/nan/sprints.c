#include "instrument/checks/nan/sprints.h"

#include "instrument/analysis/statements.h"
#include "instrument/checks/nan/pure.h"
#include "instrument/checks/nan/steps.h"
#include "instrument/model/names.h"
#include "instrument/model/scan.h"

#include <string.h>

enum {
    TURNS_ASSUMED = 8,
    LEAST_TESTS_SAVED = 8,
    MOST_BYTES_COPIED = 1024, /* more would not fit in a GPU's registers */
};

/* What a sprint does with one of its function's variables. */
struct usage {
    int mentions;
    bool is_declared, may_change;
};

struct finder {
    const struct program *program;
    struct list sprints;
    const struct function *function;
    /* These two go by the functions' numbers. */
    double *tests;         /* about how many a call makes */
    size_t *covered_calls; /* how many of its calls are made within sprints */
    int *mentions;         /* of the function's variables, by their slots */
    struct usage *usages;  /* likewise; all zero between sprints */
};

static double tests_under(const struct finder *finder, const struct node *node)
{
    double tests = steps_lanes_tested(node);
    if (node->form == NODE_CALL && node->function)
        tests += finder->tests[node->function->number];
    EACH (struct node, inner, node->operands)
        tests += tests_under(finder, inner);
    return node->form == NODE_LOOP ? tests * TURNS_ASSUMED : tests;
}

/* Whether other code may read what the sprint leaves in a variable, and need its mark. In a loop,
 * that may be the sprint's own next turn. */
static bool is_tested(const struct finder *finder, const struct sprint *sprint,
                      const struct variable *variable)
{
    const struct usage *usage = &finder->usages[variable->slot];
    const struct holder *holder = holder_of_variable(variable);
    const struct node *first = sprint->statements.items[0];
    return has_reals(variable->type) && holder->may_be_made && holder->may_be_used &&
           (usage->mentions < finder->mentions[variable->slot] ||
            (!usage->is_declared && is_in_loop(first->parent)));
}

/* Notes the sprint's usage of each variable, and returns those that it has. */
static struct list see_variables(struct finder *finder, const struct list *nodes)
{
    struct list variables = {0};
    EACH (struct node, node, *nodes) {
        if (!node->variable || !node->variable->function)
            continue;
        struct usage *usage = &finder->usages[node->variable->slot];
        if (!usage->mentions++)
            list_add(&variables, node->variable);
        if (node->form == NODE_DECLARE)
            usage->is_declared = true;
        else
            usage->may_change |= may_change(node);
    }
    return variables;
}

/* Whether the sprint declares a name that it also uses for something else. The rerun comes after
 * that declaration, and so would not find the other thing. */
static bool hides_name(const struct finder *finder, const struct sprint *sprint,
                       const struct list *nodes)
{
    const char *text = finder->program->unit->text;
    const struct node *first = sprint->statements.items[0];
    const struct node *last = sprint->statements.items[sprint->statements.count - 1];
    struct name *declared = NULL;
    int unexplained = 0;
    EACH (struct variable, variable, sprint->declared)
        names_add(&declared, variable->name);
    EACH (struct node, node, *nodes)
        if (node->variable && node->variable->function)
            unexplained -= finder->usages[node->variable->slot].is_declared &&
                           names_find(declared, node->variable->name);
    /* The tree lacks the names of types, and the operands of sizeof. */
    for (const char *at = text + first->start; declared && at < text + last->end;) {
        const size_t length = word_length(at);
        const bool is_member = at[-1] == '.' || (at[-1] == '>' && at[-2] == '-');
        unexplained += length && !is_member && names_find(declared, arena_copy(at, length));
        at = length ? at + length : source_skip(at);
    }
    return unexplained;
}

static void sort_variables(const struct finder *finder, struct sprint *sprint,
                           const struct list *variables)
{
    EACH (struct node, statement, sprint->statements)
        if (is_declaration(statement))
            EACH (struct node, declaration, statement->operands) {
                list_add(&sprint->declared, declaration->variable);
                if (is_tested(finder, sprint, declaration->variable))
                    list_add(&sprint->tested, declaration->variable);
            }
    EACH (struct variable, variable, *variables) {
        const struct usage *usage = &finder->usages[variable->slot];
        if (usage->is_declared)
            continue;
        if (usage->may_change || (is_real(variable->type) && !variable->constant))
            list_add(&sprint->copied, variable);
        if (usage->may_change && is_tested(finder, sprint, variable))
            list_add(&sprint->tested, variable);
    }
}

static long long bytes_of(const struct list *variables)
{
    long long bytes = 0;
    EACH (struct variable, variable, *variables)
        bytes += variable->type->size;
    return bytes;
}

static bool is_worthwhile(const struct finder *finder, const struct sprint *sprint)
{
    if (bytes_of(&sprint->copied) > MOST_BYTES_COPIED ||
        bytes_of(&sprint->tested) > MOST_BYTES_COPIED)
        return false;
    double saved = 0, added = 0;
    EACH (struct node, statement, sprint->statements)
        saved += tests_under(finder, statement);
    EACH (struct variable, variable, sprint->tested)
        added += steps_lanes_in(variable->type);
    return saved >= LEAST_TESTS_SAVED && saved >= 2 * added;
}

static void cover_calls(struct finder *finder, const struct list *nodes)
{
    EACH (struct node, node, *nodes)
        if (node->form == NODE_CALL && node->function)
            finder->covered_calls[node->function->number]++;
}

/* Makes a sprint of some pure statements, without those at either end that have no tests. Returns
 * false if that would gain too little. */
static bool add_sprint(struct finder *finder, const struct node *block, size_t start, size_t end)
{
    while (start < end && !tests_under(finder, operand(block, start)))
        start++;
    while (start < end && !tests_under(finder, operand(block, end - 1)))
        end--;
    struct sprint *sprint = arena_new(sizeof *sprint);
    struct list nodes = {0};
    sprint->function = finder->function;
    for (size_t i = start; i < end; i++) {
        struct list under = node_walk(operand(block, i));
        list_add(&sprint->statements, operand(block, i));
        EACH (struct node, node, under)
            list_add(&nodes, node);
    }
    struct list variables = see_variables(finder, &nodes);
    sort_variables(finder, sprint, &variables);
    const bool is_good = is_worthwhile(finder, sprint) && !hides_name(finder, sprint, &nodes);
    EACH (struct variable, variable, variables)
        finder->usages[variable->slot] = (struct usage){0};
    if (is_good) {
        list_add(&finder->sprints, sprint);
        cover_calls(finder, &nodes);
    }
    return is_good;
}

/* Whether no directive, nor anything else that the tree lacks, stands before a block's statement.
 */
static bool follows_directly(const struct program *program, const struct node *block, size_t at)
{
    const unsigned end = operand(block, at - 1)->end;
    return end + strspn(program->unit->text + end, "; \t\n") >= operand(block, at)->start;
}

static void find_under(struct finder *finder, const struct node *statement);

static void find_in_block(struct finder *finder, const struct node *block)
{
    for (size_t start = 0, end; start < block->operands.count; start = end) {
        for (end = start; end < block->operands.count; end++)
            if ((end > start && !follows_directly(finder->program, block, end)) ||
                !is_pure(finder->program, operand(block, end)))
                break;
        if (end == start)
            end++;
        else if (add_sprint(finder, block, start, end))
            continue;
        for (size_t i = start; i < end; i++)
            find_under(finder, operand(block, i));
    }
}

/* A case could lead into the middle of a sprint, so a switch's own block has none. */
static void find_under(struct finder *finder, const struct node *statement)
{
    const struct program *program = finder->program;
    const bool is_block = is_braced(program, statement);
    if (is_block && !(statement->parent && statement->parent->form == NODE_SWITCH)) {
        find_in_block(finder, statement);
        return;
    }
    EACH (struct node, inner, statement->operands)
        if (is_block || statement->form > NODE_BLOCK || with_hints(program, inner) == statement)
            if (inner->form >= NODE_BLOCK)
                find_under(finder, inner);
}

static void find_in_function(struct finder *finder, const struct function *function)
{
    struct list nodes = node_walk(function->body);
    if (!function->is_kernel &&
        finder->covered_calls[function->number] == function->callers.count) {
        cover_calls(finder, &nodes);
        return;
    }
    finder->function = function;
    finder->mentions = arena_new(function->variables.count * sizeof *finder->mentions);
    finder->usages = arena_new(function->variables.count * sizeof *finder->usages);
    EACH (struct node, node, nodes)
        if (node->variable && node->variable->function)
            finder->mentions[node->variable->slot]++;
    if (!function->has_labels)
        find_under(finder, function->body);
}

struct list sprints_find(const struct program *program)
{
    const size_t functions = program->functions.count;
    struct finder finder = {.program = program,
                            .tests = arena_new(functions * sizeof *finder.tests),
                            .covered_calls = arena_new(functions * sizeof *finder.covered_calls)};
    pure_trace(program);
    EACH (struct function, function, program->reached)
        finder.tests[function->number] = tests_under(&finder, function->body);
    for (size_t i = program->reached.count; i--;)
        find_in_function(&finder, program->reached.items[i]);
    return finder.sprints;
}
