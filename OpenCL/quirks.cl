/* What a twin does to get around the drivers' compilers, each with its reason. The other device
 * files use these macros. assert.cl stands alone, and so has its own.
 *
 * These quirks shape the code itself, and have no macro:
 *
 *   Ids            PoCL inlines every function that asks for a work-item's id. So the functions
 * that are kept out of line, to keep a twin small, ask for none. Companions     A pointer's object
 * is a struct of scalars. A vector that holds a local array's address crashes the compilers of
 * rusticl and Oclgrind. Large structs  A CPU device keeps each temporary once for every work-item
 * of a group, which can overflow its stack. So a large struct is copied with no temporary. Async
 * copies   PoCL 6 may miscompile a copy whose count is computed. So one that fits is made with the
 * count as the user wrote it. Vector width   Intel's CPU compiler rounds otherwise in vectorised
 * code than in scalar code. So the runtime defines CLASSERT_WIDTH_N as the width that kernel N had
 * in the original, and the twin's kernel asks for it with intel_vec_len_hint. Constants rusticl
 * warns on the host's standard error if constant memory is first read inside a loop. So probe.cl
 * reads it once before. */

/* Some drivers ignore -w, and count their warnings on the host's standard error. */
#pragma clang diagnostic ignored "-Weverything"

/* OpenCL C 1.1 has no static functions. */
#if __OPENCL_C_VERSION__ >= 120
#define CLASSERT_STATIC static
#else
#define CLASSERT_STATIC
#endif
#define CLASSERT_INLINE CLASSERT_STATIC __attribute__((always_inline))
#define CLASSERT_OUT_OF_LINE CLASSERT_STATIC __attribute__((noinline))
#define CLASSERT_RARELY(condition) __builtin_expect(!!(condition), 0)

/* rusticl, which undefines __SPIR__, warns on the host's standard error if a kernel first asks for
 * its range under a condition. Elsewhere, asking early would only take registers. */
#if (defined(__SPIR64__) || defined(__SPIR32__)) && !defined(__SPIR__)
#define CLASSERT_EARLY_IDS
#endif

/* Where a kernel starts with `if (id == n)`, Intel's CPU compiler moves the later uses of that id
 * out of their own conditions. A side effect before the test keeps it from trying. */
#ifdef cl_intel_vec_len_hint
#define CLASSERT_FIRST_EFFECT volatile int classert_effect = 0
#else
#define CLASSERT_FIRST_EFFECT
#endif

/* classert_address(pointer) is a pointer's address as a number. */
#define CLASSERT_ADDRESS_IN(space, through)                               \
    CLASSERT_INLINE __attribute__((overloadable)) ulong classert_address( \
        const volatile space void *pointer)                               \
    {                                                                     \
        return (ulong)(through)pointer;                                   \
    }

#ifdef cl_intel_vec_len_hint
/* The vectoriser of Intel's CPU runtime crashes on the number of a private pointer, unless that
 * goes by way of memory. */
CLASSERT_INLINE __attribute__((overloadable)) ulong classert_address(const volatile void *pointer)
{
    volatile ulong address = (ulong)pointer;
    return address;
}
CLASSERT_ADDRESS_IN(__global, ulong)
CLASSERT_ADDRESS_IN(__local, ulong)
CLASSERT_ADDRESS_IN(__constant, ulong)
#elif CLASSERT_GENERIC
/* A pointer's number changes when it becomes generic, so where it can, it always does. It cannot on
 * PoCL 3, whose OpenCL C 2.0 lacks that space although its macros promise it. */
#define CLASSERT_WIDEST                                                                         \
    __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(int *, __private int *), 0UL, \
                                     (const volatile void *)0))
CLASSERT_ADDRESS_IN(, ulong)
CLASSERT_ADDRESS_IN(__global, CLASSERT_WIDEST)
CLASSERT_ADDRESS_IN(__local, CLASSERT_WIDEST)
CLASSERT_ADDRESS_IN(__constant, ulong)
#else
#define classert_address(pointer) ((ulong)(pointer))
#endif
