#include "instrument/frontend/parse.h"

#include "instrument/frontend/dialect.h"
#include "instrument/frontend/linked.h"
#include "instrument/model/scan.h"

#include <string.h>
#include <uthash.h>

/* Functions and variables, by the offset of the name in their definition. */
struct entity {
    unsigned at;
    struct function *function;
    struct variable *variable;
    UT_hash_handle hh;
};

static struct entity *entities;

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData children)
{
    (void)parent;
    list_add(children, memcpy(arena_new(sizeof cursor), &cursor, sizeof cursor));
    return CXChildVisit_Continue;
}

struct list children_of(CXCursor cursor)
{
    struct list children = {0};
    clang_visitChildren(cursor, add_child, &children);
    return children;
}

static struct entity *entity_of(CXCursor declaration)
{
    unsigned at = offset_of(clang_getCursorLocation(declaration));
    struct entity *entity;
    HASH_FIND_INT(entities, &at, entity);
    if (!entity) {
        entity = arena_new(sizeof *entity);
        entity->at = at;
        HASH_ADD_INT(entities, at, entity);
    }
    return entity;
}

struct function *parse_function(CXCursor reference)
{
    CXCursor definition = linked_definition(reference);
    if (definition.kind != CXCursor_FunctionDecl ||
        !clang_Location_isFromMainFile(clang_getCursorLocation(definition)))
        return NULL;
    struct entity *entity = entity_of(definition);
    if (!entity->function) {
        entity->function = arena_new(sizeof *entity->function);
        entity->function->name = clang_text(clang_getCursorSpelling(definition));
        entity->function->cursor = definition;
        entity->function->at = entity->at;
    }
    return strncmp(entity->function->name, "classert_", 9) ? entity->function : NULL;
}

static enum CXChildVisitResult find_name(CXCursor cursor, CXCursor parent, CXClientData named)
{
    (void)parent;
    if (cursor.kind != CXCursor_TypeRef && cursor.kind != CXCursor_DeclRefExpr &&
        cursor.kind != CXCursor_MemberRefExpr)
        return CXChildVisit_Recurse;
    *(CXCursor *)named = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

/* libclang gives a parameter `T w[2]` its array type, and so anything declared with its type. A
 * declaration with no brackets of its own has the type of what it names first. */
static bool is_really_a_pointer(CXCursor declaration)
{
    if (declaration.kind == CXCursor_ParmDecl)
        return true;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
    const char *text = clang_text(clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    if (strchr(text, '['))
        return false;
    CXCursor named = clang_getNullCursor();
    clang_visitChildren(declaration, find_name, &named);
    return type_from(clang_getCursorType(named))->category != TYPE_ARRAY ||
           clang_equalCursors(named, declaration) || is_really_a_pointer(named);
}

struct variable *parse_variable(struct function *function, CXCursor declaration)
{
    /* One of another unit is known by its definition, which has its full type. */
    if (clang_Cursor_isNull(clang_getCursorDefinition(declaration)) &&
        !clang_Cursor_isNull(linked_definition(declaration)))
        declaration = linked_definition(declaration);
    struct entity *entity = entity_of(declaration);
    if (entity->variable)
        return entity->variable;
    struct variable *variable = entity->variable = arena_new(sizeof *variable);
    variable->name = clang_text(clang_getCursorSpelling(declaration));
    variable->parameter = -1;
    const struct type *type = variable->type = type_from(clang_getCursorType(declaration));
    bool lasts = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 ||
                 type->space == SPACE_LOCAL || type->space == SPACE_CONSTANT;
    if (type->category == TYPE_ARRAY && is_really_a_pointer(declaration)) {
        variable->type = type_pointer_to(type->element, type->space);
        lasts = false;
    }
    if (!lasts) {
        variable->function = function;
        variable->slot = function->variables.count;
        list_add(&function->variables, variable);
    }
    return variable;
}

static void define_function(struct program *program, struct function *function)
{
    function->number = program->functions.count;
    list_add(&program->functions, function);
    function->result = (struct variable){
        .type = type_from(clang_getCursorResultType(function->cursor)), .parameter = -1};
    for (int i = 0; i < clang_Cursor_getNumArguments(function->cursor); i++) {
        struct variable *parameter =
            parse_variable(function, clang_Cursor_getArgument(function->cursor, (unsigned)i));
        parameter->parameter = i;
        list_add(&function->parameters, parameter);
    }
    struct list children = children_of(function->cursor);
    EACH (CXCursor, child, children) {
        CXSourceRange extent = clang_getCursorExtent(*child);
        unsigned start = offset_of(clang_getRangeStart(extent));
        if (child->kind == CXCursor_CompoundStmt) {
            function->body_start = start;
            function->body_end = offset_of(clang_getRangeEnd(extent));
        } else if (clang_isAttribute(child->kind) && start < program->unit->size) {
            const char *word = program->unit->text + start;
            word = arena_copy(word, word_length(word));
            function->is_kernel |= !strcmp(word, "kernel") || !strcmp(word, "__kernel");
        }
    }
    if (function->is_kernel)
        list_add(&program->kernels, function);
}

/* Blanks the attributes const and pure, since a function that records a failure is neither. */
static void drop_purity(const struct unit *unit, CXCursor declaration)
{
    struct list children = children_of(declaration);
    EACH (CXCursor, child, children) {
        unsigned at = offset_of(clang_getCursorLocation(*child));
        if ((child->kind == CXCursor_ConstAttr || child->kind == CXCursor_PureAttr) &&
            clang_Location_isFromMainFile(clang_getCursorLocation(*child)))
            memset(unit->text + at, ' ', word_length(unit->text + at));
    }
}

static void declare_function(struct program *program, CXCursor cursor)
{
    struct function *function = parse_function(cursor);
    unsigned at = offset_of(clang_getCursorLocation(cursor));
    if (!function) {
        /* libclang declares a built-in where it is first called, inside the previous function. */
        const struct declaration *previous =
            program->declarations.count
                ? program->declarations.items[program->declarations.count - 1]
                : NULL;
        if (clang_Cursor_isNull(clang_getCursorDefinition(cursor)) &&
            (!previous || at >= previous->end))
            list_add(&program->prototyped, clang_text(clang_getCursorSpelling(cursor)));
        return;
    }
    drop_purity(program->unit, cursor);
    struct declaration *declaration = arena_new(sizeof *declaration);
    *declaration = (struct declaration){
        .function = function,
        .signature = signature_at(program->unit, at),
        .end = offset_of(clang_getRangeEnd(clang_getCursorExtent(cursor))),
        .defines = at == function->at,
    };
    if (declaration->signature.close >= declaration->end)
        give_up("%s: a function that is declared through a typedef is not supported",
                unit_where(program->unit, at));
    list_add(&program->declarations, declaration);
    if (declaration->defines)
        define_function(program, function);
}

static void add_top_level(struct list *top, CXTranslationUnit parsed)
{
    struct list children = children_of(clang_getTranslationUnitCursor(parsed));
    EACH (CXCursor, cursor, children)
        if (clang_Location_isFromMainFile(clang_getCursorLocation(*cursor)))
            list_add(top, cursor);
}

/* The hidden context is passed by pointer, so all units must agree on that pointer's space. */
static void parse_linked(struct program *program, struct list *top)
{
    const struct preprocessed *whole = program->unit->preprocessed;
    EACH_IN (language, whole->languages) {
        bool generic;
        add_top_level(top, dialect_parse(program->unit, *language, &generic));
        if (language > whole->languages.at && generic != program->generic)
            give_up("only some of its units have the generic address space");
        program->generic = generic;
    }
    EACH (CXCursor, cursor, *top)
        linked_offer(*cursor);
}

void parse(struct program *program)
{
    const struct unit *unit = program->unit;
    struct list top = {0};
    entities = NULL;
    if (unit->preprocessed->languages.count)
        parse_linked(program, &top);
    else
        add_top_level(&top, dialect_parse(unit, unit->preprocessed->language, &program->generic));
    EACH (CXCursor, cursor, top)
        if (cursor->kind == CXCursor_FunctionDecl)
            declare_function(program, *cursor);
}
