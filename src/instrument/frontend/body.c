#include "instrument/frontend/body.h"

#include "instrument/frontend/dialect.h"
#include "instrument/frontend/linked.h"
#include "instrument/frontend/parse.h"
#include "instrument/frontend/samplers.h"
#include "instrument/model/scan.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 4000 };

struct builder {
    struct program *program;
    struct function *function;
    const char *text;
    int depth;
};

static struct node *build(struct builder *builder, CXCursor cursor);

static const struct {
    enum CXCursorKind kind;
    enum form form;
} forms[] = {
    {CXCursor_DeclRefExpr, NODE_VARIABLE},
    {CXCursor_IntegerLiteral, NODE_CONSTANT},
    {CXCursor_BinaryOperator, NODE_BINARY},
    {CXCursor_ArraySubscriptExpr, NODE_SUBSCRIPT},
    {CXCursor_ParenExpr, NODE_PARENS},
    {CXCursor_FloatingLiteral, NODE_CONSTANT},
    {CXCursor_CharacterLiteral, NODE_CONSTANT},
    {CXCursor_CXXBoolLiteralExpr, NODE_CONSTANT},
    {CXCursor_UnaryExpr, NODE_CONSTANT},
    {CXCursor_StringLiteral, NODE_STRING},
    {CXCursor_CStyleCastExpr, NODE_CAST},
    {CXCursor_UnaryOperator, NODE_UNARY},
    {CXCursor_CompoundAssignOperator, NODE_UPDATE},
    {CXCursor_ConditionalOperator, NODE_CONDITIONAL},
    {CXCursor_MemberRefExpr, NODE_MEMBER},
    {CXCursor_CallExpr, NODE_CALL},
    {CXCursor_InitListExpr, NODE_LIST},
    {CXCursor_CompoundLiteralExpr, NODE_LIST},
    {CXCursor_CompoundStmt, NODE_BLOCK},
    {CXCursor_DeclStmt, NODE_BLOCK},
    {CXCursor_UnexposedStmt, NODE_BLOCK},
    {CXCursor_StmtExpr, NODE_BLOCK},
    {CXCursor_VarDecl, NODE_DECLARE},
    {CXCursor_FunctionDecl, NODE_PROTOTYPE},
    {CXCursor_IfStmt, NODE_IF},
    {CXCursor_ForStmt, NODE_LOOP},
    {CXCursor_WhileStmt, NODE_LOOP},
    {CXCursor_DoStmt, NODE_LOOP},
    {CXCursor_SwitchStmt, NODE_SWITCH},
    {CXCursor_CaseStmt, NODE_CASE},
    {CXCursor_DefaultStmt, NODE_CASE},
    {CXCursor_LabelStmt, NODE_LABEL},
    {CXCursor_GotoStmt, NODE_GOTO},
    {CXCursor_BreakStmt, NODE_BREAK},
    {CXCursor_ContinueStmt, NODE_CONTINUE},
    {CXCursor_ReturnStmt, NODE_RETURN},
    {CXCursor_GCCAsmStmt, NODE_ASM},
    {CXCursor_NullStmt, NODE_EMPTY},
};

static enum form form_of(enum CXCursorKind kind)
{
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (forms[i].kind == kind)
            return forms[i].form;
    return NODE_OTHER;
}

static struct node *empty_at(struct builder *builder, struct node *parent, unsigned offset)
{
    struct node *node = arena_new(sizeof *node);
    *node = (struct node){.form = NODE_EMPTY, .start = offset, .end = offset, .parent = parent};
    node->number = builder->program->node_count++;
    node->type = type_from((CXType){0});
    return node;
}

static void evaluate(struct node *node, CXCursor cursor)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return;
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    node->constant = kind == CXEval_Int || kind == CXEval_Float;
    node->has_integer = kind == CXEval_Int;
    if (kind == CXEval_Int)
        node->integer = clang_EvalResult_getAsLongLong(result);
    else if (kind == CXEval_StrLiteral)
        node->bytes = arena_format("%s", clang_EvalResult_getAsStr(result));
    clang_EvalResult_dispose(result);
}

static int by_start(const void *a, const void *b)
{
    const struct node *left = *(struct node *const *)a, *right = *(struct node *const *)b;
    return (left->start > right->start) - (left->start < right->start);
}

/* Returns the children, in libclang's order, and sets the node's pieces. libclang repeats children
 * in `x ?: y` and `T a, b`, and puts a program-scope sampler's initialiser in its use's place. */
static struct list build_children(struct builder *builder, struct node *node, CXCursor cursor)
{
    struct list cursors = children_of(cursor), children = {0};
    EACH (CXCursor, inner, cursors) {
        if (!clang_isExpression(inner->kind) && !clang_isStatement(inner->kind) &&
            inner->kind != CXCursor_VarDecl && inner->kind != CXCursor_FunctionDecl)
            continue;
        struct node *child = build(builder, *inner);
        child->parent = node;
        const struct node *previous = children.count ? children.items[children.count - 1] : NULL;
        bool outside = child->start < node->start && child->end <= node->start;
        if (!outside && child->start < node->start)
            node->start = child->start;
        if (outside && node->form == NODE_CALL) {
            struct node *stand_in = empty_at(builder, node, node->start);
            stand_in->type = child->type;
            stand_in->sampler = child->sampler;
            list_add(&children, stand_in);
        }
        if (outside || (previous && child->start < previous->end && child->end > previous->start))
            continue;
        list_add(&children, child);
        list_add(&node->pieces, child);
        node->end = child->end > node->end ? child->end : node->end;
    }
    if (node->pieces.count)
        qsort(node->pieces.items, node->pieces.count, sizeof(void *), by_start);
    return children;
}

static int count_between(const char *text, unsigned start, unsigned end, char wanted)
{
    int count = 0;
    for (unsigned i = start; i < end; i++)
        count += text[i] == wanted;
    return count;
}

/* The extent of (float4)(0) lacks its last parenthesis. */
static void close_parens(const char *text, struct node *node)
{
    int open = 0;
    unsigned at = node->start;
    EACH (struct node, piece, node->pieces) {
        open +=
            count_between(text, at, piece->start, '(') - count_between(text, at, piece->start, ')');
        at = piece->end;
    }
    open += count_between(text, at, node->end, '(') - count_between(text, at, node->end, ')');
    for (; open > 0 && text[node->end]; node->end++)
        open -= text[node->end] == ')';
}

static void read_operator(const char *text, struct node *node, unsigned start, unsigned end)
{
    while (text[start += (unsigned)strspn(text + start, " \t\n")] == '#')
        start += (unsigned)strcspn(text + start, "\n");
    size_t length = strspn(text + start, "+-*/%<>=!~&|^,");
    if (length > end - start)
        length = end - start;
    memcpy(node->op, text + start, length < sizeof node->op ? length : 0);
}

static void finish_unary(const char *text, struct node *node)
{
    const struct node *inner = operand(node, 0);
    node->postfix = inner->start == node->start;
    read_operator(text, node, node->postfix ? inner->end : node->start,
                  node->postfix ? node->end : inner->start);
    node->form = node_op_is(node, "*")                               ? NODE_DEREFERENCE
                 : node_op_is(node, "&")                             ? NODE_ADDRESS
                 : node_op_is(node, "++ --")                         ? NODE_STEP
                 : *node->op                                         ? NODE_UNARY
                 : !strncmp(text + node->start, "__extension__", 13) ? NODE_PARENS
                                                                     : NODE_OTHER;
}

static void finish_binary(const char *text, struct node *node)
{
    read_operator(text, node, operand(node, 0)->end, operand(node, 1)->start);
    if (node_op_is(node, "&& ||"))
        node->form = NODE_LOGICAL;
    else if (node_op_is(node, ", ="))
        node->form = *node->op == ',' ? NODE_COMMA : NODE_ASSIGN;
}

/* libclang gives implicit conversions, swizzles, as_T and more as UnexposedExpr. Their text tells
 * them apart. */
static void finish_unexposed(const char *text, struct node *node, CXCursor cursor)
{
    if (node->operands.count != 1 || operand(node, 0)->start != node->start)
        return;
    struct node *inner = operand(node, 0);
    const char *rest = text + inner->end + strspn(text + inner->end, " \t\n");
    if (inner->end < node->end) {
        node->form = *rest == '.' || *rest == '-' ? NODE_SWIZZLE : NODE_OTHER;
        return;
    }
    node->form = NODE_IMPLICIT;
    /* libclang evaluates a string only through its decay. */
    if (inner->form == NODE_STRING && !inner->bytes)
        evaluate(inner, cursor);
}

static enum CXVisitorResult keep_last(CXCursor field, CXClientData last)
{
    *(CXCursor *)last = field;
    return CXVisit_Continue;
}

static void finish_member(struct node *node, CXCursor cursor)
{
    CXCursor field = clang_getCursorReferenced(cursor), last = field;
    const struct type *outer = operand(node, 0)->type;
    outer = type_is_pointer(outer) ? outer->element : outer;
    long long bits = clang_Type_getOffsetOf(clang_getCanonicalType(outer->source),
                                            clang_text(clang_getCursorSpelling(field)));
    node->member_offset = bits < 0 ? -1 : bits / 8;
    if (node->type->category != TYPE_ARRAY)
        return;
    CXCursor record = clang_getCursorSemanticParent(field);
    clang_Type_visitFields(clang_getCursorType(record), keep_last, &last);
    node->open_array = record.kind == CXCursor_UnionDecl || node->type->count <= 0 ||
                       (node->type->count == 1 && clang_equalCursors(field, last));
}

/* The text of `constant char name[] = "text"`, or of `constant char *constant name = "text"`, with
 * its escapes as they are written. Returns NULL for any other variable. */
static const char *named_string(const struct type *type, CXCursor declaration)
{
    if (type->space != SPACE_CONSTANT)
        return NULL;
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    for (struct list inner;
         value.kind == CXCursor_UnexposedExpr && (inner = children_of(value)).count == 1;)
        value = *(CXCursor *)inner.items[0];
    const char *quoted =
        value.kind == CXCursor_StringLiteral ? clang_text(clang_getCursorSpelling(value)) : "";
    return *quoted == '"' ? arena_copy(quoted + 1, strlen(quoted) - 2) : NULL;
}

static void finish_reference(struct builder *builder, struct node *node, CXCursor cursor)
{
    CXCursor target = clang_getCursorReferenced(cursor);
    if (target.kind != CXCursor_VarDecl && target.kind != CXCursor_ParmDecl) {
        node->form = target.kind == CXCursor_EnumConstantDecl ? NODE_CONSTANT : NODE_OTHER;
        return;
    }
    struct variable *variable = node->variable = parse_variable(builder->function, target);
    const struct type *type = node->type = variable->type;
    if (!variable->function && type->space != SPACE_LOCAL && type->space != SPACE_CONSTANT &&
        type->category != TYPE_SAMPLER)
        builder->program->stateful = true;
    if (builder->program->separate && clang_Cursor_hasVarDeclExternalStorage(target) == 1 &&
        clang_Cursor_isNull(linked_definition(target)))
        builder->function->why_unchecked =
            arena_format("it uses %s, which is in a separately compiled unit", variable->name);
    if (type_is_number(type) && variable->parameter < 0 && !type->is_volatile &&
        (type->is_const || type->space == SPACE_CONSTANT)) {
        if (!variable->function || variable->constant)
            evaluate(node, cursor);
        node->constant |= variable->constant;
    }
    if (type->category == TYPE_ARRAY || type_is_pointer(type))
        node->bytes = named_string(type, target);
}

/* libclang ends a declaration before its attributes, but an initialiser has to follow them. */
static void take_in_attributes(const struct unit *unit, struct node *node)
{
    while (!strncmp(unit->text + node->end + strspn(unit->text + node->end, " \t\n"), "__attribute",
                    strlen("__attribute")))
        node->end = signature_at(unit, node->end).close + 1;
}

static void finish_declaration(struct builder *builder, struct node *node, CXCursor cursor)
{
    struct variable *variable = node->variable = parse_variable(builder->function, cursor);
    bool initialised = !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor));
    struct node *value = initialised && node->operands.count ? last_operand(node) : NULL;
    node->operands = (struct list){0};
    if (!initialised)
        take_in_attributes(builder->program->unit, node);
    if (!value || !variable->function)
        return;
    list_add(&node->operands, value);
    variable->constant = variable->type->is_const && value->constant;
    variable->escapes |= value->form == NODE_LIST;
}

/* libclang leaves out the parts that a for loop lacks. The semicolons say which they are. */
static void finish_loop(struct builder *builder, struct node *node, enum CXCursorKind kind)
{
    const char *text = builder->text;
    struct node *parts[LOOP_PARTS] = {0};
    node->tests_last = kind == CXCursor_DoStmt;
    parts[LOOP_BODY] = node->tests_last ? operand(node, 0) : last_operand(node);
    if (kind != CXCursor_ForStmt)
        parts[LOOP_TEST] = operand(node, node->tests_last);
    unsigned at = node->start;
    int part = LOOP_START;
    for (size_t i = 0; kind == CXCursor_ForStmt && i + 1 < node->operands.count; i++) {
        struct node *child = operand(node, i);
        part += count_between(text, at, child->start, ';');
        parts[part < LOOP_STEP ? part : LOOP_STEP] = child;
        at = child->end - (text[child->end - 1] == ';');
    }
    if (!parts[LOOP_TEST]) {
        at = parts[LOOP_START] ? parts[LOOP_START]->end : node->start;
        at -= parts[LOOP_START] && text[at - 1] == ';';
        parts[LOOP_TEST] = empty_at(builder, node, at + (unsigned)strcspn(text + at, ";") + 1);
        list_add(&node->pieces, parts[LOOP_TEST]);
        qsort(node->pieces.items, node->pieces.count, sizeof(void *), by_start);
    }
    node->operands = (struct list){0};
    for (part = 0; part < LOOP_PARTS; part++)
        list_add(&node->operands, parts[part] ? parts[part] : empty_at(builder, node, node->start));
}

/* Clang gives to_global and its like no place, so such a call seems to start at its argument. */
static void find_name(const struct builder *builder, struct node *call)
{
    const char *text = builder->text;
    if (operand(call, 0)->form != NODE_EMPTY) {
        call->callee = node_text(builder->program, as_written(operand(call, 0)));
        return;
    }
    while (call->start && !word_length(text + call->start - 1))
        call->start--;
    while (call->start && word_length(text + call->start - 1))
        call->start--;
    call->callee = arena_copy(text + call->start, word_length(text + call->start));
}

/* libclang does not look through the parentheses of (f)(x), so the name inside them is found. */
static CXCursor callee_of(CXCursor call)
{
    CXCursor callee = clang_getCursorReferenced(call);
    for (CXCursor inner = call; clang_Cursor_isNull(callee);) {
        struct list children = children_of(inner);
        if (!children.count)
            break;
        inner = *(CXCursor *)children.items[0];
        if (inner.kind == CXCursor_DeclRefExpr)
            callee = clang_getCursorReferenced(inner);
    }
    return callee;
}

static void keep_operands(struct node *node, size_t first)
{
    node->operands.items += first;
    node->operands.room = node->operands.count -= first;
}

/* libclang does not say which operand these choose, so a guard would take each for a read. */
static void refuse_chosen_lvalue(struct builder *builder, const struct node *lvalue)
{
    while (lvalue->form == NODE_PARENS || lvalue->form == NODE_MEMBER ||
           lvalue->form == NODE_SWIZZLE || lvalue->form == NODE_SUBSCRIPT) {
        /* A pointer that is followed is itself only read. */
        if (lvalue->form != NODE_PARENS && type_is_pointer(operand(lvalue, 0)->type))
            return;
        lvalue = operand(lvalue, 0);
    }
    const char *text = builder->text + lvalue->start;
    const char *word = lvalue->form == NODE_OTHER ? arena_copy(text, word_length(text)) : "";
    if (!strcmp(word, "_Generic") || !strcmp(word, "__builtin_choose_expr"))
        builder->function->why_unchecked =
            arena_format("it assigns to %s(...), or takes its address", word);
}

static void finish(struct builder *builder, struct node *node, CXCursor cursor)
{
    switch (node->form) {
    case NODE_OTHER:
        if (cursor.kind == CXCursor_BlockExpr)
            give_up("%s: blocks are not supported",
                    unit_where(builder->program->unit, node->start));
        if (cursor.kind == CXCursor_UnexposedExpr)
            finish_unexposed(builder->text, node, cursor);
        /* The controlling expression of _Generic is not evaluated. */
        keep_operands(node, cursor.kind == CXCursor_GenericSelectionExpr);
        break;
    case NODE_STRING:
        if (builder->text[node->start] == '_') /* __func__ */
            node->bytes = builder->function->name;
        break;
    case NODE_VARIABLE:
        finish_reference(builder, node, cursor);
        break;
    case NODE_UNARY:
        finish_unary(builder->text, node);
        break;
    case NODE_BINARY:
    case NODE_UPDATE:
        finish_binary(builder->text, node);
        break;
    case NODE_CAST:
    case NODE_CASE:
        keep_operands(node, node->operands.count - 1);
        break;
    case NODE_LIST:
        if (cursor.kind == CXCursor_CompoundLiteralExpr)
            keep_operands(node, node->operands.count - 1);
        break;
    case NODE_SUBSCRIPT:
        if (type_is_pointer(operand(node, 1)->type)) {
            list_add(&node->operands, operand(node, 0));
            keep_operands(node, 1);
        }
        break;
    case NODE_MEMBER:
        finish_member(node, cursor);
        break;
    case NODE_CALL:
        find_name(builder, node);
        node->function = parse_function(callee_of(cursor));
        node->builtin = node->function ? NULL : builtin_named(node->callee);
        keep_operands(node, builtin_has(node, UNEVALUATED) ? node->operands.count : 1);
        break;
    case NODE_DECLARE:
        finish_declaration(builder, node, cursor);
        break;
    case NODE_PROTOTYPE:
        node->function = parse_function(cursor);
        node->operands = node->pieces = (struct list){0};
        if (!node->function)
            list_add(&builder->program->prototyped, clang_text(clang_getCursorSpelling(cursor)));
        break;
    case NODE_LOOP:
        finish_loop(builder, node, cursor.kind);
        break;
    case NODE_GOTO:
        node->label_at = offset_of(clang_getCursorLocation(clang_getCursorReferenced(cursor)));
        break;
    default:
        break;
    }
}

/* Whether an operand is a constant integer, and if so which. */
static bool number_of_operand(const struct node *node, CXCursor cursor, size_t index,
                              long long *number)
{
    struct node value = {0};
    if (operand(node, index)->constant)
        evaluate(&value, *(CXCursor *)children_of(cursor).items[index]);
    *number = value.integer;
    return value.has_integer;
}

/* Clang folds the least value divided by -1 as if it were defined. */
static bool overflows(const struct node *division, CXCursor cursor)
{
    long long left, right;
    return division->type->is_signed && type_is_scalar_integer(division->type) &&
           number_of_operand(division, cursor, 1, &right) && right == -1 &&
           number_of_operand(division, cursor, 0, &left) &&
           left == LLONG_MIN >> (64 - division->type->bits);
}

static void find_constant(struct node *node, CXCursor cursor)
{
    long long test;
    if (node->form == NODE_CONDITIONAL && number_of_operand(node, cursor, 0, &test))
        node->chosen_arm = test ? 1 : 2;
    if (node->form == NODE_CONSTANT) {
        node->operands = (struct list){0};
        if (node->type->category == TYPE_INTEGER)
            evaluate(node, cursor);
        node->constant = true;
        return;
    }
    bool folds = node->form == NODE_PARENS || node->form == NODE_IMPLICIT ||
                 node->form == NODE_CAST || node->form == NODE_UNARY || node->form == NODE_BINARY ||
                 node->form == NODE_LOGICAL || node->form == NODE_CONDITIONAL ||
                 (node->form == NODE_LIST && type_is_number(node->type));
    if (!folds)
        return;
    node->constant = true;
    EACH (struct node, child, node->operands)
        node->constant &= child->constant;
    if (node->constant && node->type->category == TYPE_INTEGER && node_op_is(node, "/ %")) {
        node->constant = false;
        if (!overflows(node, cursor))
            evaluate(node, cursor);
    }
}

/* libclang gives the uses of a parameter `T w[2]` its array type too. Only an lvalue can really be
 * an array. */
static void undo_false_array(struct node *node)
{
    if (node->type->category != TYPE_ARRAY)
        return;
    if (node->form == NODE_PARENS)
        node->type = operand(node, 0)->type;
    else if (node->form == NODE_IMPLICIT && as_written(node)->form == NODE_STRING)
        return;
    else if (node->form != NODE_VARIABLE && node->form != NODE_MEMBER &&
             node->form != NODE_SUBSCRIPT && node->form != NODE_DEREFERENCE &&
             node->form != NODE_STRING && node->form != NODE_LIST && node->form != NODE_DECLARE)
        node->type = type_pointer_to(node->type->element, node->type->space);
}

static struct node *build(struct builder *builder, CXCursor cursor)
{
    struct node *node = arena_new(sizeof *node);
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXSourceLocation start = clang_getRangeStart(extent);
    node->form = form_of(cursor.kind);
    /* Several declarations share their type's text, so each is taken to start at its name. */
    if (clang_isDeclaration(cursor.kind))
        start = clang_getCursorLocation(cursor);
    node->start = offset_of(start);
    node->end = offset_of(clang_getRangeEnd(extent));
    node->type = type_from(clang_getCursorType(cursor));
    node->number = builder->program->node_count++;
    builder->function->node_count++;
    if (node->type->category == TYPE_SAMPLER)
        sampler_trace(builder->program, builder->function, node, cursor);

    const char *text = builder->text + node->start;
    if (!clang_Location_isFromMainFile(start) && node->start < builder->program->unit->size &&
        word_length(text) == node->end - node->start) {
        node->form = NODE_CONSTANT;
        node->constant = true;
        node->has_integer = !strncmp(text, "NULL", 4);
        return node;
    }
    if (++builder->depth > DEEPEST)
        give_up("%s: the source is nested more than %d deep",
                unit_where(builder->program->unit, node->start), DEEPEST);
    node->operands = build_children(builder, node, cursor);
    builder->depth--;
    if (type_is_vector(node->type) && (node->form == NODE_CAST || node->form == NODE_LIST))
        close_parens(builder->text, node);
    finish(builder, node, cursor);
    if (target_of(node) || node->form == NODE_ADDRESS)
        refuse_chosen_lvalue(builder, operand(node, 0));
    undo_false_array(node);
    find_constant(node, cursor);
    return node;
}

static bool is_in_its_switch(const struct node *label)
{
    while (label->parent->form == NODE_CASE)
        label = label->parent;
    const struct node *block = label->parent;
    return block->form == NODE_BLOCK && block->parent && block->parent->form == NODE_SWITCH;
}

void body_build(struct program *program, struct function *function)
{
    struct builder builder = {program, function, program->unit->text, 0};
    struct list children = children_of(function->cursor);
    EACH (CXCursor, child, children)
        if (child->kind == CXCursor_CompoundStmt)
            function->body = build(&builder, *child);

    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        if (node->form == NODE_LABEL || (node->form == NODE_CASE && !is_in_its_switch(node)))
            function->has_labels = true;
        if (node->form != NODE_VARIABLE)
            continue;
        enum form use = consumer(node)->form;
        node->variable->assigned |= node_is_target(node);
        node->variable->escapes |= use == NODE_ADDRESS || use == NODE_ASM || use == NODE_OTHER;
    }
}
