#include "instrument/frontend/macros.h"

#include "base/text.h"
#include "instrument/model/scan.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Asked of every device, so that most programs need no probe of their own. */
static const char *const usual[] = {"__OPENCL_VERSION__",    "__OPENCL_C_VERSION__",
                                    "__ENDIAN_LITTLE__",     "__IMAGE_SUPPORT__",
                                    "__FAST_RELAXED_MATH__", "NDEBUG",
                                    "cl_khr_fp16",           "cl_khr_fp64",
                                    "cl_amd_fp64",           NULL};
static const char *const features[] = {"__opencl_c_3d_image_writes",
                                       "__opencl_c_atomic_order_acq_rel",
                                       "__opencl_c_atomic_order_seq_cst",
                                       "__opencl_c_device_enqueue",
                                       "__opencl_c_fp64",
                                       "__opencl_c_generic_address_space",
                                       "__opencl_c_images",
                                       "__opencl_c_pipes",
                                       "__opencl_c_program_scope_global_variables",
                                       "__opencl_c_read_write_images",
                                       "__opencl_c_subgroups",
                                       NULL};

/* Names that match these patterns are probed wherever they stand, not only in conditions. */
static const char *const predefined[] = {
    "__[A-Z]*", "__clang*", "__opencl_c_*", "cl_khr_*", "CL_VERSION_*", "FP_FAST_FMA*", NULL};
static const char *const preprocessors_own[] = {"defined",       "_Pragma",
                                                "__has_*",       "__is_identifier",
                                                "__FILE__",      "__FILE_NAME__",
                                                "__BASE_FILE__", "__LINE__",
                                                "__COUNTER__",   "__INCLUDE_LEVEL__",
                                                "__VA_ARGS__",   "__VA_OPT__",
                                                "__FUNCTION__",  "__PRETTY_FUNCTION__",
                                                "__DATE__",      "__TIME__",
                                                "__TIMESTAMP__", "CLASSERT_*",
                                                "[0-9]*",        NULL};
static const char *const changing[] = {"__has_include*", "__DATE__", "__TIME*__", NULL};
/* The specification leaves these values to the implementation. */
static const char *const drivers_own[] = {"CLK_*", "NAN", "NULL", "FP_ILOGB*", NULL};
/* These ask about the device's compiler, so NAME(argument) is probed like a name. */
static const char *const questions[] = {"__has_builtin", "__has_attribute", "__has_extension",
                                        "__has_feature", NULL};

static bool matches(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if ((**patterns == *name || **patterns == '[') && !fnmatch(*patterns, name, 0))
            return true;
    return false;
}

void macros_start(struct macros *macros, const struct request *request)
{
    *macros = (struct macros){0};
    EACH_IN (macro, request->macros)
        names_add(&macros->known, macro->name)->value = macro->value;
    for (const char *const *name = usual; *name; name++)
        names_add(&macros->tested, *name);
    for (const char *const *name = features; *name; name++)
        names_add(&macros->tested, *name);
    EACH_IN (extension, request->extensions)
        names_add(&macros->tested, *extension);
}

const char *macros_value(const struct macros *macros, const char *name)
{
    const struct name *known = names_find(macros->known, name);
    return known ? known->value : NULL;
}

const char *macros_file(const struct macros *macros)
{
    const char *literal = macros_value(macros, "__FILE__");
    char *name = NULL;
    unsigned long line;
    if (literal)
        text_line_directive(arena_format("#line 1 %s", literal), &line, &name);
    return name ? arena_adopt(name) : UNKNOWN_FILE;
}

/* `set` takes the names in the present directive. It is NULL in plain code. */
static void note_name(struct macros *macros, struct name **set, const char *name, const char *after)
{
    macros->changeable |= matches(name, changing);
    if (matches(name, drivers_own))
        names_add(&macros->kept, name);
    if (set && matches(name, questions)) {
        after += strspn(after, " \t(");
        size_t length = word_length(after);
        if (length && after[length] == ')')
            names_add(&macros->tested, arena_format("%s(%.*s)", name, (int)length, after));
    }
    if (matches(name, preprocessors_own))
        return;
    if (matches(name, predefined))
        names_add(&macros->tested, name);
    else if (set)
        names_add(set, name);
}

static struct name **mentions_of(struct macros *macros, const char *name)
{
    struct name *macro = names_add(&macros->mentions, name);
    if (!macro->value)
        macro->value = arena_new(sizeof(struct name *));
    return (struct name **)macro->value;
}

void macros_scan(struct macros *macros, const char *source)
{
    enum { CODE, AFTER_HASH, AFTER_DEFINE } state = CODE;
    struct name **set = NULL;
    for (const char *at = source; *at;) {
        char name[256];
        size_t length = word_length(at);
        if (!length || length >= sizeof name) {
            if (*at == '\n')
                set = NULL;
            if (*at == '\n' || (*at == '#' && !set))
                state = *at == '#' ? AFTER_HASH : CODE;
            at = length ? at + length : source_skip(at);
            continue;
        }
        *(char *)mempcpy(name, at, length) = 0;
        at += length;
        if (state == CODE)
            note_name(macros, set, name, at);
        else if (state == AFTER_DEFINE)
            set = mentions_of(macros, name);
        else if (!strncmp(name, "if", 2) || !strncmp(name, "elif", 4))
            set = &macros->tested;
        state = state == AFTER_HASH && !strcmp(name, "define") ? AFTER_DEFINE : CODE;
    }
}

text_array macros_missing(struct macros *macros)
{
    text_array missing = {0};
    EACH_NAME (name, macros->tested) {
        EACH_NAME (mentioned, *mentions_of(macros, name->text))
            names_add(&macros->tested, mentioned->text);
        if (!names_find(macros->known, name->text) && !names_find(macros->given, name->text))
            *APPEND(missing) = name->text;
    }
    return missing;
}

static void define(FILE *out, const char *name, const char *expansion)
{
    const char *argument = strchr(name, '(');
    if (argument) {
        int length = (int)(argument++ - name);
        fprintf(out, "#undef %.*s\n#define %.*s(x) CLASSERT%.*s_##x\n", length, name, length, name,
                length, name);
        fprintf(out, "#define CLASSERT%.*s_%.*s %d\n", length, name, (int)word_length(argument),
                argument, expansion != NULL);
    } else if (!expansion) {
        fprintf(out, "#undef %s\n", name);
    } else if (!strcmp(expansion, name) || !strcmp(expansion, arena_format("_cl_%s", name))) {
        /* A function-like macro, or PoCL's renaming of a built-in: defined, but not expandable. */
        fprintf(out, "#ifndef %s\n#define %s %s\n#endif\n", name, name, name);
    } else {
        fprintf(out, "#undef %s\n#define %s %s\n", name, name, expansion);
    }
}

char *macros_prelude(const struct macros *macros)
{
    struct buffer prelude;
    FILE *out = buffer_open(&prelude);
    EACH_NAME (kept, macros->kept) {
        const char *name = kept->text;
        if (!names_find(macros->given, name))
            fprintf(out, "#ifdef %s\n#undef %s\n#define %s %s\n#endif\n", name, name, name, name);
    }
    EACH_NAME (name, macros->tested)
        if (!names_find(macros->given, name->text) && strcmp(name->text, "__FILE__") != 0)
            define(out, name->text, macros_value(macros, name->text));
    return buffer_close(&prelude);
}

text_array macros_language(const struct macros *macros, const struct request *request)
{
    /* Clang insists that each of these pairs agrees. */
    static const char *const pairs[][2] = {
        {"cl_khr_fp64", "__opencl_c_fp64"},
        {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
    };
    struct buffer enabled;
    FILE *out = buffer_open(&enabled);
    fputs("-cl-ext=-all", out);
    EACH_IN (extension, request->extensions)
        fprintf(out, ",+%s", *extension);
    for (const char *const *name = features; *name; name++)
        if (macros_value(macros, *name))
            fprintf(out, ",+%s", *name);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        char sign =
            macros_value(macros, pairs[i][0]) || macros_value(macros, pairs[i][1]) ? '+' : '-';
        fprintf(out, ",%c%s,%c%s", sign, pairs[i][0], sign, pairs[i][1]);
    }
    fputs(",+__opencl_c_images", out);
    const char *text = macros_value(macros, "__OPENCL_C_VERSION__");
    long version = text ? strtol(text, NULL, 10) : 110;
    version = version < 110 ? 110 : version > 300 ? 300 : version;
    const char *options[] = {"-x",
                             "cl",
                             "-target",
                             request->address_bits == 32 ? "spir" : "spir64",
                             arena_format("-cl-std=CL%ld.%ld", version / 100, version / 10 % 10),
                             "-Xclang",
                             buffer_close(&enabled)};
    text_array language = {0};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        *APPEND(language) = options[i];
    if (request->single_precision)
        *APPEND(language) = "-cl-single-precision-constant";
    return language;
}
