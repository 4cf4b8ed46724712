#include "instrument/output/source.h"

#include "generated/device.h"
#include "instrument/analysis/calls.h"
#include "instrument/analysis/statements.h"
#include "instrument/model/guard.h"
#include "instrument/model/scan.h"
#include "instrument/output/joins.h"
#include "instrument/output/lockstep.h"
#include "instrument/output/size.h"
#include "instrument/writer/follow.h"
#include "instrument/writer/frames.h"
#include "instrument/writer/outline.h"
#include "sites/layout.h"

#include <fnmatch.h>
#include <string.h>

/* A kernel that another calls is copied under this prefix, since its hidden arguments differ. */
#define CALLED "classert_called_"
#define ALWAYS_INLINE " __attribute__((always_inline)) "

struct source {
    struct writer writer; /* first, so that `rewrite` can find the rest */
    const struct join *joins, *meetings;
};

static void put_text(struct writer *writer, unsigned start, unsigned end)
{
    fwrite(writer->program->unit->text + start, 1, end - start, writer->out);
}

static void put_parameters(struct writer *writer, const struct function *function,
                           struct signature signature, bool as_kernel)
{
    if (function->parameters.count) {
        put_text(writer, signature.open, signature.close);
        put(writer, as_kernel || function->needs_context ? ", " : "");
    } else {
        put(writer, as_kernel || function->needs_context ? "(" : "(void");
    }
    if (as_kernel) {
        put(writer, "CLASSERT_HIDDEN_PARAMETERS(classert_launch%d)",
            (int)pointer_parameters(function));

    } else if (function->needs_context) {
        put(writer, "classert_context *classert_cx, uint classert_path");
        put_companion_parameters(writer, function);
    }
    if (as_kernel || function->needs_context)
        EACH_CHECK(writer->program, put_parameters, writer, function, as_kernel);
    put(writer, ")");
}

static bool is_evaluated(const struct node *node)
{
    for (; node->parent && node->parent->form != NODE_BLOCK; node = node->parent) {
        bool found = false;
        EACH (struct node, sibling, node->parent->operands)
            found |= sibling == node;
        if (!found)
            return false;
    }
    return true;
}

static const char *hidden_arguments(struct writer *writer, struct node *call)
{
    /* In sizeof or __typeof__, the hidden arguments only need their types. */
    bool real = writer->function->needs_context && is_evaluated(call);
    struct buffer text;
    FILE *out = writer->out;
    writer->out = buffer_open(&text);
    put(writer, real ? "classert_cx, classert_path + %lu" : "0, 0", (long long)call->first_path);
    put(writer, "%s", companion_arguments(writer, call, real));
    EACH_CHECK(writer->program, put_arguments, writer, call, real);
    writer->out = out;
    return buffer_close(&text);
}

static void put_call(struct writer *writer, struct node *call)
{
    const struct function *callee = call->function;
    const char *hidden = callee->needs_context ? hidden_arguments(writer, call) : "";
    const char *text = written(writer, "%R", call);
    put(writer, "%s%s%s%s)", callee->is_kernel ? CALLED : "", arena_copy(text, strlen(text) - 1),
        *hidden && call->operands.count ? ", " : "", hidden);
}

static void put_prototype(struct writer *writer, const struct node *node)
{
    struct signature signature = signature_at(writer->program->unit, node->start);
    put(writer, node->function->is_kernel ? CALLED : "");
    put_text(writer, node->start, signature.open);
    put_parameters(writer, node->function, signature, false);
    put_text(writer, signature.close + 1, node->end);
}

/* Returns whether a check has written the node. */
static bool wrap(struct writer *writer, struct node *node, enum stage stage)
{
    EACH (const struct check, check, writer->program->active) {
        const uint32_t bit = 1U << check_at;
        if (!check->wrap[stage] || rewriting_of(writer, node)->wrappers[stage] & bit)
            continue;
        rewriting_of(writer, node)->wrappers[stage] |= bit;
        bool is_written = check->wrap[stage](writer, node);
        rewriting_of(writer, node)->wrappers[stage] &= ~bit;
        if (is_written)
            return true;
    }
    return false;
}

static void put_jump(struct writer *writer, struct node *jump)
{
    const struct source *source = (struct source *)writer;
    put(writer, "%s", writer->is_copy ? "" : source->meetings[jump->number].detour);
    if (jump->form == NODE_RETURN && writer->as_kernel && writer->function->needs_context)
        put(writer, "({ %s; CLASSERT_RETURN; })",
            jump->operands.count ? written(writer, "%N", operand(jump, 0)) : "");
    else if (!writer->is_copy && source->joins[jump->number].skips_scope)
        put(writer, "CLASSERT_BREAK");
    else
        put_inner(writer, jump, NULL);
}

/* Writes a loop without the pragma that stands before it. If only a trace makes it too large, it is
 * still unrolled where that is absent: see OpenCL/trace/doubled.cl. */
static void put_rolled(struct writer *writer, struct node *hinted)
{
    struct node *test = operand(operand(hinted, 0), LOOP_TEST);
    const char *alias = rewriting_of(writer, test)->alias;
    rewriting_of(writer, hinted)->pragma = "";
    if (test->form != NODE_EMPTY && !unrolls_too_far(writer->program, hinted, WITHOUT_STEPS)) {
        rewriting_of(writer, test)->alias = written(writer, "(CLASSERT_HIDE_TURNS !!(%N))", test);
        rewriting_of(writer, hinted)->pragma = "CLASSERT_UNROLL_UNTRACED";
    }
    put_inner(writer, hinted, NULL);
    rewriting_of(writer, test)->alias = alias;
}

static void put_node(struct writer *writer, struct node *node)
{
    bool in_context = writer->function->needs_context;
    const struct function *callee = node->function;
    if (rewriting_of(writer, node)->alias)
        put(writer, "%s", rewriting_of(writer, node)->alias);
    else if (wrap(writer, node, AROUND_VALUE) ||
             (in_context && writer->program->tracks_pointers && follow_pointers(writer, node)) ||
             wrap(writer, node, AROUND_OPERATION))
        return;
    else if (callee && (callee->needs_context || (callee->is_kernel && callee->callers.count)))
        (node->form == NODE_CALL ? put_call(writer, node) : put_prototype(writer, node));
    else if (jump_kind(node))
        put_jump(writer, node);
    else if (unrolls_too_far(writer->program, node, WITH_STEPS))
        put_rolled(writer, node);
    else
        put_inner(writer, node, NULL);
}

static void rewrite(struct writer *writer, struct node *node)
{
    /* Code that wraps a node writes it again inside, where the text around a
     * statement cannot be. */

    if (rewriting_of(writer, node)->is_begun) {
        put_node(writer, node);
        return;
    }
    if (wrap(writer, node, AROUND_STATEMENT))
        return;
    const struct source *source = (struct source *)writer;
    struct join join = writer->is_copy ? (struct join){0} : source->joins[node->number];
    struct join meeting = writer->is_copy || rewriting_of(writer, node)->alias
                              ? (struct join){0}
                              : source->meetings[node->number];
    fputs(join.before ? join.before : "", writer->out);
    fputs(meeting.before ? meeting.before : "", writer->out);
    rewriting_of(writer, node)->is_begun = true;
    put_node(writer, node);
    rewriting_of(writer, node)->is_begun = false;
    if (node->form == NODE_DECLARE && !node->operands.count && node->variable->starts_zero)
        put(writer, type_is_number(node->variable->type) || type_is_pointer(node->variable->type)
                        ? " = 0"
                        : " = {}");
    fputs(meeting.after ? meeting.after : "", writer->out);
    fputs(join.after ? join.after : "", writer->out);
}

static void put_prologue(struct writer *writer)
{
    put(writer, writer->as_kernel ? "CLASSERT_ENTER;\n" : "");
    put_companion_variables(writer);
    EACH_CHECK(writer->program, put_prologue, writer);
}

/* The length of a block's brace and of the directives after it, up to the last pragma that has to
 * come first there. */
static size_t opening_length(const char *block)
{
    static const char first[] = "#pragma @(OPENCL|STDC|clang fp|float_control)*";
    size_t length = 1;
    for (const char *line = block + 1, *end; *(line += strspn(line, " \t\n")) == '#'; line = end) {
        end = strchrnul(line, '\n');
        const char *directive = arena_copy(line, (size_t)(end - line));
        if (!fnmatch(first, directive, FNM_EXTMATCH) ||
            (length > 1 && !fnmatch("#undef *", directive, 0)))
            length = (size_t)(end - block);
        else if (!fnmatch("#pragma *", directive, 0))
            break;
    }
    return length;
}

/* What we add goes into the function's own block, with no new one around the user's code, because
 * `local` variables must be declared in the outermost block. */
static void put_body(struct writer *writer, const struct function *function, bool as_kernel)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes)
        *rewriting_of(writer, node) = (struct rewriting){0};
    struct buffer top;
    writer->top = buffer_open(&top);
    writer->function = function;
    writer->as_kernel = as_kernel;
    writer->names = 0;
    writer->bodies++;
    const char *body = written(writer, "%R", function->body);
    size_t opening = opening_length(body);
    put(writer, "%s\n", arena_copy(body, opening));
    if (function->needs_context)
        put_prologue(writer);
    put(writer, "%s", buffer_close(&top));
    fwrite(body + opening, 1, strlen(body) - opening - 1, writer->out);
    if (function->needs_context)
        EACH_CHECK(writer->program, put_epilogue, writer);
    put(writer, as_kernel && function->needs_context ? "CLASSERT_LEAVE }" : "}");
}

/* The bodies that a variant's kernel does not reach are left out, or the driver
 * would build them. Only a kernel has its `parameters` given. */
static void put_body_if_reached(struct writer *writer, const struct function *function,
                                const char *parameters)
{
    const bool as_kernel = parameters;
    if (as_kernel)
        put(writer, "\n#if CLASSERT_KERNEL < 0 || CLASSERT_KERNEL == %l\n",
            (long long)(function->entry - writer->program->table->kernels.at));
    else
        put(writer, "\n#if CLASSERT_KERNEL < 0 || CLASSERT_REACHES_%d\n", (int)function->number);
    if (as_kernel) {
        function->entry->body_start = (unsigned)ftell(writer->out);
        EACH_CHECK(writer->program, put_before_body, writer, function, parameters);
    }
    put_body(writer, function, as_kernel);
    if (as_kernel)
        function->entry->body_end = (unsigned)ftell(writer->out);
    put(writer, "\n#else\n;\n#endif\n");
}

static void put_called_copy(struct writer *writer, const struct declaration *declaration)
{
    const struct function *function = declaration->function;
    put(writer, "%s\nvoid " CALLED "%s", declaration->defines ? "" : ";", function->name);
    put_parameters(writer, function, declaration->signature, false);
    put(writer, function->must_be_inlined ? ALWAYS_INLINE : "");
    if (declaration->defines)
        put_body_if_reached(writer, function, NULL);
}

/* Whether a function is static, and may be given a local address. A small struct is passed as its
 * members, so it counts too. */
static bool is_static_with_local(const struct function *function)
{
    enum { SMALL = 16 };
    if (clang_getCursorLinkage(function->cursor) != CXLinkage_Internal)
        return false;
    EACH (struct variable, parameter, function->parameters) {
        const struct type *type = parameter->type;
        if (type_is_pointer(type) ? space_may_be_local(type->element->space)
                                  : type_is_record(type) && type->size <= SMALL)
            return true;
    }
    return false;
}

/* Whether the function takes or returns a vector of three lanes. */
static bool passes_threes(const struct function *function)
{
    bool passes = function->result.type->lanes == 3;
    EACH (struct variable, parameter, function->parameters)
        passes |= parameter->type->lanes == 3;
    return passes;
}

/* Writes part of a function's declaration. A noinline there would beat our always_inline. */
static void put_attributes(struct writer *writer, const struct function *function, unsigned start,
                           unsigned end)
{
    const char *text = writer->program->unit->text;
    bool inlined = function->must_be_inlined || is_static_with_local(function);
    for (unsigned at = inlined ? start : end, next; at < end; at = next) {
        size_t length = word_length(text + at);
        next = (unsigned)((length ? text + at + length : source_skip(text + at)) - text);
        if (length && !fnmatch("?(__)noinline?(__)", arena_copy(text + at, length), FNM_EXTMATCH)) {
            put_text(writer, start, at);
            put(writer, function->must_be_inlined ? "" : "CLASSERT_NOINLINE_WITH_LOCAL");
            start = next;
        }
    }
    put_text(writer, start, end);
}

static void put_declaration(struct writer *writer, const struct declaration *declaration)
{
    const struct function *function = declaration->function;
    bool as_kernel = function->is_kernel && function->reached;
    struct buffer list;
    FILE *out = writer->out;
    writer->out = buffer_open(&list);
    put_parameters(writer, function, declaration->signature, as_kernel);
    const char *parameters = buffer_close(&list);
    fputs(parameters, writer->out = out);
    put_attributes(writer, function, declaration->signature.close + 1,
                   declaration->defines ? function->body_start : declaration->end);
    if (declaration->defines && as_kernel) {
        long long number = function->entry - writer->program->table->kernels.at;
        put(writer, "\n#ifdef CLASSERT_WIDTH_%l\nCLASSERT_ASK_WIDTH(CLASSERT_WIDTH_%l)\n#endif",
            number, number);
        put_body_if_reached(writer, function, parameters);
    } else if (declaration->defines && function->reached) {
        put(writer, function->must_be_inlined ? ALWAYS_INLINE : "");
        put(writer, is_static_with_local(function) ? " CLASSERT_STATIC_WITH_LOCAL " : "");
        put(writer, passes_threes(function) ? " CLASSERT_WITH_THREES " : "");
        put_body_if_reached(writer, function, NULL);
    } else if (declaration->defines) {
        put(writer, ";");
    }
    if (as_kernel && function->callers.count)
        put_called_copy(writer, declaration);
}

static void put_choices(struct writer *writer)
{
    const struct program *program = writer->program;
    put(writer, "#ifndef CLASSERT_KERNEL\n#define CLASSERT_KERNEL -1\n");
    for (int word = 0; word * 32 < program->proofs; word++)
        put(writer, "#define CLASSERT_PROOFS_%d 0\n", word);
    EACH (struct function, kernel, program->kernels) {
        struct list reach = kernel->reached ? calls_reach(program, kernel) : (struct list){0};
        if (reach.count > 1)
            put(writer, "#elif CLASSERT_KERNEL == %d\n", (int)kernel_at);
        EACH (struct function, function, reach)
            if (function != kernel)
                put(writer, "#define CLASSERT_REACHES_%d 1\n", (int)function->number);
    }
    put(writer, "#endif\n");
}

static void put_prelude(struct writer *writer)
{
    const struct program *program = writer->program;
    size_t most_pointers = 0;
    bool barriers = false;
    EACH (struct function, kernel, program->kernels) {
        barriers |= kernel->has_barrier;
        if (pointer_parameters(kernel) > most_pointers)
            most_pointers = pointer_parameters(kernel);
    }
    put_choices(writer);
    put(writer, "#define CLASSERT_GENERIC %d\n#define CLASSERT_BARRIERS %d\n", program->generic,
        barriers);
    put(writer, "#define CLASSERT_PARTS_LANES (0");
    EACH (const struct check, check, program->active)
        if (check->parts_lanes)
            put(writer, " || %s", check->parts_lanes);
    put(writer, ")\n");
    put_companion_settings(writer);
    EACH_CHECK(program, put_settings, writer);

    put(writer, "#define CLASSERT_EACH_CHECK(part)");
    EACH (const struct check, check, program->active)
        if (check->state)
            put(writer, " CLASSERT_%s_##part", check->name);
    put(writer, "\n%s", device_first);
    EACH (const struct check, check, program->active)
        put(writer, "%s", check->state ? check->state : "");
    put(writer, "%s", device_core);
    EACH (const struct check, check, program->active)
        put(writer, "%s", check->code ? check->code : "");
    for (int pointers = 0; pointers <= (int)most_pointers; pointers++)
        put(writer, "typedef struct { ulong word[%d]; } classert_launch%d;\n",
            CLASSERT_WORDS_FOR(pointers), pointers);
}

/* Where the declaration that has its name at `name` starts: after the last one before it, and after
 * any directives. */
static unsigned start_of_declaration(const char *text, unsigned from, unsigned name)
{
    const char *start = text + from;
    int depth = 0;
    for (const char *at = start; at < text + name;
         at = *at == '#' ? strchrnul(at, '\n') : source_skip(at)) {
        depth += (*at == '{') - (*at == '}');
        start = *at == ';' && !depth ? at + 1 : start;
    }
    while (*(start += strspn(start, " \t\n")) == '#')
        start = strchrnul(start, '\n');
    return (unsigned)(start - text);
}

/* The functions that its guards call go right before it, where the same extensions are enabled. */
static void put_with_outlines(struct writer *writer, const struct declaration *declaration,
                              unsigned from)
{
    static const char next_unit[] = "#if " UNIT_MACRO;
    const char *text = writer->program->unit->text;
    unsigned start = start_of_declaration(text, from, declaration->signature.open);
    if (memmem(text + from, start - from, next_unit, strlen(next_unit)))
        outlines_forget();
    put_text(writer, from, start);

    struct buffer function;
    writer->outlined = writer->out;
    writer->out = buffer_open(&function);
    put_attributes(writer, declaration->function, start, declaration->signature.open);
    put_declaration(writer, declaration);
    writer->out = writer->outlined;
    struct kernel_entry *entry = declaration->function->entry;
    if (entry && declaration->defines) {
        entry->body_start += (unsigned)ftell(writer->out);
        entry->body_end += (unsigned)ftell(writer->out);
    }
    put(writer, "%s", buffer_close(&function));
}

const char *source_write(struct program *program)
{
    struct buffer twin;
    struct source source = {{.out = buffer_open(&twin), .program = program, .rewrite = rewrite},
                            joins_find(program),
                            lockstep_find(program)};
    struct writer *writer = &source.writer;
    writer->rewritings = arena_new(program->node_count * sizeof *writer->rewritings);
    put_prelude(writer);
    unsigned at = 0;
    EACH (struct declaration, declaration, program->declarations) {
        if (declaration->signature.open < at)
            continue;
        put_with_outlines(writer, declaration, at);
        at = declaration->defines ? declaration->function->body_end : declaration->end;
    }
    put_text(writer, at, (unsigned)program->unit->size);
    return buffer_close(&twin);
}
