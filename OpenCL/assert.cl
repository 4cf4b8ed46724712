/* Assertions and PRINT for OpenCL C. Part of classert; MIT licence.
 *
 * This file has three readers. With NDEBUG, the macros evaluate nothing. A driver that compiles it
 * alone gets macros that report through printf or the two-buffer protocol. classert's instrumenter
 * defines CLASSERT_INSTRUMENTING and gets marker calls, which it replaces with recording code. */
#ifndef CLASSERT_ASSERT_CL
#define CLASSERT_ASSERT_CL

/* The macros name their variable arguments, as NVIDIA refuses unnamed ones in OpenCL C 1.1. */
#undef assert
#undef static_assert
#define static_assert(condition, text) _Static_assert(condition, text)

/* Evaluates the rest of its arguments with one warning turned off. */
#define CLASSERT_PRAGMA(words) _Pragma(#words)
#define CLASSERT_DESPITE(warning, classert_rest...)       \
    ({                                                    \
        CLASSERT_PRAGMA(clang diagnostic push)            \
        CLASSERT_PRAGMA(clang diagnostic ignored warning) \
        (void)(classert_rest);                            \
        CLASSERT_PRAGMA(clang diagnostic pop)             \
    })

/* OpenCL C 1.1 has neither printf nor static functions. */
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define CLASSERT_FUNCTION static inline __attribute__((overloadable, unused))
#else
#define CLASSERT_FUNCTION inline __attribute__((overloadable, always_inline))
#define CLASSERT_NO_PRINTF 1
#endif

#if defined(CLASSERT_NO_PRINTF)
#define CLASSERT_PRINTF(classert_rest...) CLASSERT_DESPITE("-Wunused-value", classert_rest)
#elif defined(cl_khr_fp64)
#define CLASSERT_PRINTF(classert_rest...) ((void)printf(classert_rest))
#else
/* Clang wants a double for %f even where there are none. */
#define CLASSERT_PRINTF(classert_rest...) CLASSERT_DESPITE("-Wformat", printf(classert_rest))
#endif

#ifdef NDEBUG

/* The arm that never runs keeps the variables in it from counting as unused. */
#define CLASSERT_IGNORE(expression) (0 ? (void)(expression) : (void)0)

#define ASSERT_PARAMS
#define ASSERT_ARGS
#define assert(classert_rest...) CLASSERT_IGNORE((classert_rest))
#define assert_uint64(condition, value) CLASSERT_IGNORE(((void)(condition), value))
#define assert_sint64(condition, value) assert_uint64(condition, value)
#define assert_float(condition, value) assert_uint64(condition, value)
#define assert_msg(condition, classert_rest...) \
    assert_uint64(condition, CLASSERT_PRINTF(classert_rest))
#define assert_near(a, b, tolerance) assert_uint64(((void)(a), b), tolerance)
#define assert_finite(x) CLASSERT_IGNORE(x)
#define PRINT(classert_rest...) CLASSERT_IGNORE(CLASSERT_PRINTF(classert_rest))
#define PRINT_IF(condition, classert_rest...) assert_msg(condition, classert_rest)
#define PRINT_ONCE(classert_rest...) PRINT(classert_rest)

#else

/* !c is an int for a scalar or pointer, and a vector of signed integers for a vector. */
#define CLASSERT_FAILS(condition) classert_any(!(condition))
/* Not any(): on a CPU, passing it a wide vector draws a warning even if nothing uses this. */
#define CLASSERT_ANY(type, n)                                  \
    CLASSERT_FUNCTION int classert_any(type##n classert_lanes) \
    {                                                          \
        int classert_some = 0;                                 \
        for (int classert_i = 0; classert_i < n; classert_i++) \
            classert_some |= classert_lanes[classert_i] != 0;  \
        return classert_some;                                  \
    }
#define CLASSERT_ANY_WIDTH(n) \
    CLASSERT_ANY(char, n) CLASSERT_ANY(short, n) CLASSERT_ANY(int, n) CLASSERT_ANY(long, n)
CLASSERT_ANY_WIDTH(2)
CLASSERT_ANY_WIDTH(3)
CLASSERT_ANY_WIDTH(4)
CLASSERT_ANY_WIDTH(8)
CLASSERT_ANY_WIDTH(16)

CLASSERT_FUNCTION int classert_any(int classert_lane)
{
    return classert_lane;
}

/* ASSERT_PARAMS shadows these two enumerators, so overloads can tell whether it is in scope. */
enum { classert_words = 1, classert_real };
#define ASSERT_PARAMS                                         \
    , __global ulong *classert_words __attribute__((unused)), \
        __global float *classert_real __attribute__((unused))
#define ASSERT_ARGS , classert_pass_words(classert_words), classert_pass_real(classert_real)

#define CLASSERT_PASS(name, type)                                         \
    CLASSERT_FUNCTION __global type *name(__global type *classert_buffer) \
    {                                                                     \
        return classert_buffer;                                           \
    }                                                                     \
    CLASSERT_FUNCTION __global type *name(int classert_absent)            \
    {                                                                     \
        (void)classert_absent;                                            \
        return 0;                                                         \
    }
CLASSERT_PASS(classert_pass_words, ulong)
CLASSERT_PASS(classert_pass_real, float)

/* Stores the first failure in the two buffers. Returns 0 if there are none. Only 32-bit atomics are
 * core, so the claim is on the low half of word 0. */
CLASSERT_FUNCTION int classert_store(uint classert_line, ulong classert_integer,
                                     float classert_float ASSERT_PARAMS)
{
    if (!classert_words || !classert_real)
        return 0;
    volatile __global uint *classert_low = (volatile __global uint *)classert_words;
#ifndef __ENDIAN_LITTLE__
    classert_low++;
#endif
    if (!*classert_low && !atomic_cmpxchg(classert_low, 0u, classert_line)) {
        classert_words[1] = classert_integer;
        *classert_real = classert_float;
    }
    return 1;
}

#if defined(cl_intel_vec_len_hint) && !defined(CLASSERT_INSTRUMENTING)
/* Under `if (id == n)`, Intel's CPU compiler moves any use of that id out of the use's own
 * condition. If the id goes through memory, its only use is a store, which is harmless to move. */
CLASSERT_FUNCTION ulong classert_reloaded(volatile ulong classert_value)
{
    return classert_value;
}
#define CLASSERT_ID(id) classert_reloaded(id)
#else
#define CLASSERT_ID(id) ((ulong)(id))
#endif

#ifdef CLASSERT_INSTRUMENTING

#define CLASSERT_MARK(marker, text, classert_rest...) \
    marker(text, __LINE__, classert_words, classert_rest)
#define CLASSERT_PLAIN(text, condition) CLASSERT_MARK(__classert_assert, text, (condition))
#define CLASSERT_VALUE(text, condition, type, format, label, value, integer, real) \
    CLASSERT_MARK(__classert_assert_value, text, (condition), label, (type)(value))
#define CLASSERT_SHOWING(text, condition, classert_rest...) \
    CLASSERT_MARK(__classert_assert, text, (condition), classert_rest)
#define CLASSERT_MESSAGE(text, condition, classert_rest...) \
    CLASSERT_MARK(__classert_assert_message, text, (condition), classert_rest)
#define PRINT(classert_rest...) __classert_print(classert_rest)

#else

/* One printf a line, and the user's own text never as its format. */
#define CLASSERT_LINE(format, classert_rest...)                                      \
    CLASSERT_PRINTF("%s:%d: work-item (%lu, %lu, %lu): " format, __FILE__, __LINE__, \
                    CLASSERT_ID(get_global_id(0)), CLASSERT_ID(get_global_id(1)),    \
                    CLASSERT_ID(get_global_id(2)), ##classert_rest)
#define CLASSERT_WHOLE_LINE(format, classert_rest...)              \
    ((format)[sizeof(format) > 1 ? sizeof(format) - 2 : 0] == '\n' \
         ? CLASSERT_LINE(format, ##classert_rest)                  \
         : CLASSERT_LINE(format "\n", ##classert_rest))
#define CLASSERT_STORE(integer, real) classert_store(__LINE__, integer, real ASSERT_ARGS)

#define CLASSERT_PLAIN(text, condition)                    \
    (CLASSERT_FAILS(condition) && !CLASSERT_STORE(0, 0.0f) \
         ? CLASSERT_LINE("assertion failed: %s\n", text)   \
         : (void)0)
#define CLASSERT_VALUE(text, condition, type, format, label, value, integer, real)     \
    (CLASSERT_FAILS(condition) ? ({                                                    \
        type classert_value = (type)(value);                                           \
        if (!CLASSERT_STORE(integer, real))                                            \
            CLASSERT_LINE("assertion failed: %s, with %s = " format "\n", text, label, \
                          classert_value);                                             \
    })                                                                                 \
                               : (void)0)
#define CLASSERT_SHOWING(text, condition, classert_rest...) CLASSERT_PLAIN(text, condition)
/* The two buffers have no room for a message, so it is printed in either case. */
#define CLASSERT_MESSAGE(text, condition, format, classert_rest...)                      \
    (CLASSERT_FAILS(condition)                                                           \
         ? ((void)CLASSERT_STORE(0, 0.0f),                                               \
            CLASSERT_WHOLE_LINE("assertion failed: %s: " format, text, ##classert_rest)) \
         : (void)0)
#define PRINT(classert_rest...) CLASSERT_WHOLE_LINE(classert_rest)

#endif

#define assert(classert_rest...) CLASSERT_PLAIN(#classert_rest, (classert_rest))
#define assert_uint64(condition, value) \
    CLASSERT_VALUE(#condition, condition, ulong, "%lu", #value, value, classert_value, 0.0f)
#define assert_sint64(condition, value) \
    CLASSERT_VALUE(#condition, condition, long, "%ld", #value, value, (ulong)classert_value, 0.0f)
#define assert_float(condition, value) \
    CLASSERT_VALUE(#condition, condition, float, "%g", #value, value, 0, classert_value)
#define assert_msg(condition, classert_rest...) \
    CLASSERT_MESSAGE(#condition, condition, classert_rest)

/* Equal infinities are near each other, although their difference is NaN. */
#define assert_near(a, b, tolerance)                                              \
    ({                                                                            \
        __auto_type classert_a = (a);                                             \
        __auto_type classert_b = (b);                                             \
        __auto_type classert_t = (tolerance);                                     \
        CLASSERT_SHOWING(#a " is within " #tolerance " of " #b,                   \
                         (classert_a == classert_b) |                             \
                             (fabs(classert_a - classert_b) <=                    \
                              (__typeof__(classert_a - classert_b))(classert_t)), \
                         #a, classert_a, #b, classert_b, #tolerance, classert_t); \
    })
#define assert_finite(x)                                                         \
    ({                                                                           \
        __auto_type classert_a = (x);                                            \
        CLASSERT_SHOWING(#x " is finite", isfinite(classert_a), #x, classert_a); \
    })

#define PRINT_IF(condition, classert_rest...) \
    (CLASSERT_FAILS(condition) ? (void)0 : PRINT(classert_rest))
#define CLASSERT_RANK(dimension) (get_group_id(dimension) | CLASSERT_ID(get_local_id(dimension)))
#define PRINT_ONCE(classert_rest...) \
    PRINT_IF(!(CLASSERT_RANK(0) | CLASSERT_RANK(1) | CLASSERT_RANK(2)), classert_rest)

#endif
#endif
