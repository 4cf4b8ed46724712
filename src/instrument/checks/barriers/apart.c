/* A copy stands right after its vote, where all the variables are in scope. It starts in the middle
 * of the statements around it, so it first ends the turn that each loop is in:
 *
 *   while (t) { a; SPLIT; b; }    has the copy    do { b; } while ((more = 1, 0));
 *                                                 if (more) while (t) { a; SPLIT; b; }
 */
#include "instrument/checks/barriers/barriers.h"

#include <string.h>

struct split_writing splitting;

const char *meeting_label(const struct split *split)
{
    return arena_format("classert_met%u", split->node->number);
}

const char *held_name(const struct split *split)
{
    return arena_format("classert_held%u", split->node->number);
}

const char *in_place_of(const struct writer *writer, const struct node *statement, const char *text)
{
    return arena_format(has_semicolon(writer->program, statement) ? "({ %s; })" : "{ %s }", text);
}

static bool returns_value(const struct writer *writer)
{
    return writer->function->result.type->category != TYPE_VOID;
}

static const char *return_text(const struct writer *writer)
{
    return writer->as_kernel       ? "CLASSERT_RETURN"
           : returns_value(writer) ? "return " RETURNED
                                   : "return";
}

/* The split at whose node's end a jump from here has to stop, or NULL. */
static const struct split *holder_of(const struct node *from, enum jump kind)
{
    const struct split *holder = splitting.copying ? splitting.copying->meeting : splitting.holding;
    return holder && !is_inside(jump_target(from, kind), holder->node) ? holder : NULL;
}

static const char *hold_text(const struct split *holder, enum jump kind)
{
    return arena_format("%s = %d; goto %s", held_name(holder), kind, meeting_label(holder));
}

/* A continue that only some work-items take must not skip a vote at the end of the loop's body. */
static const char *continue_text(const struct writer *writer, const struct node *from)
{
    const struct split *vote = vote_at_end(jump_target(from, JUMP_CONTINUE));
    return vote && !writer->is_copy ? arena_format("goto %s", meeting_label(vote)) : NULL;
}

bool write_held_jump(struct writer *writer, struct node *node)
{
    enum jump kind = jump_kind(node);
    const struct split *holder = kind ? holder_of(node, kind) : NULL;
    const char *onward = kind == JUMP_CONTINUE ? continue_text(writer, node) : NULL;
    if (!holder) {
        put(writer, "%s", onward ? onward : "");
        return onward;
    }
    put(writer, "({ ");
    if (node->operands.count)
        put(writer, returns_value(writer) ? RETURNED " = (%N); " : "%N; ", operand(node, 0));
    put(writer, "%s; })", hold_text(holder, kind));
    return true;
}

const char *held_jumps(struct writer *writer, const struct split *split, const char *held)
{
    const char *text = "", *onward = continue_text(writer, split->node);
    for (enum jump kind = JUMP_BREAK; kind <= JUMP_RETURN; kind *= 2) {
        const struct split *holder = holder_of(split->node, kind);
        if (split->jumps & kind)
            text = arena_format("%sif (%s == %d) { %s; } ", text, held, kind,
                                holder                  ? hold_text(holder, kind)
                                : kind == JUMP_BREAK    ? "break"
                                : kind == JUMP_CONTINUE ? (onward ? onward : "continue")
                                                        : return_text(writer));
    }
    return text;
}

static const char *afresh(struct writer *writer, struct node *node)
{
    start_afresh(writer, node);
    return written(writer, "%N", node);
}

/* A loop from the middle of a turn on. `rest` is the rest of that turn. A loop with two entries
 * crashes PoCL. Its optimiser would make one of a flag for the first turn, and without the join it
 * would make one by merging the two turns' common ends. */
static const char *loop_resumed(struct writer *writer, struct node *loop, const char *rest)
{
    struct node *start = operand(loop, LOOP_START);
    const char *more = new_name(writer);
    const char *next = loop->tests_last
                           ? arena_format("if (%s)", afresh(writer, operand(loop, LOOP_TEST)))
                           : arena_format("%s;", afresh(writer, operand(loop, LOOP_STEP)));
    start_afresh(writer, loop);
    if (start->form != NODE_EMPTY)
        rewriting_of(writer, start)->alias = start->form == NODE_BLOCK ? ";" : " ";
    return written(
        writer,
        "{ int %s = 0; do {\n%s } while ((%s = 1, 0)); if (%s) { %s { CLASSERT_JOIN %N; } } }",
        more, rest, more, more, next, loop);
}

/* `text` stands for `node`. Returns what stands for its parent, from there on. */
static const char *with_rest(struct writer *writer, const struct node *node, const char *text)
{
    struct node *parent = node->parent;
    if (parent->form == NODE_LOOP)
        return loop_resumed(writer, parent, text);
    if (parent->form == NODE_SWITCH)
        return arena_format("switch (0) { default: %s }", text);
    if (parent->form != NODE_BLOCK)
        return text;
    struct buffer block;
    fprintf(buffer_open(&block), "{ %s ", text);
    EACH (struct node, later, parent->operands)
        if (later->start > node->start)
            fprintf(block.out, "\n%s;", afresh(writer, after_labels(later)));
    fputs(" }", block.out);
    return buffer_close(&block);
}

/* The split's own statement, from its test on. */
static const char *after_test(struct writer *writer, const struct split *split, const char *value)
{
    struct node *node = split->node;
    if (node->form != NODE_LOOP) {
        rewriting_of(writer, split->test)->alias = value;
        return written(writer, "%N;", node);
    }
    if (node->tests_last)
        return arena_format("if (%s) %s;", value, afresh(writer, node));
    const char *turn = arena_format("%s;", afresh(writer, operand(node, LOOP_BODY)));
    return arena_format("if (%s) %s", value, loop_resumed(writer, node, turn));
}

static void share_rewritings(struct writer *copy, const struct writer *writer,
                             const struct node *node)
{
    *rewriting_of(copy, node) = *rewriting_of(writer, node);
    EACH (struct node, inner, node->pieces)
        share_rewritings(copy, writer, inner);
}

const char *apart_copy(struct writer *writer, const struct split *split, const char *value)
{
    struct writer together = *writer;
    splitting.copying = split;
    writer->is_copy = true;
    writer->rewritings = arena_new(writer->program->node_count * sizeof *writer->rewritings);
    /* What is around an operator may already have asked things of it, such as a companion. */
    if (split->node->form < NODE_BLOCK)
        share_rewritings(writer, &together, split->node);
    const char *text =
        split->test ? after_test(writer, split, value) : held_jumps(writer, split, value);
    for (const struct node *node = split->node; node != split->end; node = node->parent)
        text = with_rest(writer, node, arena_format("{ %s }", text));
    if (!split->end->parent)
        text = arena_format("%s %s;", text, return_text(writer));
    else if (split->meeting && split->end->parent->form == NODE_LOOP)
        text = arena_format("do { %s } while (0);", text);
    if (split->meeting)
        text = arena_format("%s goto %s;", text, meeting_label(split->meeting));
    splitting.copying = NULL;
    writer->is_copy = false;
    writer->rewritings = together.rewritings;
    return text;
}
