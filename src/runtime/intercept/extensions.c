#include "runtime/intercept/extensions.h"

#include "runtime/intercept/command_buffers.h"
#include "runtime/intercept/extension_commands.h"
#include "runtime/intercept/unified_memory.h"
#include "runtime/intercept/unseen.h"
#include "runtime/launch/arguments.h"
#include "stacks/chain.h"

#include <fnmatch.h>

static cl_int set_pointer(const struct extension *extension, cl_kernel kernel, cl_uint index,
                          const void *pointer)
{
    return argument_set_pointer(extension->name, (pointer_setter *)extension->real, kernel, index,
                                pointer);
}

static uintptr_t call_unseen(const struct extension *extension, WORD_PARAMETERS)
{
    unseen_call(extension->name);
    return ((uintptr_t(*)(WORD_PARAMETERS))extension->real)(WORD_ARGUMENTS);
}

static const struct wrapping setters[] = {
    {"clSetKernelArg@(MemPointerINTEL|SVMPointerARM|DevicePointerEXT)",
     (any_function *)set_pointer},
    {0},
};

/* NULL for a function that needs none. */
static any_function *wrapper_of(const char *name)
{
    static const struct wrapping *const tables[] = {
        setters, extension_commands, command_buffer_functions, unified_memory_functions};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        for (const struct wrapping *row = tables[i]; row->names; row++)
            if (!fnmatch(row->names, name, FNM_EXTMATCH))
                return row->wrapper;
    return unseen_is_harmless(name) ? NULL : (any_function *)call_unseen;
}

void *extension_wrap(const char *name, void *real)
{
    any_function *ours = NULL, *wrapper = wrapper_of(name);
    const char *lasting_name = wrapper ? chain_text(name) : NULL;
    if (lasting_name)
        ours = relay_for(&(struct extension){lasting_name, *(any_function **)&real, wrapper});
    /* With no relay, its calls will not be seen. */
    if (wrapper && !ours)
        unseen_call(lasting_name ? lasting_name : "an extension's function");
    return ours ? *(void **)&ours : real;
}
