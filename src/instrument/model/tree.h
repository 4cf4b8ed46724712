/* The program as the checks see it: a syntax tree that is built from libclang's, without that
 * one's oddities. Every node knows its start and end in the unit's text, which makes the twin. */
#ifndef CLASSERT_INSTRUMENT_MODEL_TREE_H
#define CLASSERT_INSTRUMENT_MODEL_TREE_H

#include "instrument/model/arena.h"
#include "instrument/model/builtins.h"
#include "instrument/model/types.h"
#include "instrument/model/unit.h"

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
    NODE_CALL, /* the operands are the call's arguments */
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

struct node {
    enum form form;
    char op[4];
    unsigned start, end;
    /* Unique in the program; the index of the node in a pass's own array of notes. */
    unsigned number;
    const struct type *type;
    struct node *parent;
    struct list operands; /* the children that are evaluated */
    struct list pieces;   /* all children, in the order of the text */
    struct list guards;   /* outermost first */

    bool constant; /* the compiler folds the node, which has no side effect */
    bool has_integer;
    long long integer;             /* the value of an integer constant, with `has_integer` */
    struct variable *variable;     /* the variable that the node names or declares, or NULL */
    struct function *function;     /* the user's function that is called or declared, or NULL */
    const struct builtin *builtin; /* for a call of any other function; else NULL */

    union {
        /* NODE_STRING, or a NODE_VARIABLE that names a constant one; NULL if they are not known */
        const char *bytes;
        bool postfix;                /* NODE_STEP */
        int chosen_arm;              /* NODE_CONDITIONAL: 1 or 2 for a constant condition, else 0 */
        bool tests_last;             /* NODE_LOOP: true for a do loop */
        unsigned label_at;           /* NODE_GOTO: the offset of the label in the text */
        struct {                     /* NODE_MEMBER */
            long long member_offset; /* in bytes, or -1 if not known */
            bool open_array;         /* an array that code may run past on purpose */
        };
        struct { /* an expression of type sampler_t */
            /* The parameter that the sampler is a copy of, or NULL. */
            const struct variable *parameter;
            unsigned mode; /* otherwise one of layout.h's CLASSERT_SAMPLER_* */
        } sampler;
        struct {                 /* NODE_CALL */
            const char *callee;  /* the function's name */
            unsigned first_path; /* added to the number of a chain of calls; see calls.h */
        };
    };
};

/* Memory that a pointer can lead into: a variable's own, or what a kernel's parameter is given. */
struct pointee {
    struct variable *variable;
    bool is_argument;
};

struct pointees {
    struct list known; /* of struct pointee */
    bool any_unknown;
};

struct variable {
    const char *name;
    const struct type *type;
    struct function *function; /* NULL for a variable that outlives a call, such as a local one */
    int parameter;             /* the position among the function's parameters, or -1 */
    size_t slot;               /* the position among the function's variables */
    bool escapes;       /* the variable can change without being named, as through a pointer */
    bool assigned;      /* somewhere after the declaration */
    bool constant;      /* the variable is const, with a constant initialiser */
    bool holds_address; /* an integer that may have been made from a pointer */
    bool starts_zero;   /* the twin zeroes the variable, which has no initialiser */
    struct pointees pointees;  /* of a pointer: see analysis/flows.h */
    struct pointee *own;       /* the variable's own memory, once its address is taken */
    struct node *address_from; /* the one pointer that an integer is ever made from, or NULL */
};

/* The offsets of the parentheses around a function's parameters. */
struct signature {
    unsigned open, close;
};

struct function {
    const char *name;
    size_t number;
    unsigned at;       /* the offset of the function's name */
    struct node *body; /* NULL until a kernel is seen to reach the function */
    unsigned body_start, body_end;
    CXCursor cursor;
    struct list parameters, variables;
    struct variable result; /* stands for a returned pointer */
    struct list calls;      /* the nodes that call the user's functions */
    struct list callers;    /* a struct caller for each call of this function */
    struct list guards;
    size_t node_count;

    uint64_t paths; /* how many chains of calls lead to this function */

    bool is_kernel;
    bool has_labels; /* the body has a label, or a case that is not directly in its switch */
    bool has_barrier;
    bool must_be_inlined;
    bool has_footprint; /* hazards are looked for, and the body may touch a buffer or an image */
    bool called_for_all_lanes;  /* a vector condition may discard the result of some call */
    bool reached;               /* by a kernel that is checked */
    bool needs_context;         /* the function takes hidden parameters */
    const char *why_unchecked;  /* why no kernel that reaches the function can be checked */
    struct kernel_entry *entry; /* a kernel's, in the site table */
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
    unsigned checks;    /* a mask of kinds */
    struct list active; /* a struct check for each check that has work to do */
    bool separate;      /* the program is compiled to be linked with others */
    struct list declarations, functions, kernels;
    struct list reached;    /* callees before their callers */
    struct list prototyped; /* names that the user declares and does not define */
    unsigned node_count;
    bool stateful;        /* the program has variables that outlive a launch */
    bool open_world;      /* pointers may rightly lead outside a kernel's arguments */
    bool generic;         /* the program was parsed with the generic address space */
    bool tracks_pointers; /* some guard needs a pointer's object, so pointers get companions */
    bool keeps_pointers;  /* pointers are also followed through private memory */
    bool loses_pointers;  /* the object of some pointer is unknown, maybe of a kept one too */
    bool resolves_strays; /* some pointer's object has to be looked up among the kernel's buffers */
    int proofs;           /* how many guards a launch may take out */
    long long unseen_accesses; /* how many accesses no guard could be put on */
    bool reads_stay;           /* some check has to see each read where it stands */
    struct site_table *table;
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

/* Whether the node calls a built-in that has any of these traits, or that has this shape. */
static inline bool builtin_has(const struct node *node, unsigned traits)
{
    return node->builtin && node->builtin->traits & traits;
}

static inline bool builtin_touches(const struct node *node, enum touch_shape shape)
{
    return node->builtin && node->builtin->shape == shape;
}

/* For the few built-ins that are like no other. */
bool builtin_is(const struct node *node, const char *name);

/* The argument that a built-in stores in memory, or NULL. */
struct node *stored_operand(const struct node *call);

/* The lvalue that an assignment, update or step changes; NULL for any other node. */
struct node *target_of(const struct node *node);

/* Whether an expression can be evaluated once more, with no effect. */
bool node_is_repeatable(const struct node *root);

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

/* Whether the node is the left side of a comma. */
bool node_is_discarded(const struct node *node);

/* Whether the node's value is surely unused, because the node is a whole statement. */
bool node_is_statement(const struct node *node);

bool node_is_null(const struct node *node);

/* Whether the node is an as_T. */
bool takes_bits(const struct program *program, const struct node *node);

/* The node's text, on one line and cut to a length that a report can show. */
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
