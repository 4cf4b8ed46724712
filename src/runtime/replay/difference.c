#include "runtime/replay/difference.h"

#include "base/map.h"
#include "classert.h"
#include "data/images.h"

#include <stdlib.h>
#include <string.h>

static const struct constant *channel_of(const struct piece *piece)
{
    return piece->is_image ? constant_valued(channel_types, piece->format.image_channel_data_type)
                           : NULL;
}

struct element result_element(const struct replay *replay, cl_uint argument)
{
    const struct site_table *table = replay->twin->table;
    const struct parameter_entry *parameter = &replay->plan->entry->parameters.at[argument];
    const struct piece *piece = replay->memory.arguments[argument].piece;
    if (piece->is_image)
        return element_of_number(channel_of(piece) ? channel_of(piece)->channel
                                                   : (struct number_type){'u', 1});
    return (struct element){
        table,
        table->layouts.at[parameter->is_stored_in ? parameter->stored_layout : parameter->layout]};
}

/* Arguments of several types may point into one SVM allocation. Each is taken to have the bytes up
 * to the next one's pointer, and the first also has those before its own. */
static void keep_own_part(struct pair *pair, const struct launch_memory *memory,
                          const struct placement *own)
{
    for (const struct placement *other = memory->arguments;
         other < memory->arguments + memory->argument_count; other++) {
        if (other->piece == own->piece && other->skipped < own->skipped)
            pair->start = own->skipped;
        if (other->piece == own->piece && other->skipped > own->skipped &&
            other->skipped < pair->size)
            pair->size = other->skipped;
    }
}

/* Leaves the pair's size 0 for an argument that is not compared. Bytes between sub-buffers are not
 * the launch's, and another queue may be writing them. */
static cl_int read_pair(struct pair *pair, const struct criteria *criteria, cl_uint index,
                        struct copies *here, struct copies *there)
{
    const struct placement *argument = &criteria->replay->memory.arguments[index];
    cl_int status = CL_SUCCESS;
    *pair = (struct pair){0};
    if (argument->piece && argument->piece->writability >= criteria->least &&
        (pair->here = copies_read(here, argument, &status)) &&
        (pair->there = copies_read(there, argument, &status))) {
        pair->element = result_element(criteria->replay, index);
        pair->size = argument->size;
        pair->before = criteria->before ? copies_read(criteria->before, argument, &status) : NULL;
        keep_own_part(pair, &criteria->replay->memory, argument);
    }
    return status;
}

static uint64_t hash_in_any_order(const unsigned char *bytes, size_t size, size_t element)
{
    uint64_t sum = 0;
    for (size_t at = 0; at + element <= size; at += element) {
        unsigned hash;
        HASH_VALUE(bytes + at, element, hash);
        sum += hash;
    }
    return sum;
}

static bool is_reordered(const struct pair *pair)
{
    const size_t element = element_size(pair->element);
    return hash_in_any_order(pair->here, pair->size, element) ==
           hash_in_any_order(pair->there, pair->size, element);
}

static struct leeway leeway_for(const struct criteria *criteria, cl_uint index)
{
    struct leeway leeway = criteria->leeway;
    const struct constant *channel = channel_of(criteria->replay->memory.arguments[index].piece);
    leeway.noise = criteria->noise ? criteria->noise[index] : NULL;
    /* A device may round a normalised channel either way. */
    if (channel && strstr(channel->name, "NORM") && leeway.tolerance)
        leeway.integer_steps = 1;
    return leeway;
}

/* A launch's range is often rounded up from a width that the kernel is given. */
static size_t guess_width(const struct replay *replay, cl_uint index, size_t elements)
{
    const struct piece *piece = replay->memory.arguments[index].piece;
    const struct launch *launch = replay->launch;
    if (piece->is_image)
        return elements / piece->region[1] / piece->region[2];
    if (launch->dimensions < 2)
        return 0;
    const size_t most = launch->global[0], slack = launch->local ? launch->local[0] : 1;
    for (size_t i = 0; i < replay->memory.argument_count; i++) {
        const struct argument *argument = &replay->arguments[i];
        const size_t width = abs(replay->plan->entry->parameters.at[i].integer) == 32 &&
                                     argument->size == sizeof(uint32_t)
                                 ? *(const uint32_t *)argument->bytes
                                 : 0;
        if (width && most - width < slack && elements % width == 0)
            return width;
    }
    return elements % most ? 0 : most;
}

const char *difference_find(struct difference *difference, const struct criteria *criteria,
                            struct copies *here, struct copies *there)
{
    struct differences *found = &difference->found;
    struct pair *pair = &difference->pair;
    found->count = 0;
    for (cl_uint i = 0; !found->count && i < criteria->replay->memory.argument_count; i++) {
        const cl_int status = read_pair(pair, criteria, i, here, there);
        if (status)
            return classert_error_name(status);
        if (!pair->size)
            continue;
        const struct leeway leeway = leeway_for(criteria, i);
        if (!differences_find(found, pair, &leeway))
            return NO_MEMORY;
        if (found->count && criteria->takes_any_order && is_reordered(pair))
            found->count = 0;
        difference->argument = i;
    }
    if (found->count)
        found->map.width = guess_width(criteria->replay, difference->argument, found->map.elements);
    return NULL;
}

const char *difference_add_noise(struct criteria *criteria, struct copies *first,
                                 struct copies *second)
{
    const size_t count = criteria->replay->memory.argument_count;
    if (!criteria->noise && !(criteria->noise = calloc(count + 1, sizeof *criteria->noise)))
        return NO_MEMORY;
    for (cl_uint i = 0; i < count; i++) {
        struct pair pair;
        const cl_int status = read_pair(&pair, criteria, i, first, second);
        if (status)
            return classert_error_name(status);
        if (pair.size && !differences_add_noise(&criteria->noise[i], &pair))
            return NO_MEMORY;
    }
    return NULL;
}

void criteria_free(struct criteria *criteria)
{
    for (size_t i = 0; criteria->noise && i < criteria->replay->memory.argument_count; i++)
        free(criteria->noise[i]);
    free(criteria->noise);
    criteria->noise = NULL;
}
