/* What host and device agree on for the uninit check. Like sites/layout.h, it is both C and OpenCL
 * C.
 *
 * These are its hidden arguments:
 *   for each buffer that has CLASSERT_SHADOW_PASSED: its shadow, and a ulong that is 1 + its offset
 *     there, or 0 if it has none
 *   for each such local argument, in its turn: a ulong, the first of its cells
 *   if the kernel has local cells: memory for them, and a ulong, their count in one group or else 0
 */
#ifndef CLASSERT_UNINIT_LAYOUT_H
#define CLASSERT_UNINIT_LAYOUT_H

/* The flags of a kernel's entry in the site table. */
enum {
    CLASSERT_HAS_LOCAL_CELLS = 1,
    CLASSERT_HAS_UNWRITTEN_VARIABLES = 2, /* private ones */
    CLASSERT_WRITES_ANYWHERE = 4,         /* it may write to SVM that is no argument */
    CLASSERT_OWN_MEMORY_DATA_FREE = 8,    /* data decides no access to those, nor to local memory */
};

/* The flags of its objects there, which are its pointer parameters. One more may come first, whose
 * `bytes` are the count of the cells of all its local variables. */
enum {
    CLASSERT_SHADOW_PASSED =
        1, /* without this, the twin may write in a way that it cannot follow */
    CLASSERT_SHADOW_READ = 2,
    CLASSERT_SHADOW_TAKES_COPIES = 4,  /* the twin may copy unwritten bytes there from a buffer */
    CLASSERT_READ_BY_DATA = 16,        /* data decides whether or where some read of it is made */
    CLASSERT_SHADOW_TAKES_STRUCTS = 8, /* the twin may store a partly unwritten struct there */
};

/* The bits of a variant's setting. */
#define CLASSERT_NOTHING_UNWRITTEN 1 /* no read can find a mark, so only stores have code */
#define CLASSERT_CELLS_FIT \
    2 /* local memory has room for its own cells, which are otherwise global */
/* With NOTHING_UNWRITTEN: that is only what an earlier launch found. So reads of buffers are
 * tested, and one that does find unwritten bytes is reported as a gap. */
#define CLASSERT_TESTS_READS 4

/* A flag of an argument, which only proofs see: some of its bytes may be unwritten. */
enum { CLASSERT_HAS_SHADOW = 1 << 23 };

/* The values of a record. Each is 0 if it is not known. */
enum {
    CLASSERT_UNINIT_OBJECT, /* 1 + an index in the site table's objects */
    CLASSERT_UNINIT_CELL,   /* 1 + the offset of the read there, in that object's cell_size */
    CLASSERT_UNINIT_VALUES,
};

#endif
