#include "runtime/prepare/going_ahead.h"

#include "report/decode.h"
#include "report/rules.h"
#include "runtime/process.h"
#include "sites/layout.h"

#include <utlist.h>

/* Whether some rule could match a fault of this kind: one that names this object, or with NULL one
 * that names none. */
static bool has_rule(enum kind kind, const char *object)
{
    const struct suppressible fault = {{[RULE_KIND] = kinds[kind].name, [RULE_OBJECT] = object}};
    const struct suppression *rule;
    LL_FOREACH (kind == KIND_BOUNDS || kind == KIND_DIVISION ? options.suppressions : NULL, rule) {
        const struct suppression part = {
            .globs = {
                [RULE_KIND] = rule->globs[RULE_KIND], [RULE_OBJECT] = rule->globs[RULE_OBJECT]}};
        if (!object == !part.globs[RULE_OBJECT] && suppression_matches(&part, &fault))
            return true;
    }
    return false;
}

static bool is_suppressed(const struct region *region, uint32_t site, uint32_t object)
{
    struct fault fault = decode_example(region, site, object);
    bool matches = rules_would_match(options.suppressions, &fault);
    fault_free(&fault);
    return matches;
}

/* Neighbouring sites are written as one range. */
static void put_sites(FILE *out, const struct region *region, const char *name, uint32_t object)
{
    const bool has_rules[] = {has_rule(KIND_BOUNDS, name), has_rule(KIND_DIVISION, name)};
    const uint32_t count = has_rules[0] || has_rules[1] ? (uint32_t)region->table->sites.count : 0;
    for (uint32_t site = 0, first = UINT32_MAX, last = 0; count && site <= count; site++) {
        enum kind kind = site < count ? region->table->sites.at[site].kind : KIND_NONE;
        if (site < count && kind != KIND_BOUNDS && kind != KIND_DIVISION)
            continue;
        if (site < count && has_rules[kind == KIND_DIVISION] &&
            is_suppressed(region, site, object)) {
            first = first < site ? first : site;
            last = site;
        } else if (first != UINT32_MAX) {
            fprintf(out,
                    name ? " | ((site) - %uu <= %uu & (object) == %u)" : " | ((site) - %uu <= %uu)",
                    first, last - first, object);
            first = UINT32_MAX;
        }
    }
}

void going_ahead_put(FILE *out, const struct instrumented *program,
                     const struct kernel_entry *kernel)
{
    const struct region region = {
        .table = program->table, .kernel = kernel, .program = program->name};
    if (!options.suppressions)
        return;
    fputs("#define CLASSERT_GOES_AHEAD(site, object) (0", out);
    put_sites(out, &region, NULL, CLASSERT_UNKNOWN);
    EACH_IN (object, program->table->objects)
        put_sites(out, &region, object->name,
                  CLASSERT_FIRST_OBJECT + (uint32_t)(object - program->table->objects.at));
    fputs(")\n", out);
}
