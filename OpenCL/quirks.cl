/* What a twin does to get around the drivers' compilers, each with its reason. The other device
 * files use these macros. assert.cl stands alone, and so has its own.
 *
 * These quirks shape the code itself, and have no macro:
 *
 * - PoCL inlines every function that asks for a work-item's id. So the functions that it must
 *   keep out of line, to keep a twin small, ask for none.
 * - A vector that holds a local array's address crashes the compilers of rusticl and Oclgrind. So a
 *   pointer's object is a struct of scalars.
 * - A CPU device keeps each temporary once for every work-item of a group, which can overflow its
 *   stack. So a large struct is copied with no temporary.
 * - PoCL 6 may miscompile an async copy whose count is computed. So one that fits is made with the
 *   count as the user wrote it.
 * - PoCL lets a test's quick path skip the rest only if the result is a bool. So those tests
 *   return one.
 * - rusticl 22 loses a work-item that goes round a loop of compare-and-swaps twice, if that loop
 *   has two exits. So it has one.
 * - rusticl warns on the host's standard error if constant memory is first read inside a loop. So
 *   probe.cl reads it once before. */

#ifndef CLASSERT_INLINED
#define CLASSERT_INLINED 0
#endif

/* Some drivers ignore -w, and count their warnings on the host's standard error. */
#pragma clang diagnostic ignored "-Weverything"

/* OpenCL C 1.1 has no static functions, and would build those that nothing calls. */
#if __OPENCL_C_VERSION__ >= 120
#define CLASSERT_STATIC static
#else
#define CLASSERT_STATIC __attribute__((internal_linkage))
#endif
#define CLASSERT_INLINE CLASSERT_STATIC __attribute__((always_inline))
#define CLASSERT_OUT_OF_LINE CLASSERT_STATIC __attribute__((noinline))

/* For what the user's functions call. Such a function has branches, and must not ask for an id. A
 * driver's time to build a kernel grows much faster than its branches do, so only a variant that is
 * built for speed inlines them. */
#if CLASSERT_INLINED
#define CLASSERT_CALLED CLASSERT_INLINE
#else
#define CLASSERT_CALLED CLASSERT_OUT_OF_LINE
#endif

/* When Intel's CPU compiler vectorises a call, it mixes up the lanes of vectors of three that the
 * function takes or returns. So such a function is inlined, also one of the user's that the guards
 * have made too large for the compiler to do so by itself. */
#ifdef cl_intel_vec_len_hint
#define CLASSERT_CALLED_WITH_THREES CLASSERT_INLINE
#define CLASSERT_WITH_THREES __attribute__((always_inline))
#else
#define CLASSERT_WITH_THREES
#define CLASSERT_CALLED_WITH_THREES CLASSERT_CALLED
#endif

#define CLASSERT_RARELY(condition) __builtin_expect(!!(condition), 0)

/* The same, for a test that the compiler cannot fold. NVIDIA moves the rare path out of the way only
 * if it is given the frequencies of both. A branch within the rare path needs its own mark. */
#if defined(CLASSERT_TAKES_FREQUENCIES) && CLASSERT_INLINED
#define CLASSERT_IS_SELDOM __asm__ volatile(".pragma \"frequency 1\";")
#define CLASSERT_SELDOM(condition)                              \
    ({                                                          \
        const bool classert_holds = CLASSERT_RARELY(condition); \
        __asm__ volatile(".pragma \"frequency 1000\";");        \
        if (classert_holds)                                     \
            CLASSERT_IS_SELDOM;                                 \
        classert_holds;                                         \
    })
#else
#define CLASSERT_IS_SELDOM
#define CLASSERT_SELDOM CLASSERT_RARELY
#endif

/* For a rare path that reads what the usual path has read. NVIDIA would otherwise keep those values in
 * registers until then. */
#ifdef __NV_CL_C_VERSION
#define CLASSERT_FORGET_MEMORY __asm__ volatile("" : : : "memory")
#else
#define CLASSERT_FORGET_MEMORY
#endif

/* For a rare path that asks for the work-item's ids. If that were inlined, NVIDIA would keep them
 * in registers from the kernel's start, and run fewer work-items at once. */
#ifdef __NV_CL_C_VERSION
#define CLASSERT_ASKS_IDS CLASSERT_OUT_OF_LINE
#else
#define CLASSERT_ASKS_IDS CLASSERT_INLINE
#endif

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

/* Intel's CPU compiler rounds otherwise in vectorised code than in scalar code, and on its GPUs a
 * kernel can see its sub-group size. So the runtime defines CLASSERT_WIDTH_N as the width that
 * kernel N had in the original, and the twin's kernel asks for the same. */
#ifdef cl_intel_vec_len_hint
#define CLASSERT_ASK_WIDTH(width) __attribute__((intel_vec_len_hint(width)))
#elif defined(cl_intel_required_subgroup_size)
#define CLASSERT_ASK_WIDTH(width) __attribute__((intel_reqd_sub_group_size(width)))
#else
#define CLASSERT_ASK_WIDTH(width)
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

/* a - b, or 0 if b is more. Oclgrind cannot run the saturating subtraction that its optimiser makes
 * of the plain form. It has no macro of its own, but this fits it. */
#if defined(__SPIR__) && !defined(cl_intel_vec_len_hint)
#define CLASSERT_LESS(a, b) select(0UL, (a) - (b), (ulong)((a) > (b)))
#else
#define CLASSERT_LESS(a, b) (((a) > (b) ? (a) : (b)) - (b))
#endif

/* PoCL's CPU devices, which make loops over the work-items out of the code between barriers. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__) && !defined(__NVPTX__)
#define CLASSERT_POCL
#endif

/* PoCL 3 moves a kernel's local arrays into arguments, and misses the uses that its optimiser has
 * by then copied into a static function. */
#ifdef CLASSERT_POCL
#define CLASSERT_STATIC_WITH_LOCAL __attribute__((always_inline))
#define CLASSERT_NOINLINE_WITH_LOCAL
#else
#define CLASSERT_STATIC_WITH_LOCAL
#define CLASSERT_NOINLINE_WITH_LOCAL noinline
#endif

/* For the same reason, an address that may be local must be no constant when it is given to a function
 * of ours. PoCL 7 crashes otherwise. */
#ifdef CLASSERT_POCL
#define CLASSERT_HIDE_LOCAL(address) ((address) + classert_cx->zero)
#else
#define CLASSERT_HIDE_LOCAL(address) (address)
#endif

/* PoCL 7 may read local memory again after a barrier, in place of keeping what it has read before. */
#ifdef CLASSERT_POCL
#define CLASSERT_READ_ONCE volatile
#else
#define CLASSERT_READ_ONCE
#endif

/* A number that differs between work-groups. It is kept in the context where asking for it would
 * have a function inlined. Elsewhere that would only take a register. */
#define CLASSERT_MIX_GROUP (uint)(get_group_id(0) + 83 * get_group_id(1) + 653 * get_group_id(2))
#if defined(CLASSERT_POCL) || !CLASSERT_INLINED
#define CLASSERT_KEEPS_GROUP
#define CLASSERT_GROUP_OF(cx) (cx)->group
#else
#define CLASSERT_GROUP_OF(cx) CLASSERT_MIX_GROUP
#endif

/* Told that there are no NaNs, Intel's compiler folds even a test of a result's bits. */
#if defined(__FAST_RELAXED_MATH__) || __FINITE_MATH_ONLY__
#define CLASSERT_TRUE_BITS(bits)                          \
    ({                                                    \
        volatile __typeof__(bits) classert_bits = (bits); \
        classert_bits;                                    \
    })
#else
#define CLASSERT_TRUE_BITS(bits) (bits)
#endif

/* Before a barrier under a condition, PoCL 7 runs a group's first work-item by itself, and leaves
 * it the global id of another. Its other ids are right. */
#if defined(CLASSERT_POCL) && CLASSERT_BARRIERS
CLASSERT_INLINE size_t classert_global_id(uint axis)
{
    return get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
#undef get_global_id
#define get_global_id(axis) classert_global_id(axis)
#endif

/* On these GPUs a barrier does not wait for work-items that have ended, so a kernel that returns
 * early from some works by luck. Its twin reports that, and leaves the luck as it is. */
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define CLASSERT_BARRIERS_IGNORE_ENDED 1
#else
#define CLASSERT_BARRIERS_IGNORE_ENDED 0
#endif

/* Older compilers hide the sub-group functions without this. */
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

/* PoCL makes a barrier of the whole work-group out of every sub-group function but the block reads
 * and writes. So a work-group's sub-groups have to stay in step there, and no such function can be
 * called once it has split. */
#ifdef CLASSERT_POCL
#define CLASSERT_SUB_GROUPS_IN_STEP 1
#else
#define CLASSERT_SUB_GROUPS_IN_STEP 0
#endif

/* There, and in unoptimised code on Intel's CPU, a sub-group's work-items take turns between two such
 * calls, and one that only some make drags the others along. Elsewhere they are the lanes of a
 * vector, and that call only gives wrong values. */
#if defined(CLASSERT_POCL) || (defined(cl_intel_vec_len_hint) && !defined(__OPTIMIZE__))
#define CLASSERT_LANES_TAKE_TURNS 1
#else
#define CLASSERT_LANES_TAKE_TURNS 0
#endif

/* PoCL miscompiles a barrier under a condition, unless the paths after it meet in one place before
 * they meet those that avoid it: see src/instrument/output/joins.h. CLASSERT_JOIN is such a place.
 * CLASSERT_JOIN_SCOPE puts one at the end of its block, which every jump out of it passes too.
 *
 * A scope also starts with a mark. PoCL adds a barrier there, and if nothing stood between that and
 * a branch, it would add the next one inside an arm of the branch, which only some work-items take.
 *
 * The mark is an intrinsic that gives no instruction and lets a loop be vectorised. Like any call
 * in OpenCL C it is convergent, so it is never copied into the paths that lead to it. */
#if defined(CLASSERT_POCL) && __clang_major__ >= 13
#define CLASSERT_JOINS
/* The cleanup attribute names a function, which needs this extension. PoCL has withdrawn it, and
 * the user's code may disable it again. */
#pragma OPENCL EXTENSION __cl_clang_function_pointers : begin
#pragma OPENCL EXTENSION __cl_clang_function_pointers : end
#define CLASSERT_ALLOW_CLEANUP _Pragma("OPENCL EXTENSION __cl_clang_function_pointers : enable")

__attribute__((nomerge)) void classert_mark(void) __asm__("llvm.sideeffect");

CLASSERT_INLINE void classert_join(__private const char *scope)
{
    classert_mark();
}

#define CLASSERT_PASTE(a, b) a##b
#define CLASSERT_SCOPE_NAME(number) CLASSERT_PASTE(classert_scope, number)
#define CLASSERT_JOIN_SCOPE                                      \
    CLASSERT_ALLOW_CLEANUP char CLASSERT_SCOPE_NAME(__COUNTER__) \
        __attribute__((cleanup(classert_join)));                 \
    classert_mark();
#define CLASSERT_JOIN classert_mark();
#define CLASSERT_OPEN_EXIT __label__ classert_loop_exit;
#define CLASSERT_BREAK goto classert_loop_exit
#define CLASSERT_EXIT classert_loop_exit:;
#else
#define CLASSERT_ALLOW_CLEANUP
#define CLASSERT_JOIN_SCOPE
#define CLASSERT_JOIN
#define CLASSERT_OPEN_EXIT
#define CLASSERT_BREAK break
#define CLASSERT_EXIT
#endif

/* PoCL 5 crashes where an if and an else both end in a branch, as a guard is, and all those paths
 * meet at a barrier. So they are made to meet earlier, at a test that is folded away later. */
#if defined(CLASSERT_STRANDS_BLOCKS) && defined(CLASSERT_JOINS)
CLASSERT_INLINE void classert_meet(void)
{
    if (get_local_id(0) == (size_t)-1)
        classert_mark();
}
#undef work_group_barrier
#undef wait_group_events
#define barrier(...) (classert_meet(), barrier(__VA_ARGS__))
#define work_group_barrier(...) (classert_meet(), _cl_work_group_barrier(__VA_ARGS__))
#define wait_group_events(...) (classert_meet(), _cl_wait_group_events(__VA_ARGS__))
#endif

/* For a long test. On NVIDIA a call would put the whole context in memory, which costs more than the
 * test does, so only the rest of it is a call: the rarer part, which needs no context. Elsewhere a
 * copy at each guard gains little. */
#ifdef __NV_CL_C_VERSION
#define CLASSERT_LONG_TEST CLASSERT_CALLED
#define CLASSERT_SPLITS_LONG_TESTS (!CLASSERT_SUB_GROUPS)
#else
#define CLASSERT_LONG_TEST CLASSERT_OUT_OF_LINE
#define CLASSERT_SPLITS_LONG_TESTS 0
#endif
