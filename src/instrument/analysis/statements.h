/* How statements nest, where their jumps lead, and how text can be put around them. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_STATEMENTS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_STATEMENTS_H

#include "instrument/model/tree.h"

/* Sets of these are bit masks. */
enum jump { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4, JUMP_GOTO = 8 };

/* Returns 0 for a node that is no jump. */
enum jump jump_kind(const struct node *node);

/* The statement that ends where a jump from here arrives: a loop or a switch, a loop's body, or the
 * function's body, which also stands in for a goto's label. */
struct node *jump_target(const struct node *from, enum jump kind);

/* The kinds of the jumps under `root` that arrive beyond the end of `statement`. */
unsigned jumps_beyond(const struct node *root, const struct node *statement);

bool is_inside(const struct node *node, const struct node *outer);

struct list gotos_and_cases(const struct function *function);

/* Whether one of a function's gotos and cases leads into this stretch of its text from outside. */
bool is_entered(const struct list *jumps, unsigned start, unsigned end);

/* The condition by which a statement or an operator chooses what runs next, or NULL. */
struct node *test_of(const struct node *node);

/* NODE_BLOCK stands for these, for a loop with hints, and for a statement expression. */
bool is_braced(const struct program *program, const struct node *node);
bool is_declaration(const struct node *node);

bool is_label(const struct node *node);
struct node *after_labels(const struct node *statement);

/* A loop with the pragmas and attributes that must stay right before it. */
struct node *with_hints(const struct program *program, const struct node *statement);

/* A statement's text does not include its semicolon. So one that has a semicolon can be replaced by
 * a statement expression, and any other by a block. */
bool has_semicolon(const struct program *program, const struct node *statement);

/* Whether the node is a loop, or lies in one of its own function. */
bool is_in_loop(const struct node *node);

#endif
