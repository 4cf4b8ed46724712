#include "runtime/recording/sample.h"

#include "classert.h"
#include "runtime/collect/ledger.h"
#include "runtime/commands/waits.h"
#include "runtime/recording/heading.h"

#include <stdlib.h>
#include <string.h>

static const size_t origin[3];

/* For each byte of an element, whether some number has it. */
static bool *coverage_of(struct element element, struct pool *pool)
{
    bool *covered = pool_new(pool, element_size(element));
    const leaf_array leaves = element_all_leaves(element, pool);
    for (size_t i = 0; covered && i < leaves.count; i++)
        memset(covered + leaves.at[i].offset, true, leaves.at[i].type.size);
    return covered;
}

static void describe_output(struct output *output, struct pool *pool)
{
    output->leaves = element_leaves(output->element, pool);
    size_t bytes = 0;
    bool is_uniform = output->leaves.count;
    EACH_IN (leaf, output->leaves) {
        bytes += leaf->type.size;
        output->has_reals |= leaf->type.kind == 'f';
        is_uniform &= number_type_equal(leaf->type, output->leaves.at->type);
    }
    output->has_padding = bytes != element_size(output->element);
    if (is_uniform && output->has_reals && output->leaves.at->type.size >= sizeof(float))
        output->real_size = output->leaves.at->type.size;
}

static void list_outputs(struct sample *sample)
{
    const struct replay *replay = &sample->replay;
    const size_t count = replay->memory.argument_count;
    struct recorded_launch *line = &sample->line;
    line->results.at = pool_new(&sample->pool, (count + 1) * sizeof *line->results.at);
    sample->outputs = pool_new(&sample->pool, (count + 1) * sizeof *sample->outputs);
    for (cl_uint i = 0; line->results.at && sample->outputs && i < count; i++) {
        const struct placement *argument = &replay->memory.arguments[i];
        if (!argument->piece || argument->piece->writability < MAY_BE_WRITTEN)
            continue;
        struct output *output = &sample->outputs[line->results.count];
        *output = (struct output){.argument = i, .element = result_element(replay, i)};
        describe_output(output, &sample->replay.pool);
        const char *type = element_is_number(output->element)
                               ? number_type_name(element_number_type(output->element))
                               : output->element.layout.name;
        line->results.at[line->results.count++] = (struct recorded_result){
            .name = heading_word(replay->plan->entry->parameters.at[i].name, &sample->pool),
            .type = heading_word(type ? type : "", &sample->pool),
            .size = argument->size};
    }
}

struct sample *sample_new(const struct launch *launch)
{
    struct sample *sample = calloc(1, sizeof *sample);
    if (!sample)
        return NULL;
    heading_write(&sample->line, launch, &sample->pool);
    sample->device = heading_device(launch->command.ledger->device);
    sample->line.why_not = launch->command.kernel->selected
                               ? replay_open(&sample->replay, launch)
                               : "--kernel or --skip-kernel leaves it out";
    for (size_t i = 0; !sample->line.why_not && i < sample->replay.memory.piece_count; i++)
        if (sample->replay.memory.pieces[i].is_svm)
            sample->line.why_not = "an argument is SVM";
    if (!sample->line.why_not)
        list_outputs(sample);
    if (sample->device && !sample->pool.failed && !sample->replay.pool.failed)
        return sample;
    sample_free(sample);
    return NULL;
}

void sample_close(struct sample *sample)
{
    copies_free(&sample->before);
    copies_free(&sample->after);
    replay_close(&sample->replay);
    sample->replay = (struct replay){0};
}

void sample_free(struct sample *sample)
{
    if (!sample)
        return;
    sample_close(sample);
    pool_free(&sample->pool);
    free(sample);
}

struct storage *sample_storage(const struct piece *piece)
{
    struct storage *storage = storage_find(piece->whole);
    return storage ? storage->root : NULL;
}

bool sample_has_hosts_bytes(const struct sample *sample)
{
    const struct launch_memory *memory = &sample->replay.memory;
    bool has = false;
    for (size_t i = 0; !sample->line.why_not && i < memory->piece_count; i++) {
        struct storage *storage = memory->pieces[i].writability >= MAY_BE_WRITTEN
                                      ? sample_storage(&memory->pieces[i])
                                      : NULL;
        has |= storage && storage->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) &&
               !atomic_exchange(&storage->recording.was_output, true);
    }
    return has;
}

/* For an object that the host may not read. */
static cl_int read_by_copy(struct replay *replay, struct copies *copies, struct piece *piece)
{
    struct launch_memory *memory = &replay->memory;
    const struct ledger *ledger = replay->launch->command.ledger;
    cl_int status = CL_SUCCESS;
    memory->context = ledger->context;
    if (!memory->queue)
        memory->queue = next.clCreateCommandQueue(memory->context, ledger->device, 0, &status);
    if (!status)
        copies_read(copies, &(struct placement){piece, piece->start, 0, 0}, &status);
    return status;
}

/* A copy on the device would cost an allocation at each launch. */
static cl_int read_piece(struct replay *replay, struct copies *copies, struct piece *piece)
{
    cl_command_queue queue = replay->launch->command.queue;
    const size_t size = piece->end - piece->start;
    unsigned char *bytes = malloc(size);
    const cl_int status = !bytes ? CL_OUT_OF_HOST_MEMORY
                          : piece->is_image
                              ? next.clEnqueueReadImage(queue, piece->whole, CL_TRUE, origin,
                                                        piece->region, 0, 0, bytes, 0, NULL, NULL)
                              : next.clEnqueueReadBuffer(queue, piece->whole, CL_TRUE, piece->start,
                                                         size, bytes, 0, NULL, NULL);
    if (status)
        free(bytes);
    else
        copies->at[piece - replay->memory.pieces].bytes = bytes;
    return status == CL_INVALID_OPERATION ? read_by_copy(replay, copies, piece) : status;
}

static void read_outputs(struct sample *sample, struct copies *copies, cl_uint waits)
{
    if (sample->line.why_not || !sample->line.results.count)
        return;
    if (!replay_can_wait()) {
        sample->line.why_not = CANNOT_WAIT;
        return;
    }
    struct launch_memory *memory = &sample->replay.memory;
    const struct command *command = &sample->replay.launch->command;
    *copies = (struct copies){memory, calloc(memory->piece_count + 1, sizeof *copies->at)};
    cl_int status = copies->at ? finish_unasked(command->queue) : CL_OUT_OF_HOST_MEMORY;
    if (!status && waits)
        status = next.clWaitForEvents(waits, command->wait_list);
    for (size_t i = 0; !status && i < memory->piece_count; i++)
        if (memory->pieces[i].writability >= MAY_BE_WRITTEN)
            status = read_piece(&sample->replay, copies, &memory->pieces[i]);
    if (status)
        sample->line.why_not = classert_error_name(status);
}

void sample_read_before(struct sample *sample)
{
    if (!sample->line.why_not)
        read_outputs(sample, &sample->before, sample->replay.launch->command.waits);
}

unsigned char *sample_bytes(const struct sample *sample, const struct copies *copies,
                            const struct output *output)
{
    const struct launch_memory *memory = &sample->replay.memory;
    const struct placement *argument = &memory->arguments[output->argument];
    return copies->at[argument->piece - memory->pieces].bytes +
           (argument->start - argument->piece->start);
}

/* A store may leave anything in padding. */
static void clear_padding(struct sample *sample, const struct output *output, size_t size)
{
    unsigned char *bytes = sample_bytes(sample, &sample->after, output);
    const bool *covered = coverage_of(output->element, &sample->replay.pool);
    const size_t step = element_size(output->element);
    for (size_t start = 0; covered && start < size; start += step)
        for (size_t i = 0; i < step && start + i < size; i++)
            bytes[start + i] *= covered[i];
    if (sample->replay.pool.failed)
        sample->line.why_not = NO_MEMORY;
}

uint64_t sample_hash_before(const struct sample *sample, size_t result)
{
    return digest_of(sample_bytes(sample, &sample->before, &sample->outputs[result]),
                     sample->line.results.at[result].size, 0)
        .hash;
}

void sample_read_after(struct sample *sample)
{
    read_outputs(sample, &sample->after, 0);
    struct recorded_launch *line = &sample->line;
    for (size_t i = 0; !line->why_not && i < line->results.count; i++)
        if (sample->outputs[i].has_padding)
            clear_padding(sample, &sample->outputs[i], line->results.at[i].size);
    for (size_t i = 0; !line->why_not && i < line->results.count; i++)
        line->results.at[i].digest =
            digest_of(sample_bytes(sample, &sample->after, &sample->outputs[i]),
                      line->results.at[i].size, sample->outputs[i].real_size);
}

unsigned char *sample_changes(const struct sample *sample, size_t result, size_t *size)
{
    const struct output *output = &sample->outputs[result];
    const size_t bytes = sample->line.results.at[result].size, step = element_size(output->element);
    const unsigned char *after = sample_bytes(sample, &sample->after, output),
                        *before = sample->before.at ? sample_bytes(sample, &sample->before, output)
                                                    : NULL;
    *size = (bytes + step - 1) / step * output->leaves.count / 8 + 1;
    unsigned char *bits = calloc(*size, 1);
    size_t number = 0;
    for (size_t start = 0; bits && start < bytes; start += step)
        EACH_IN (leaf, output->leaves) {
            unsigned changed = !before;
            for (size_t at = start + leaf->offset, end = at + leaf->type.size;
                 before && at < end && at < bytes; at++)
                changed |= before[at] != after[at];
            bits[number / 8] |= changed << number % 8;
            number++;
        }
    return bits;
}

const char *sample_rewind(struct sample *sample)
{
    struct replay *replay = &sample->replay;
    struct launch_memory *memory = &replay->memory;
    if (replay->input.at)
        return NULL;
    const char *why_not =
        sample->before.at ? replay_why_not_again(replay) : "its input has not been kept";
    if (why_not || (why_not = replay_save(replay, WRITTEN_ONLY_BY_A_CAST))) {
        copies_free(&replay->input);
        return why_not;
    }
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; !status && i < memory->piece_count; i++) {
        const struct piece *piece = &memory->pieces[i];
        const void *bytes = sample->before.at[i].bytes;
        cl_mem copy = replay->input.at[i].object;
        if (bytes && piece->is_image)
            status = next.clEnqueueWriteImage(memory->queue, copy, CL_TRUE, origin, piece->region,
                                              0, 0, bytes, 0, NULL, NULL);
        else if (bytes)
            status = next.clEnqueueWriteBuffer(memory->queue, copy, CL_TRUE, 0,
                                               piece->end - piece->start, bytes, 0, NULL, NULL);
    }
    if (!status && !(status = next.clFinish(memory->queue)))
        return NULL;
    copies_free(&replay->input);
    return classert_error_name(status);
}
