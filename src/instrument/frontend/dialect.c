#include "instrument/frontend/dialect.h"

#include "generated/device.h"
#include "instrument/frontend/assembly.h"
#include "instrument/model/types.h"

#include <string.h>

enum widening { GNU = 1, FEATURES = 2, BUILTINS = 4, PTX = 8, INTEL = 16 };

static const struct {
    enum widening widening; /* 0 for every dialect */
    const char *options[6];
} choices[] = {
    {0, {"-isystem", CLANG_RESOURCE_DIR "/include", "-include", "/classert/markers.h"}},
    /* Drivers built on older Clangs accept what newer ones make errors of by default. */
    {0, {"-Wno-everything", "-fbracket-depth=1000"}},
    /* NVIDIA has asm and typeof, which the others leave free as names. */
    {GNU, {"-fgnu-keywords", "-D__int128=long long"}},
    /* A program-scope sampler need not be const there. No sampler can be changed anyway. */
    {GNU, {"-Dsampler_t=const sampler_t"}},
    /* NVIDIA also takes generic pointers, program-scope variables and half, although its macros do
       not say so. */
    {FEATURES, {"-cl-std=CL2.0", "-Xclang", "-cl-ext=+cl_khr_fp16"}},
    /* Vendors' built-ins are only in the full header, which is much slower to parse. */
    {BUILTINS, {"-cl-no-stdinc", "-Xclang", "-finclude-default-header", "-ferror-limit=0"}},
    {INTEL, {"-include", "/classert/intel.h"}},
    /* Clang knows the __nvvm_* built-ins only on NVIDIA's target, and by generation. */
    {PTX, {"-march=sm_86", "-Xclang", "-target-feature", "-Xclang", "+ptx75"}},
};

static const unsigned dialects[] = {0,
                                    GNU,
                                    GNU | FEATURES,
                                    GNU | PTX,
                                    GNU | FEATURES | PTX,
                                    BUILTINS,
                                    BUILTINS | INTEL,
                                    GNU | FEATURES | BUILTINS};

/* The markers that assert.cl leaves. Clang allows variadic functions whose names start with __. */
static const char markers[] = "void __classert_assert(__constant char *, ...);"
                              "void __classert_assert_value(__constant char *, ...);"
                              "void __classert_assert_message(__constant char *, ...);"
                              "void __classert_print(__constant char *, ...);";

unsigned offset_of(CXSourceLocation location)
{
    unsigned offset;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

/* Turns the targets spir and spir64 into NVIDIA's of the same width. */
static const char *for_nvidia(const char *option)
{
    return strncmp(option, "spir", 4) ? option : arena_format("nvptx%s-nvidia-nvcl", option + 4);
}

static CXTranslationUnit run_libclang(const struct unit *unit, text_array language,
                                      const char *text, unsigned dialect)
{
    struct list options = {0};
    EACH_IN (option, language)
        list_add(&options, dialect & PTX ? for_nvidia(*option) : *option);
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        for (const char *const *option = choices[i].options;
             *option && !(choices[i].widening & ~dialect); option++)
            list_add(&options, *option);
    struct CXUnsavedFile files[] = {
        {"/classert/unit.cl", text, unit->size},
        {"/classert/markers.h", markers, sizeof markers - 1},
        {"/classert/intel.h", device_intel_builtins, strlen(device_intel_builtins)}};
    CXTranslationUnit parsed;
    if (clang_parseTranslationUnit2(clang_createIndex(0, 0), files[0].Filename,
                                    (const char **)options.items, (int)options.count, files,
                                    sizeof files / sizeof *files, 0, &parsed))
        give_up("libclang failed on the source");
    return parsed;
}

struct error {
    unsigned at;
    const char *text; /* NULL if there is none */
};

/* The full header also declares built-ins for features that the device lacks, which are errors. */
static struct error first_error(CXTranslationUnit parsed)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(parsed); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parsed, i);
        CXSourceLocation place = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) >=
            (clang_Location_isInSystemHeader(place) ? CXDiagnostic_Fatal : CXDiagnostic_Error))
            return (struct error){offset_of(place),
                                  clang_text(clang_getDiagnosticSpelling(diagnostic))};
    }
    return (struct error){0};
}

static bool announces_generic_space(text_array language)
{
    bool version_3 = false, has_feature = false;
    EACH_IN (option, language) {
        if (strstr(*option, "-cl-std=CL2"))
            return true;
        version_3 |= strstr(*option, "-cl-std=CL3") != NULL;
        has_feature |= strstr(*option, "+__opencl_c_generic_address_space") != NULL;
    }
    return version_3 && has_feature;
}

/* The dialect that gets furthest is the likeliest to be the driver's, so its error is the cause. */
static CXTranslationUnit try_dialects(const struct unit *unit, text_array language, bool *generic,
                                      struct error *cause)
{
    const char *text = assembly_made_neutral(unit->text);
    struct error furthest = {0};
    for (size_t i = 0; i < sizeof dialects / sizeof *dialects; i++) {
        CXTranslationUnit parsed = run_libclang(unit, language, text, dialects[i]);
        struct error error = first_error(parsed);
        *generic = dialects[i] & FEATURES || announces_generic_space(language);
        if (!error.text)
            return parsed;
        if (!furthest.text || error.at > furthest.at)
            furthest = error;
        clang_disposeTranslationUnit(parsed);
    }
    *cause = furthest;
    return NULL;
}

CXTranslationUnit dialect_parse(const struct unit *unit, text_array language, bool *generic)
{
    struct error error = {0};
    CXTranslationUnit parsed = try_dialects(unit, language, generic, &error);
    if (!parsed)
        give_up("Clang rejects the source: %s: %s", unit_where(unit, error.at), error.text);
    return parsed;
}

const char *dialect_error(const struct unit *unit, text_array language)
{
    struct error error = {0};
    clang_disposeTranslationUnit(try_dialects(unit, language, &(bool){false}, &error));
    return error.text;
}
