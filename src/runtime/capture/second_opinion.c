#include "runtime/capture/second_opinion.h"

#include "data/differences.h"
#include "runtime/process.h"

#include <math.h>
#include <string.h>

struct second_opinion second_opinion_of(const struct fault *fault, struct pool *pool)
{
    const struct reference *reference = options.references;
    while (reference && reference->text != fault->reference)
        reference = reference->next;
    if (!fault->reference || (reference && reference->sort != REFERENCE_DEVICE))
        return (struct second_opinion){.reference = fault->reference};
    struct second_opinion opinion = {.is_of_device = true};
    const struct differences *found = fault->differences;
    if (!found || !fault->reference_results ||
        !(opinion.results.at = pool_new(pool, fault->object.bytes)))
        return opinion;
    opinion.parameter = pool_copy(pool, fault->object.name);
    opinion.results.size = fault->object.bytes;
    memcpy(opinion.results.at, fault->reference_results, opinion.results.size);
    /* A test measures an error against 1 where the value is smaller. */
    if (found->first.type.kind == 'f')
        opinion.within =
            tolerance_for(found->first.type, options.tolerance) * fmin(found->scale, 1);
    return opinion;
}

bool second_opinion_put_settings(const struct second_opinion *opinion, FILE *test)
{
    const struct number_type real = {'f', sizeof(double)};
    if (opinion->reference)
        fprintf(test, "//@ compare: %s\n", opinion->reference);
    if (opinion->reference && options.tolerance >= 0)
        fprintf(test, "//@ tolerance: %s\n", number_text(real, &options.tolerance).text);
    if (opinion->parameter)
        fputs("// It expects the other side's results, which need not be the right ones.\n"
              "// With a second device, `classert test --compare other FOLDER` names the line.\n"
              "//@ timeout: 0\n",
              test);
    if (opinion->is_of_device)
        fputs("//@ checks: none\n", test);
    return opinion->is_of_device;
}
