#include "runtime/intercept/handles.h"

#include "runtime/checks/checks.h"
#include "runtime/checks/hazards/events.h"
#include "runtime/checks/released.h"
#include "runtime/commands/path.h"
#include "runtime/objects/storage.h"
#include "runtime/recording/blanks.h"

#include <string.h>

/* The handles in one parameter. */
struct handles {
    enum object_type type;
    size_t count;
    void *const *at;
};

static struct handles handles_in(const struct parameter *parameter)
{
    const int role = parameter->role;
    if (!parameter->value || role == ROLE_CALLBACK || role == ROLE_NONE)
        return (struct handles){0};
    if (role == ROLE_IMAGE_SHAPE)
        return (struct handles){OBJECT_MEMORY, 1,
                                (void *const *)&((const cl_image_desc *)parameter->value)->buffer};
    if (role >= ROLE_LIST)
        return (struct handles){(enum object_type)(role - ROLE_LIST), parameter[-1].value,
                                (void *const *)parameter->value};
    return (struct handles){(enum object_type)role, 1, &parameter->handle};
}

static bool has_callback(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (call->parameters[i].role == ROLE_CALLBACK && call->parameters[i].value)
            return true;
    return false;
}

static cl_int see_handle(struct call *call, enum object_type type, void *handle)
{
    struct life_facts facts;
    bool releases = call->verb == CALL_RELEASES;
    enum life_state state =
        releases ? life_release(handle, type, &facts) : life_use(handle, type, &facts);
    /* Only sub-devices are made, and a pointer may be any allocator's. */
    if (state == LIFE_UNKNOWN && type != OBJECT_DEVICE && type != OBJECT_SVM)
        call->unknown_types |= type_bit(type);
    return state == LIFE_OVER ? released_refuse(call->name, releases, &facts) : CL_SUCCESS;
}

cl_int call_begin(struct call *call)
{
    if (!lives_are_kept())
        return CL_SUCCESS;
    for (const struct parameter *parameter = call->parameters;
         parameter < call->parameters + call->count; parameter++) {
        struct handles handles = handles_in(parameter);
        for (size_t i = 0; i < handles.count; i++) {
            cl_int refusal = handles.at[i] ? see_handle(call, handles.type, handles.at[i]) : 0;
            if (refusal)
                return refusal;
        }
        /* A callback is given the call's first parameter. That of a link is given the new program,
         * perhaps before we are. */
        if (parameter->role == ROLE_CALLBACK && parameter->value) {
            if (call->parameters->role == OBJECT_CONTEXT)
                lives_doubt(type_bit(OBJECT_PROGRAM));
            else
                life_lend(call->parameters->handle);
        }
    }
    return CL_SUCCESS;
}

void call_end(const struct call *call, cl_int status)
{
    const struct parameter *first = call->parameters;
    /* A release that failed has left the host its reference. */
    if (call->verb == (status ? CALL_RELEASES : CALL_RETAINS) && lives_are_kept())
        life_retain(first->handle, (enum object_type)first->role);
    if (!status && call->unknown_types)
        lives_doubt(call->unknown_types);
}

static void describe_memory(struct life_facts *facts, const struct storage *storage)
{
    facts->noun = storage && storage->is_image     ? "image"
                  : strstr(facts->made_by, "Pipe") ? "pipe"
                                                   : "buffer";
    if (storage && storage->root == storage)
        facts->bytes = storage->size;
    else if (storage && !storage->is_image)
        facts->noun = "sub-buffer";
}

/* An object keeps the call's first parameter alive, with these exceptions. */
static struct handles parents_of(const struct call *call, enum object_type type, void **room)
{
    const struct parameter *first = call->parameters;
    for (const struct parameter *parameter = first; parameter < first + call->count; parameter++) {
        struct handles handles = handles_in(parameter);
        if (type == OBJECT_CONTEXT && parameter->role == ROLE_LIST + OBJECT_DEVICE)
            return handles;
        if (parameter->role == ROLE_IMAGE_SHAPE && handles.count && *handles.at)
            return handles;
    }
    /* An event keeps its queue's context alive, and a kernel's clone the program. */
    if (first->role != OBJECT_QUEUE && first->role != OBJECT_KERNEL)
        return handles_in(first);
    *room = life_parent(first->handle);
    return (struct handles){.count = 1, .at = room};
}

/* The host's memory under a new CL_MEM_USE_HOST_PTR object, where its layout is known. */
static struct area borrowed_by(const struct call *call, const struct storage *storage)
{
    const struct parameter *parameters = call->parameters;
    const struct image_fields *image = &storage->image;
    if (!storage->is_image)
        return area_of_pointer(storage->host, storage->size);
    size_t row = 0, slice = 0;
    if (!strcmp(call->name, "clCreateImage2D")) {
        row = parameters[5].value;
    } else if (!strcmp(call->name, "clCreateImage3D")) {
        row = parameters[6].value;
        slice = parameters[7].value;
    } else {
        const cl_image_desc *shape = parameters[call->count - 3].handle;
        if (parameters[call->count - 3].role != ROLE_IMAGE_SHAPE || shape->buffer)
            return (struct area){0};
        row = shape->image_row_pitch;
        slice = shape->image_slice_pitch;
    }
    const size_t box[] = {(size_t)image->width, image->height ? (size_t)image->height : 1,
                          image->slice_pitch ? storage->size / (size_t)image->slice_pitch : 0};
    return area_of_pixels_at(storage->host, storage->object.key.handle, box, row, slice);
}

static void add_storage(const struct call *call, cl_mem handle)
{
    struct making making = {.is_shared = strstr(call->name, "From")};
    if (!strcmp(call->name, "clCreateSubBuffer")) {
        making.whole = call->parameters[0].handle;
        making.offset = ((const cl_buffer_region *)call->parameters[3].handle)->origin;
    }
    storage_add(handle, &making);
    blanks_fill(handle);
    struct storage *storage = storage_find(handle);
    if (storage && storage->host && storage->root == storage) {
        const struct area memory = borrowed_by(call, storage);
        checks_see_borrowing(storage, &memory);
    }
}

void call_made(const struct call *call, int role, void *handle)
{
    if (!handle)
        return;
    if (role == OBJECT_MEMORY)
        add_storage(call, handle);
    if (role == OBJECT_CONTEXT)
        svm_disown(handle);
    /* A link's callback may have released the program already. */
    if (!lives_are_kept() || has_callback(call))
        return;
    struct life_facts facts = life_facts_now((enum object_type)role, call->name);
    if (role == OBJECT_MEMORY)
        describe_memory(&facts, storage_find(handle));
    void *room;
    struct handles parents = parents_of(call, facts.type, &room);
    life_begin(handle, &facts, parents.count, parents.at);
    if (role == OBJECT_EVENT && !strcmp(call->name, "clCreateUserEvent"))
        hazards_user_event_made(handle);
}

cl_int hook_create_sub_devices(cl_device_id device, const cl_device_partition_property *how,
                               cl_uint room, cl_device_id *made, cl_uint *count)
{
    cl_uint own_count = 0;
    count = count || !made ? count : &own_count;
    cl_int status = next.clCreateSubDevices(device, how, room, made, count);
    for (cl_uint i = 0; !status && made && i < *count && i < room; i++)
        life_begin_now(made[i], OBJECT_DEVICE, "clCreateSubDevices", device, 0);
    return status;
}

void hook_svm_free_once(cl_context context, void *pointer)
{
    if (released_refuse_free("clSVMFree", pointer))
        return;
    command_free_at_once("clSVMFree", pointer);
    hook_svm_free(context, pointer);
}
