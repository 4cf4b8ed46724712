#include "report/rules.h"

#include "base/set.h"
#include "report/host.h"
#include "report/journal.h"
#include "sources/matches.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

static bool matches_line(const struct suppression *rule, struct suppressible *seen,
                         const char *file, unsigned line)
{
    char number[16];
    snprintf(number, sizeof number, "%u", line);
    struct suppressible placed = *seen;
    placed.values[RULE_FILE] = file;
    placed.values[RULE_LINE] = number;
    return suppression_matches(rule, &placed);
}

/* A rule may name a program as "<program 3>", although its file has been found. And it may name any
 * file that has the text, so that it holds whichever copies come and go. */
static bool matches_at(const struct suppression *rule, struct suppressible *seen,
                       const struct location *at)
{
    seen->values[RULE_FUNCTION] = at->function;
    seen->values[RULE_SOURCE] = at->source;
    for (const struct candidate *file = at->candidates; file; file = file->next)
        if (matches_line(rule, seen, host_short_path(file->path), file->line))
            return true;
    return matches_line(rule, seen, at->file, at->line) ||
           (at->in_program.file &&
            matches_line(rule, seen, at->in_program.file, at->in_program.line));
}

static bool matches(const struct suppression *rule, const struct fault *fault)
{
    struct suppressible seen = {{[RULE_KIND] = kinds[fault->kind].name,
                                 [RULE_KERNEL] = fault->kernel,
                                 [RULE_EXPRESSION] = fault->expression,
                                 [RULE_OTHER] = fault->other.expression,
                                 [RULE_OBJECT] = fault->object.name,
                                 [RULE_ACCESS] = access_name(fault->access),
                                 [RULE_MESSAGE] = fault->message}};
    if (matches_at(rule, &seen, &fault->at))
        return true;
    if (!(kinds[fault->kind].traits & PLACES_SWAP) || !fault->other.message)
        return false;
    seen.values[RULE_EXPRESSION] = fault->other.expression;
    seen.values[RULE_OTHER] = fault->expression;
    seen.values[RULE_ACCESS] = access_name(fault->other.access);
    return matches_at(rule, &seen, &fault->other.at);
}

/* The rules that match a fault in all but its message, which alone changes as it repeats. */
struct shortlist {
    size_t count;
    struct suppression *at[];
};

static struct shortlist *new_shortlist(struct suppression *rules, const struct fault *fault)
{
    struct suppression *rule;
    size_t count;
    LL_COUNT(rules, rule, count);
    struct shortlist *list = calloc(1, sizeof *list + count * sizeof(struct suppression *));
    for (rule = rules; rule && list; rule = rule->next) {
        struct suppression wider = *rule;
        wider.globs[RULE_MESSAGE] = NULL;
        if (matches(&wider, fault))
            list->at[list->count++] = rule;
    }
    struct shortlist *shorter =
        list ? realloc(list, sizeof *list + list->count * sizeof(struct suppression *)) : NULL;
    return shorter ? shorter : list;
}

/* NULL for lack of memory. */
static const struct shortlist *shortlist_for(struct suppression *rules, const struct fault *fault)
{
    static struct set *known;
    struct fault own = {0};
    const char *key = fault_key(&own, fault);
    struct set *member = own.pool.failed || fault->pool.failed ? NULL : set_add(&known, key);
    fault_free(&own);
    if (member && !member->pointer)
        member->pointer = new_shortlist(rules, fault);
    return member ? member->pointer : NULL;
}

static bool mark(struct suppression *rule)
{
    if (!rule->has_matched)
        journal_add_match(rule);
    return rule->has_matched = true;
}

bool rules_match(struct suppression *rules, const struct fault *fault)
{
    const struct shortlist *list = rules ? shortlist_for(rules, fault) : NULL;
    bool any = false;
    for (size_t i = 0; list && i < list->count; i++)
        if (!list->at[i]->globs[RULE_MESSAGE] || matches(list->at[i], fault))
            any = mark(list->at[i]);
    for (struct suppression *rule = rules; !list && rule; rule = rule->next)
        if (matches(rule, fault))
            any = mark(rule);
    return any;
}

bool rules_would_match(const struct suppression *rules, const struct fault *fault)
{
    while (rules && !matches(rules, fault))
        rules = rules->next;
    return rules;
}
