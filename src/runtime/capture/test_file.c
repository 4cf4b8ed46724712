#include "runtime/capture/test_file.h"

#include "base/text.h"
#include "classert.h"
#include "data/format.h"
#include "data/images.h"
#include "runtime/capture/units.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct writing {
    struct folder *folder;
    struct snapshot *snapshot;
    FILE *out;
    bool is_for_fault;
};

static const char *name_of(const struct writing *writing, size_t index)
{
    return writing->snapshot->replay.plan->entry->parameters.at[index].name;
}

static const char *word_for(const struct writing *writing, const struct constant *table,
                            cl_uint value)
{
    const struct constant *constant = constant_valued(table, value);
    if (!constant)
        folder_fail(writing->folder, "a test cannot describe one of its images or samplers");
    return constant ? constant->name : "";
}

static struct element element_of(const struct writing *writing, size_t index)
{
    const struct snapshot *snapshot = writing->snapshot;
    const struct piece *piece = snapshot->replay.memory.arguments[index].piece;
    const struct constant *channel =
        piece && piece->is_image
            ? constant_valued(channel_types, piece->format.image_channel_data_type)
            : NULL;
    return channel ? element_of_number(channel->channel)
                   : element_of_parameter(snapshot->replay.twin->table,
                                          &snapshot->replay.plan->entry->parameters.at[index]);
}

/* Saves a part of an argument's piece, and writes the file's name. */
static void put_data(const struct writing *writing, size_t index, struct placement part,
                     bool before)
{
    cl_int status = CL_SUCCESS;
    struct folder *folder = writing->folder;
    const char *file =
        folder_format(folder, "%s%s.npy", name_of(writing, index), before ? "" : "-after");
    const unsigned char *bytes =
        folder->error ? NULL : snapshot_read(writing->snapshot, &part, before, &status);
    if (bytes)
        folder_put_data(folder, file, element_of(writing, index),
                        (struct bytes){(unsigned char *)bytes, part.size});
    else
        folder_fail(folder, classert_error_name(status));
    fprintf(writing->out, "@%s", file);
}

static void put_access(const struct writing *writing, size_t index)
{
    const struct argument *argument = &writing->snapshot->replay.arguments[index];
    const struct storage *svm = argument->setter ? storage_at(argument->handle) : NULL;
    cl_mem_flags flags = svm ? svm->flags : 0;
    if (!argument->setter)
        next.clGetMemObjectInfo(*(cl_mem *)argument->bytes, CL_MEM_FLAGS, sizeof flags, &flags,
                                NULL);
    fputs(flags & CL_MEM_READ_ONLY ? ":ro" : flags & CL_MEM_WRITE_ONLY ? ":wo" : "", writing->out);
}

/* Where results are expected, the unwritten bytes keep the values that they happened to have. */
static void put_written(const struct writing *writing, size_t index, struct placement part)
{
    const struct snapshot *snapshot = writing->snapshot;
    unsigned char *all = snapshot->written[part.piece - snapshot->replay.memory.pieces];
    struct bytes mask = {all ? all + (part.start - part.piece->start) : NULL, part.size};
    if (!writing->is_for_fault || !all || !memchr(mask.at, 0, mask.size))
        return;
    const char *file = folder_format(writing->folder, "%s-written.npy", name_of(writing, index));
    folder_put_data(writing->folder, file, element_of_number((struct number_type){'u', 1}), mask);
    fprintf(writing->out, ":written(@%s)", file);
}

static bool is_same_place(const struct placement *a, const struct placement *b)
{
    return a->piece == b->piece && a->start == b->start && a->size == b->size;
}

/* The first argument that has just the same bytes, which may be this one. */
static size_t first_alike(const struct launch_memory *memory, size_t index)
{
    size_t first = 0;
    while (!is_same_place(&memory->arguments[first], &memory->arguments[index]))
        first++;
    return first;
}

/* Whether it shares some of its bytes, and not all, with another argument. */
static bool overlaps(const struct launch_memory *memory, const struct placement *own)
{
    for (size_t i = 0; i < memory->argument_count; i++) {
        const struct placement *other = &memory->arguments[i];
        if (other->piece == own->piece && !is_same_place(other, own) &&
            other->start < own->start + own->size && own->start < other->start + other->size)
            return true;
    }
    return false;
}

/* A sub-buffer that overlaps no other argument becomes a plain buffer, which any device can make.
 */
static void put_buffer(const struct writing *writing, size_t index)
{
    const struct launch_memory *memory = &writing->snapshot->replay.memory;
    const struct placement *own = &memory->arguments[index];
    struct placement saved = *own;
    size_t first = index;
    if (overlaps(memory, own)) {
        saved = (struct placement){own->piece, own->piece->start,
                                   own->piece->end - own->piece->start, 0};
        for (first = 0; memory->arguments[first].piece != own->piece ||
                        !overlaps(memory, &memory->arguments[first]);)
            first++;
    }
    if (first == index)
        put_data(writing, index, saved, true);
    else
        fputs(name_of(writing, first), writing->out);
    if (first != index || !is_same_place(&saved, own))
        fprintf(writing->out, "[%zu:%zu bytes]", own->start - saved.start,
                own->start - saved.start + own->size);
    if (first == index)
        put_written(writing, index, saved);
    put_access(writing, index);
}

/* An allocation that is passed only by its start becomes a buffer, which any device can make. */
static void put_svm(const struct writing *writing, size_t index)
{
    const struct placement *own = &writing->snapshot->replay.memory.arguments[index];
    if (own->piece && own->piece->has_inner_pointer)
        fprintf(writing->out, own->skipped ? ":svm+%zu bytes" : ":svm", own->skipped);
}

static void put_sizes(FILE *out, const char *before, const size_t *sizes, unsigned count)
{
    for (unsigned i = 0; sizes && i < count; i++)
        fprintf(out, "%s%zu", i ? "x" : before, sizes[i]);
}

static void put_image(const struct writing *writing, size_t index)
{
    const struct placement *own = &writing->snapshot->replay.memory.arguments[index];
    const struct piece *image = own->piece;
    const struct constant *type = constant_valued(image_types, image->shape.image_type);
    put_sizes(writing->out, "image(", image->region, type ? type->count : 3);
    fprintf(writing->out, ", %s, %s, ",
            word_for(writing, channel_orders, image->format.image_channel_order),
            word_for(writing, channel_types, image->format.image_channel_data_type));
    put_data(writing, index, *own, true);
    fputc(')', writing->out);
    put_access(writing, index);
}

static void put_sampler(const struct writing *writing, cl_sampler sampler)
{
    const struct sampler_settings settings = sampler_settings(sampler);
    fprintf(writing->out, "sampler(%s, %s%s)",
            word_for(writing, addressing_modes, settings.addressing),
            word_for(writing, filter_modes, settings.filter),
            settings.normalized ? ", normalized" : "");
}

/* A struct goes into a file, where its unions and its padding keep all of their bytes. */
static void put_value(const struct writing *writing, size_t index, struct bytes value)
{
    struct element element = element_of(writing, index);
    const char *file = folder_format(writing->folder, "%s.npy", name_of(writing, index));
    if (!value.at || value.size != element_size(element)) {
        folder_fail(writing->folder, "an argument's size is not that of its type");
    } else if (element_has_members(element)) {
        folder_put_data(writing->folder, file, element, value);
        fprintf(writing->out, "@%s", file);
    } else {
        element_put(writing->out, element, value.at);
    }
}

static void put_argument(const struct writing *writing, size_t index)
{
    const struct snapshot *snapshot = writing->snapshot;
    const struct argument *argument = &snapshot->replay.arguments[index];
    struct bytes value = {argument->bytes, argument->size};
    enum takes takes = snapshot->replay.plan->entry->parameters.at[index].takes;
    size_t unit = element_size(element_of(writing, index)),
           first = first_alike(&snapshot->replay.memory, index);
    fprintf(writing->out, " %s=", name_of(writing, index));
    if (takes == TAKES_VALUE)
        put_value(writing, index, value);
    else if (takes == TAKES_LOCAL && value.size % unit)
        fprintf(writing->out, "local[%zu bytes]", value.size);
    else if (takes == TAKES_LOCAL)
        fprintf(writing->out, "local[%zu]", value.size / unit);
    else if (takes == TAKES_SAMPLER && value.at)
        put_sampler(writing, *(cl_sampler *)value.at);
    else if (!snapshot->replay.memory.arguments[index].piece)
        fputs("null", writing->out);
    else if (first < index)
        fputs(name_of(writing, first), writing->out);
    else
        (takes == TAKES_IMAGE ? put_image : put_buffer)(writing, index);
    put_svm(writing, index);
}

static void put_results(const struct writing *writing)
{
    const struct launch_memory *memory = &writing->snapshot->replay.memory;
    for (size_t i = 0; i < memory->argument_count; i++) {
        const struct placement *own = &memory->arguments[i];
        if (!own->piece || own->piece->writability != MAY_BE_WRITTEN || first_alike(memory, i) < i)
            continue;
        fprintf(writing->out, "//@ expect: %s=", name_of(writing, i));
        put_data(writing, i, *own, false);
        fputc('\n', writing->out);
    }
}

static void put_other_results(const struct writing *writing, const struct second_opinion *opinion)
{
    size_t index = 0;
    while (strcmp(name_of(writing, index), opinion->parameter) != 0)
        index++;
    const char *file = folder_format(writing->folder, "%s-there.npy", opinion->parameter);
    folder_put_data(writing->folder, file, element_of(writing, index), opinion->results);
    fprintf(writing->out, "//@ expect: %s=@%s", opinion->parameter, file);
    if (opinion->within)
        fprintf(writing->out, " within %s",
                number_text((struct number_type){'f', 4}, &(float){(float)opinion->within}).text);
    fputs(writing->snapshot->replay.plan->entry->reach.order_matters ? " in any order\n" : "\n",
          writing->out);
}

static void put_heading(FILE *out, const struct snapshot *snapshot, const struct launch *launch,
                        const struct occasion *occasion)
{
    char *device = device_text(launch->command.ledger->device, CL_DEVICE_NAME);
    fprintf(out, "// Launch %" PRIu64 " of %s, captured by " PACKAGE_STRING " on ", launch->number,
            snapshot->replay.plan->entry->name);
    text_put(out, device ? device : "");
    free(device);
    if (occasion->report) {
        fputs(":\n// ", out);
        text_put(out, occasion->report);
    }
    if (occasion->option) {
        fputs("\n// That assertion is not in the source. Add ", out);
        text_put(out, occasion->option);
    }
    if (snapshot->replay.twin->table->stateful)
        fputs("\n// What earlier launches left in the program's own variables is not saved.", out);
    fputs("\n// `classert test FOLDER` runs it again. With --live, it builds the files as they are "
          "now.\n",
          out);
    fprintf(out, "//@ version: %d\n", TEST_FORMAT_VERSION);
}

/* More checks than the run had would bring other faults. */
static void put_settings(FILE *out)
{
    const char *separator = "";
    fputs("//@ checks: ", out);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (options.checks & kind_bit(kind) && kinds[kind].status != BY_OWN_OPTION) {
            fprintf(out, "%s%s", separator, kinds[kind].name);
            separator = ",";
        }
    fputs(*separator ? "\n" : "none\n", out);
    if (options.timeout)
        fprintf(out, "//@ timeout: %s\n",
                number_text((struct number_type){'f', 8}, &options.timeout).text);
}

void test_file_write(struct folder *folder, struct snapshot *snapshot, const struct launch *launch,
                     const struct occasion *occasion)
{
    const struct writing writing = {folder, snapshot, folder_start(folder, CAPTURE_TEST),
                                    occasion->report};
    FILE *out = writing.out;
    if (!out)
        return;
    put_heading(out, snapshot, launch, occasion);
    if (!second_opinion_put_settings(&occasion->opinion, out))
        put_settings(out);
    units_save(folder, out, launch->command.kernel->program, snapshot->replay.twin->device,
               &occasion->failure);
    fprintf(out, "\n//@ test %s: %s", occasion->title, snapshot->replay.plan->entry->name);
    put_sizes(out, " ", launch->global, launch->dimensions);
    put_sizes(out, "/", launch->local, launch->dimensions);
    put_sizes(out, "+", launch->offset, launch->dimensions);
    for (size_t i = 0; i < snapshot->replay.memory.argument_count; i++)
        put_argument(&writing, i);
    fputc('\n', out);
    if (!occasion->report)
        put_results(&writing);
    if (occasion->opinion.parameter)
        put_other_results(&writing, &occasion->opinion);
    folder_end(folder, out);
}
