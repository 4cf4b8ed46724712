#include "runtime/launch/inputs.h"

#include <stdlib.h>
#include <string.h>

static uint64_t bits_at(const void *value, size_t size, const struct field_entry *field)
{
    const size_t width = (size_t)abs(field->type) / 8;
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } bits = {.u64 = 0};
    if (value && field->offset + width <= size)
        memcpy(&bits, (const char *)value + field->offset, width);
    return width == 1 ? bits.u8 : width == 2 ? bits.u16 : width == 4 ? bits.u32 : bits.u64;
}

static uint64_t bits_of(const struct kernel *kernel, const struct field_entry *field)
{
    const struct argument *argument = &kernel->arguments[field->parameter];
    if (kernel_parameter(kernel, field->parameter)->takes != TAKES_IMAGE)
        return bits_at(argument->has_bytes ? argument->bytes : NULL, argument->size, field);
    const struct storage *image = storage_find((cl_mem)argument->handle);
    return bits_at(image ? &image->image : NULL, sizeof image->image, field);
}

struct launch_inputs *launch_inputs_new(const struct kernel *kernel, const struct binding *binding)
{
    const struct reach_entry *reach = &binding->plan->entry->reach;
    struct launch_inputs *inputs =
        malloc(sizeof *inputs + reach->fields.count * sizeof *inputs->fields);
    if (!inputs)
        return NULL;
    *inputs = (struct launch_inputs){.references = 1,
                                     .owner = instrumented_hold(binding->twin->instrumented),
                                     .reach = reach,
                                     .range = binding->range,
                                     .largest_group = binding->facts.largest_group};
    for (size_t i = 0; i < reach->fields.count; i++)
        inputs->fields[i] = bits_of(kernel, &reach->fields.at[i]);
    return inputs;
}

bool launch_inputs_match(const struct launch_inputs *inputs, const struct kernel *kernel,
                         const struct binding *binding)
{
    bool matches = inputs && !memcmp(&inputs->range, &binding->range, sizeof inputs->range);
    for (size_t i = 0; matches && i < inputs->reach->fields.count; i++)
        matches = inputs->fields[i] == bits_of(kernel, &inputs->reach->fields.at[i]);
    return matches;
}
