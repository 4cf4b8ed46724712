/* libdw is opened at the first report, and not linked. The launcher preloads us into every process,
 * and libdw would bring the system's zlib and liblzma with it, in place of a host's own. */
#include "stacks/debug_info.h"

#include "base/files.h"
#include "base/text.h"
#include "stacks/chain.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
#define LIBDW_FUNCTIONS(X)                                                                      \
    X(dwfl_begin) X(dwfl_report_elf) X(dwfl_report_end) X(dwfl_build_id_find_debuginfo)         \
    X(dwfl_module_addrname) X(dwfl_module_nextcu) X(dwarf_haspc) X(dwarf_child)                 \
    X(dwarf_siblingof) X(dwarf_tag) X(dwarf_attr_integrate) X(dwarf_formstring)                 \
    X(dwarf_formudata) X(dwarf_getsrc_die) X(dwarf_lineno) X(dwarf_linesrc)                     \
    X(dwarf_getsrcfiles) X(dwarf_filesrc) X(dwfl_end) X(dwfl_module_build_id)
/* clang-format on */

static struct {
#define MEMBER(name) __typeof__(name) *(name);
    LIBDW_FUNCTIONS(MEMBER)
} dw;

static const char *_Atomic trouble;

const char *debug_info_trouble(void)
{
    return trouble;
}

static bool open_libdw(void)
{
    static bool tried, whole;
    if (tried)
        return whole;
    tried = true;
    void *library = dlopen("libdw.so.1", RTLD_LAZY);
    whole = library;
#define FIND(name) whole = whole && (*(void **)&dw.name = dlsym(library, #name));
    LIBDW_FUNCTIONS(FIND)
    const char *error = whole ? NULL : dlerror();
    trouble = error ? chain_text(error) : NULL;
    return whole;
}

static bool is_same_build(Dwfl_Module *opened, const struct build_id *id)
{
    const unsigned char *bytes;
    return !id->size ||
           (dw.dwfl_module_build_id(opened, &bytes, &(GElf_Addr){0}) == (int)id->size &&
            !memcmp(bytes, id->bytes, id->size));
}

static Dwfl_Module *read_module(const struct module *module)
{
    /* libdw's usual search for separate debug files also asks servers, and may take minutes. */
    static Dwfl_Callbacks callbacks;
    callbacks.find_debuginfo = dw.dwfl_build_id_find_debuginfo;
    Dwfl *session = dw.dwfl_begin(&callbacks);
    int file = session ? file_lift(open(module->path, O_RDONLY | O_CLOEXEC)) : -1;
    Dwfl_Module *opened =
        file >= 0 ? dw.dwfl_report_elf(session, "", module->path, file, 0, true) : NULL;
    if (opened && !dw.dwfl_report_end(session, NULL, NULL) &&
        is_same_build(opened, &module->build_id))
        return opened;
    if (file >= 0 && !opened)
        close(file);
    dw.dwfl_end(session);
    return NULL;
}

static Dwfl_Module *open_module(const struct module *module)
{
    struct link *link = open_libdw() ? chain_add(NULL, LINK_DEBUG_INFO, module, 0) : NULL;
    if (link && !link->data)
        link->data = read_module(module);
    return link ? link->data : NULL;
}

/* A C++ name as it was written, to free; or NULL for any other name. */
static char *demangle(const char *name)
{
    static char *(*demangler)(const char *, char *, size_t *, int *);
    if (!name || strncmp(name, "_Z", 2) != 0)
        return NULL;
    if (!demangler)
        *(void **)&demangler = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    void *library = demangler ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        *(void **)&demangler = dlsym(library, "__cxa_demangle");
    return demangler ? demangler(name, NULL, NULL, &(int){0}) : NULL;
}

/* One place in one compilation unit. `frame` has the line that the next function is at. */
struct lookup {
    Dwarf_Die *unit;
    Dwarf_Addr address;
    const char *symbol;
    struct frame frame;
    frame_visitor *visit;
    void *data;
};

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    return dw.dwarf_formstring(dw.dwarf_attr_integrate(entry, name, &(Dwarf_Attribute){0}));
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Word number = 0;
    dw.dwarf_formudata(dw.dwarf_attr_integrate(entry, name, &(Dwarf_Attribute){0}), &number);
    return number;
}

static void visit_function(const struct lookup *lookup, const char *name)
{
    struct frame frame = lookup->frame;
    const char *folder = frame.file ? text_of(lookup->unit, DW_AT_comp_dir) : NULL;
    char *path = folder && *frame.file != '/' ? text_format("%s/%s", folder, frame.file) : NULL;
    char *written = demangle(name);
    frame.function = written ? written : name;
    frame.file = !frame.line ? NULL : path ? path : frame.file;
    lookup->visit(&frame, lookup->data);
    free(written);
    free(path);
}

static void leave_function(struct lookup *lookup, Dwarf_Die *function, bool is_inlined)
{
    const char *name = text_of(function, DW_AT_linkage_name), *symbol = lookup->symbol;
    /* Only its symbol has the whole name of a static C++ function. */
    if (!name && !is_inlined && symbol && !strncmp(symbol, "_Z", 2))
        name = symbol;
    visit_function(lookup, name ? name : text_of(function, DW_AT_name));
    Dwarf_Files *files;
    if (!is_inlined || dw.dwarf_getsrcfiles(lookup->unit, &files, NULL))
        files = NULL;
    lookup->frame.file = dw.dwarf_filesrc(files, number_of(function, DW_AT_call_file), NULL, NULL);
    lookup->frame.line = lookup->frame.file ? (unsigned)number_of(function, DW_AT_call_line) : 0;
}

/* Visits the functions below `parent` that hold the address. Returns true once it has visited the
 * outermost. dwarf_getscopes would miss those in a namespace, and lambdas. */
static bool visit_scopes(struct lookup *lookup, Dwarf_Die *parent)
{
    Dwarf_Die entry;
    for (int end = dw.dwarf_child(parent, &entry); !end; end = dw.dwarf_siblingof(&entry, &entry)) {
        int tag = dw.dwarf_tag(&entry);
        if (visit_scopes(lookup, &entry))
            return true;
        if ((tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) ||
            dw.dwarf_haspc(&entry, lookup->address) <= 0)
            continue;
        leave_function(lookup, &entry, tag == DW_TAG_inlined_subroutine);
        return tag == DW_TAG_subprogram;
    }
    return false;
}

void debug_info_describe(const struct module *module, uintptr_t offset, frame_visitor *visit,
                         void *data)
{
    Dwfl_Module *opened = open_module(module);
    struct lookup lookup = {.symbol = opened ? dw.dwfl_module_addrname(opened, offset) : NULL,
                            .frame = {.module = module->path, .offset = offset},
                            .visit = visit,
                            .data = data};
    /* Clang writes no index of addresses, so the units are asked one by one. */
    Dwarf_Addr bias = 0;
    while (opened && (lookup.unit = dw.dwfl_module_nextcu(opened, lookup.unit, &bias)) &&
           dw.dwarf_haspc(lookup.unit, offset - bias) <= 0)
        continue;
    lookup.address = offset - bias;
    Dwarf_Line *row = lookup.unit ? dw.dwarf_getsrc_die(lookup.unit, lookup.address) : NULL;
    int line = 0;
    if (row && !dw.dwarf_lineno(row, &line) &&
        (lookup.frame.file = dw.dwarf_linesrc(row, NULL, NULL)))
        lookup.frame.line = (unsigned)line;
    if (!lookup.unit || !visit_scopes(&lookup, lookup.unit))
        visit_function(&lookup, lookup.symbol);
}
