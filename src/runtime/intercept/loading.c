#include "runtime/intercept/loading.h"

#include "base/text.h"
#include "runtime/driver.h"
#include "stacks/modules.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const char variable[] = "OPENCL_LAYERS";

static char *layers; /* the variable's value, or NULL */
static bool added_self;

/* The layer that is named first is nearest to the driver. Only there are our own calls, and a
 * twin's hidden arguments, out of sight of the user's layers. */
static bool join_layers(const char *self)
{
    char *longer = text_format("%s%s%s", self, layers ? ":" : "", layers ? layers : "");
    bool joined = longer && !setenv(variable, longer, 1);
    free(longer);
    return joined;
}

/* Without the launcher, we are a layer only where that is needed: if the user has layers, or if a
 * loader that is preloaded or linked before us gets the host's calls in place of our symbols. */
static void get_behind_loader(void)
{
    Dl_info first, self, winner;
    /* We do not export this function, so it leads to the first loader. */
    void *function = dlsym(RTLD_DEFAULT, "clUnloadCompiler");
    if (!function || !dladdr(function, &first) || !dladdr(&layers, &self) ||
        (layers && strstr(layers, "libclassert")) ||
        !dladdr(dlsym(dlopen(NULL, RTLD_LAZY), "clBuildProgram"), &winner))
        return;
    bool bypassed = winner.dli_fbase == first.dli_fbase;
    added_self = (bypassed || (layers && *layers)) && loader_has_layers(first.dli_fname) &&
                 join_layers(self.dli_fname);
    if (bypassed && !added_self)
        fputs("classert: nothing is checked, because the OpenCL loader comes before libclassert; "
              "link with -lclassert first\n",
              stderr);
}

__attribute__((constructor)) static void on_loading(void)
{
    const char *now = getenv(variable);
    layers = now ? strdup(now) : NULL;
    get_behind_loader();
}

const void *loading_pin(const void *address)
{
    Dl_info library;
    if (!dladdr(address, &library))
        return NULL;
    if (dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        modules_note_pinned(address);
    return library.dli_fbase;
}

/* ocl-icd cuts the variable at its first colon, in place, and children would inherit that. */
void loading_restore_layers(void)
{
    const char *now = getenv(variable);
    if (added_self && !layers)
        unsetenv(variable);
    else if (layers && now && strcmp(now, layers) != 0 &&
             (added_self || !strncmp(now, layers, strlen(now))))
        setenv(variable, layers, 1);
}
