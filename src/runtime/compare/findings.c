#include "runtime/compare/findings.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

/* Takes over a stream from open_memstream(text, ...), which may be NULL. */
static const char *text_of(struct fault *fault, FILE *out, char **text)
{
    const char *own = pool_adopt(&fault->pool, out ? text_close(out, text, !ferror(out)) : NULL);
    return fault_text(fault, "%s", own ? own : "");
}

static void add_argument(struct fault *fault, const struct replay *replay, size_t index)
{
    const struct parameter_entry *parameter = &replay->plan->entry->parameters.at[index];
    const struct element element = element_of_parameter(replay->twin->table, parameter);
    const struct argument *argument = &replay->arguments[index];
    struct named_value *named = NULL;
    if (parameter->takes == TAKES_VALUE && element_is_number(element) && argument->bytes &&
        argument->size == element_size(element) &&
        (named = pool_new(&fault->pool, sizeof *named))) {
        named->name = fault_text(fault, "%s", parameter->name);
        named->value = fault_text(fault, "%s",
                                  number_text(element_number_type(element), argument->bytes).text);
        LL_APPEND(fault->arguments, named);
    }
}

struct fault launch_fault(const struct replay *replay, enum kind kind)
{
    const struct launch *launch = replay->launch;
    struct fault fault = kernel_fault(launch->command.kernel, kind);
    fault.launch = launch->number;
    fault.host = launch->command.stack;
    fault.range = launch_nd_range(launch);
    fault.program = fault_text(&fault, "%s", replay->twin->instrumented->name);
    fault.declaration = fault.at.source;
    for (size_t i = 0; i < replay->memory.argument_count; i++)
        add_argument(&fault, replay, i);
    return fault;
}

static void put_pixel(FILE *out, const struct piece *image, size_t offset, size_t channel_size)
{
    const size_t *region = image->region;
    const size_t pixel_size = image->end / region[0] / region[1] / region[2],
                 pixel = offset / pixel_size;
    const uint64_t at[] = {pixel % region[0], pixel / region[0] % region[1],
                           pixel / region[0] / region[1]};
    fputs(ids_text(at, region[2] > 1 ? 3 : region[1] > 1 ? 2 : 1).text, out);
    if (pixel_size > channel_size)
        fprintf(out, ".s%zu", offset % pixel_size / channel_size);
}

const char *spot_name(struct fault *fault, const struct replay *replay,
                      const struct difference *difference, struct spot spot)
{
    const struct parameter_entry *parameter =
        &replay->plan->entry->parameters.at[difference->argument];
    const struct piece *piece = replay->memory.arguments[difference->argument].piece;
    const struct element element = difference->pair.element;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out && parameter->is_stored_in && parameter->stored_layout != parameter->layout)
        fprintf(out, "((%s *)%s)", element.layout.name, parameter->name);
    else if (out)
        fputs(parameter->name, out);
    if (out && piece->is_image) {
        put_pixel(out, piece, spot.offset, element_size(element));
    } else if (out) {
        fprintf(out, "[%zu]", spot.offset / element_size(element));
        element_put_path(out, element, spot.offset % element_size(element));
    }
    return text_of(fault, out, &text);
}

static const char *spot_text(struct fault *fault, const struct replay *replay,
                             const struct difference *difference, struct spot spot,
                             const char *there)
{
    const struct number_text own = number_text(spot.type, difference->pair.here + spot.offset),
                             other = number_text(spot.type, difference->pair.there + spot.offset);
    return fault_text(fault, "%s = %s here, and %s %s", spot_name(fault, replay, difference, spot),
                      own.text, other.text, there);
}

void fault_add_difference(struct fault *fault, const struct replay *replay,
                          const struct difference *difference, const char *there)
{
    const struct differences *found = &difference->found;
    const char *name = replay->plan->entry->parameters.at[difference->argument].name;
    fault->object.name = fault_text(fault, "%s", name);
    fault->object.is_argument = fault->object.has_index = fault->object.has_offset = true;
    fault->object.bytes = difference->pair.size;
    fault->object.offset = (long long)found->first.offset;
    fault->object.index = fault->object.offset / difference->pair.element.layout.size;
    fault->differences = found;
    fault->reference_results = difference->pair.there;
    fault_note(fault, "%zu of %zu element%s of %s differ%s %s", found->count, found->map.elements,
               found->map.elements == 1 ? "" : "s", name,
               found->count == 1 ? "s:" : "; the first is",
               spot_text(fault, replay, difference, found->first, there));
    if (found->largest.type.kind != 'f' || isinf(found->first.error))
        return;
    if (found->largest.offset == found->first.offset)
        fault_note(fault, "that is the largest error, %.2g", found->largest.error);
    else
        fault_note(fault, "the largest error is %.2g: %s", found->largest.error,
                   spot_text(fault, replay, difference, found->largest, there));
}
