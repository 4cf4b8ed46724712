#include "instrument/macros.h"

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

/* Patterns. These matter wherever they stand, not only in conditions. */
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

static void add(json_t *set, const char *name)
{
    json_object_set_new(set, name, json_true());
}

size_t word_length(const char *text)
{
    size_t length = 0;
    for (char c; (c = text[length]); length++)
        if (c != '_' && !(c >= '0' && c <= '9') && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z'))
            break;
    return length;
}

void macros_start(struct macros *macros, const json_t *known, const json_t *extensions)
{
    *macros =
        (struct macros){known, json_object(), json_object(), json_object(), json_object(), false};
    for (const char *const *name = usual; *name; name++)
        add(macros->tested, *name);
    for (const char *const *name = features; *name; name++)
        add(macros->tested, *name);
    for (size_t i = 0; i < json_array_size(extensions); i++)
        add(macros->tested, json_string_value(json_array_get(extensions, i)));
}

const char *source_skip(const char *at)
{
    if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
        return at + 2 + (at[1] == '\r' && at[2] == '\n');
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (*at != '"' && *at != '\'')
        return at + 1;
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static void note_name(struct macros *macros, json_t *set, const char *name, const char *after)
{
    macros->changeable |= matches(name, changing);
    if (matches(name, drivers_own))
        add(macros->kept, name);
    if (set && matches(name, questions)) {
        after += strspn(after, " \t(");
        size_t length = word_length(after);
        if (length && after[length] == ')')
            add(macros->tested, arena_format("%s(%.*s)", name, (int)length, after));
    }
    if (matches(name, preprocessors_own))
        return;
    if (matches(name, predefined))
        add(macros->tested, name);
    else if (set)
        add(set, name);
}

static json_t *mentions_of(struct macros *macros, const char *name)
{
    if (!json_object_get(macros->mentions, name))
        json_object_set_new(macros->mentions, name, json_object());
    return json_object_get(macros->mentions, name);
}

void macros_scan(struct macros *macros, const char *source)
{
    enum { CODE, AFTER_HASH, AFTER_DEFINE } state = CODE;
    json_t *set = NULL;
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
            set = macros->tested;
        state = state == AFTER_HASH && !strcmp(name, "define") ? AFTER_DEFINE : CODE;
    }
}

json_t *macros_missing(struct macros *macros)
{
    json_t *missing = json_array(), *unused;
    const char *name;
    /* Jansson iterates in order of insertion, so this reaches the names that it adds. */
    json_object_foreach (macros->tested, name, unused) {
        json_t *mentions = json_object_get(macros->mentions, name);
        if (mentions)
            json_object_update_missing(macros->tested, mentions);
        if (!json_object_get(macros->known, name) && !json_object_get(macros->given, name))
            json_array_append_new(missing, json_string(name));
    }
    return missing;
}

static void define(FILE *out, const char *name, const json_t *value)
{
    const char *argument = strchr(name, '(');
    const char *expansion = json_is_string(value) ? arena_unpack(value) : NULL;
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
    const char *name;
    json_t *unused;
    json_object_foreach (macros->kept, name, unused)
        if (!json_object_get(macros->given, name))
            fprintf(out, "#ifdef %s\n#undef %s\n#define %s %s\n#endif\n", name, name, name, name);
    json_object_foreach (macros->tested, name, unused)
        if (!json_object_get(macros->given, name))
            define(out, name, json_object_get(macros->known, name));
    return buffer_close(&prelude);
}

static bool defined(const struct macros *macros, const char *name)
{
    return json_is_string(json_object_get(macros->known, name));
}

json_t *macros_language(const struct macros *macros, const json_t *extensions, int address_bits)
{
    /* Clang insists that each of these pairs agrees. */
    static const char *const pairs[][2] = {
        {"cl_khr_fp64", "__opencl_c_fp64"},
        {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"},
    };
    struct buffer enabled;
    FILE *out = buffer_open(&enabled);
    fputs("-cl-ext=-all", out);
    for (size_t i = 0; i < json_array_size(extensions); i++)
        fprintf(out, ",+%s", json_string_value(json_array_get(extensions, i)));
    for (const char *const *name = features; *name; name++)
        if (defined(macros, *name))
            fprintf(out, ",+%s", *name);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        char sign = defined(macros, pairs[i][0]) || defined(macros, pairs[i][1]) ? '+' : '-';
        fprintf(out, ",%c%s,%c%s", sign, pairs[i][0], sign, pairs[i][1]);
    }
    fputs(",+__opencl_c_images", out);
    const char *text = json_string_value(json_object_get(macros->known, "__OPENCL_C_VERSION__"));
    long version = text ? strtol(text, NULL, 10) : 110;
    version = version < 110 ? 110 : version > 300 ? 300 : version;
    return json_pack("[sssssss]", "-x", "cl", "-target", address_bits == 32 ? "spir" : "spir64",
                     arena_format("-cl-std=CL%ld.%ld", version / 100, version / 10 % 10), "-Xclang",
                     buffer_close(&enabled));
}
