#include "report/rules.h"

#include "report/host.h"
#include "report/journal.h"
#include "sources/matches.h"

#include <stdio.h>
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

bool rules_match(struct suppression *rules, const struct fault *fault)
{
    bool any = false;
    struct suppression *rule;
    LL_FOREACH (rules, rule) {
        if ((any && rule->has_matched) || !matches(rule, fault))
            continue;
        if (!rule->has_matched)
            journal_add_match(rule);
        any = rule->has_matched = true;
    }
    return any;
}

bool rules_would_match(const struct suppression *rules, const struct fault *fault)
{
    while (rules && !matches(rules, fault))
        rules = rules->next;
    return rules;
}
