/* The program as the checks see it: libclang's tree with its quirks ironed out. Every node knows
 * its stretch of the unit's text, which is what the twin is made of. */
#ifndef CLASSERT_INSTRUMENT_TREE_H
#define CLASSERT_INSTRUMENT_TREE_H

#include "instrument/arena.h"
#include "instrument/types.h"
#include "instrument/unit.h"

#include <assert.h>
#include <stdint.h>

enum form {
    NODE_OTHER,    /* operands may or may not be evaluated, in any order */
    NODE_CONSTANT, /* a literal, an enumerator, sizeof, or a macro left for the driver */
    NODE_STRING,
    NODE_VARIABLE,
    NODE_PARENS,
    NODE_IMPLICIT, /* a conversion, a read or an array's decay */
    NODE_CAST,
    NODE_UNARY,
    NODE_DEREFERENCE,
    NODE_ADDRESS,
    NODE_STEP, /* ++ and -- */
    NODE_BINARY,
    NODE_LOGICAL,
    NODE_COMMA,
    NODE_ASSIGN,
    NODE_UPDATE, /* += and its like */
    NODE_CONDITIONAL,
    NODE_SUBSCRIPT, /* the base is operand 0, even in i[a] */
    NODE_MEMBER,
    NODE_SWIZZLE,
    NODE_CALL, /* the operands are its arguments */
    NODE_LIST, /* an initialiser list, or a compound or vector literal */

    NODE_BLOCK,
    NODE_DECLARE, /* of one variable; the operand is its initialiser */
    NODE_PROTOTYPE,
    NODE_IF,
    NODE_LOOP, /* operands as in enum loop_part */
    NODE_SWITCH,
    NODE_CASE,
    NODE_LABEL,
    NODE_GOTO,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN,
    NODE_ASM,
    NODE_EMPTY,
};

enum loop_part { LOOP_START, LOOP_TEST, LOOP_STEP, LOOP_BODY, LOOP_PARTS };

/* What the prover knows of a value, as terms. An integer has only `term`. For a pointer or an
 * lvalue, `term` is its offset in an object, and all this is so only if `given` holds. */
struct value {
    uint32_t term, size, address, flags, given;
};

struct node {
    enum form form;
    char op[4];
    unsigned start, end;
    const struct type *type;
    struct node *parent;
    struct list operands; /* those that are evaluated */
    struct list pieces;   /* all children, in the order of the text */

    bool constant;    /* the compiler folds it, and it has no effect */
    bool has_number;  /* `number` is an integer constant's value */
    bool postfix;     /* of a step; of a loop, that the test comes last */
    bool open_array;  /* a member that code may run past on purpose */
    long long number; /* or the offset of a member or a goto's label; or a constant ?:'s arm */
    const char *name; /* of a call's function or a member; a string's bytes */
    struct variable *variable;
    struct function *function; /* of a prototype, or a call to the user's code */

    struct guard *memory_guard, *value_guard;
    struct value value, place;

    const char *alias;   /* written in this node's stead */
    const char *deliver; /* the companion to set to this pointer's object */
};

struct variable {
    const char *name;
    const struct type *type;
    struct function *function; /* NULL if it outlives a call */
    int parameter;             /* its position, or -1 */
    size_t slot;               /* its position in the function's variables */
    bool escapes;              /* it can change without being named */
    bool assigned;             /* after its declaration */
    bool constant;
    bool maybe_unknown; /* a pointer that may have no known object */
};

/* The offsets in a function's declaration that hidden parameters go between. */
struct signature {
    unsigned open, close;
};

struct function {
    const char *name;
    size_t number;
    unsigned at;       /* the offset of its name */
    struct node *body; /* NULL until a kernel is seen to reach it */
    unsigned body_start, body_end;
    CXCursor cursor;
    struct list parameters, variables;
    struct variable result; /* stands for a returned pointer */
    struct list calls;      /* its own, to the user's functions */
    struct list callers;    /* the calls of it, each with its first path in `number` */
    struct list guards;
    size_t node_count;
    uint64_t paths;

    bool is_kernel;
    bool has_labels; /* or cases that are not directly in their switch */
    bool has_barrier;
    bool reached;         /* by a kernel that is checked */
    bool needs_context;   /* it takes hidden parameters */
    const char *obstacle; /* why a kernel that reaches it cannot be checked */
    json_t *entry;        /* a kernel's, in the site table */
};

/* A function's prototype or definition at program scope. */
struct declaration {
    struct function *function;
    struct signature signature;
    unsigned end;
    bool defines;
};

struct program {
    const struct unit *unit;
    unsigned checks;
    bool separate; /* it is compiled to be linked with others */
    struct list declarations, functions, kernels;
    struct list reached;    /* callees before their callers */
    struct list prototyped; /* names that the user declares and does not define */
    bool stateful, open, generic;
    bool tracks_pointers, resolves_strays;
    int proofs;
    long long unseen_accesses; /* those that no guard could be put on */
    json_t *table;
};

static inline struct node *operand(const struct node *node, size_t index)
{
    assert(index < node->operands.count && node->operands.items);
    return node->operands.items[index];
}

static inline struct node *last_operand(const struct node *node)
{
    return operand(node, node->operands.count - 1);
}

/* `choices` is a list of operators such as "+ -". */
bool node_op_is(const struct node *node, const char *choices);

struct node *without_parens(const struct node *node);

/* Without parentheses and implicit conversions: what the user wrote. */
struct node *as_written(const struct node *node);

/* The nearest ancestor that is not parentheses. */
struct node *consumer(const struct node *node);

/* Whether an lvalue is what its consumer assigns, updates or steps. */
bool node_is_target(const struct node *node);

/* The variable that an assignment, update, step or declaration sets as a whole, or NULL. */
struct variable *node_sets(const struct node *node);

/* Whether it is the left side of a comma. */
bool node_is_discarded(const struct node *node);

bool node_is_null(const struct node *node);

/* Its text, on one line and cut to a length that a report can show. */
const char *node_text(const struct program *program, const struct node *node);

/* The evaluated nodes of a subtree, parents first. */
struct list node_walk(const struct node *root);

/* Whether the analyses can follow every change of a variable. */
static inline bool variable_is_followed(const struct variable *variable)
{
    return variable->function && !variable->escapes;
}

struct signature signature_at(const struct unit *unit, unsigned name);

#endif
