#include "instrument/frontend/linked.h"

#include "instrument/model/arena.h"
#include "instrument/model/names.h"
#include "instrument/model/types.h"

struct offer {
    CXCursor definition;
    bool only_inline; /* any number of units may have such a definition, beside the real one */
};

/* By the linker's name. `spellings` saves working that out for each call of a built-in. */
static struct name *offers, *spellings;

static void add_line(struct preprocessed *whole, size_t name, unsigned line)
{
    *APPEND(whole->lines) = (unsigned)name;
    *APPEND(whole->lines) = line;
}

static void add_unit(struct preprocessed *whole, FILE *text, const struct linked_unit *linked)
{
    const struct preprocessed *unit = linked->unit;
    size_t number = whole->languages.count, first_name = whole->names.count;
    whole->printed_size_bits = unit->printed_size_bits;
    text_array *language = APPEND(whole->languages);
    EACH_IN (option, unit->language)
        *APPEND(*language) = *option;
    *APPEND(*language) = arena_format("-D" UNIT_MACRO "=%zu", number);

    EACH_IN (name, unit->names)
        *APPEND(whole->names) = **name ? *name : linked->name;
    EACH_IN (file, unit->files)
        *APPEND(whole->files) =
            (struct source_file){.name = *file->name ? file->name : linked->name, file->text};

    fprintf(text, "#if " UNIT_MACRO " == %zu\n%s#endif\n", number, unit->text);
    add_line(whole, 0, 0);
    for (size_t i = 0; i + 1 < unit->lines.count; i += 2)
        add_line(whole, first_name + unit->lines.at[i], unit->lines.at[i + 1]);
    add_line(whole, 0, 0);
}

const struct preprocessed *linked_join(const struct request *request)
{
    struct preprocessed *whole = arena_new(sizeof *whole);
    struct buffer text;
    FILE *out = buffer_open(&text);
    EACH_IN (linked, request->linked)
        add_unit(whole, out, linked);
    whole->text = buffer_close(&text);
    return whole;
}

/* `global int n;` defines n, although libclang knows of no definition. */
static CXCursor own_definition(CXCursor declaration)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    return clang_Cursor_isNull(definition) && declaration.kind == CXCursor_VarDecl &&
                   clang_Cursor_hasVarDeclExternalStorage(declaration) != 1
               ? declaration
               : definition;
}

static bool is_external(CXCursor declaration)
{
    return (declaration.kind == CXCursor_FunctionDecl || declaration.kind == CXCursor_VarDecl) &&
           clang_getCursorLinkage(declaration) == CXLinkage_External;
}

void linked_offer(CXCursor declaration)
{
    CXCursor definition = own_definition(declaration);
    if (!is_external(declaration) || clang_Cursor_isNull(definition))
        return;
    const char *spelling = clang_text(clang_getCursorSpelling(definition));
    struct name *symbol = names_add(&offers, clang_text(clang_Cursor_getMangling(definition)));
    const struct offer *other = symbol->value;
    struct offer offer = {definition,
                          clang_Cursor_isFunctionInlined(declaration) &&
                              clang_Cursor_getStorageClass(declaration) != CX_SC_Extern};
    if (other && offer.only_inline)
        return;
    /* Which of them the linker takes, as with a weak one, is not known here. */
    if (other && !other->only_inline &&
        clang_Cursor_getTranslationUnit(other->definition) !=
            clang_Cursor_getTranslationUnit(definition))
        give_up("%s is defined in two units", spelling);
    symbol->value = memcpy(arena_new(sizeof offer), &offer, sizeof offer);
    names_add(&spellings, spelling);
}

CXCursor linked_definition(CXCursor declaration)
{
    CXCursor own = own_definition(declaration);
    if (!clang_Cursor_isNull(own) || !offers || !is_external(declaration) ||
        !names_find(spellings, clang_text(clang_getCursorSpelling(declaration))))
        return own;
    const struct name *symbol =
        names_find(offers, clang_text(clang_Cursor_getMangling(declaration)));
    return symbol ? ((const struct offer *)symbol->value)->definition : own;
}
