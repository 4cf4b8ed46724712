# CLASSERT_CLANG
# Finds the clang program and libclang of one LLVM, version 15 or later. Sets CLANG,
# CLANG_RESOURCE_DIR, LIBCLANG_CFLAGS and LIBCLANG_LIBS.
AC_DEFUN([CLASSERT_CLANG], [
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of the LLVM to use (15 or later)])
AC_ARG_VAR([CLANG], [the clang program that preprocesses kernels])
AC_ARG_VAR([LIBCLANG_CFLAGS], [compiler flags for libclang])
AC_ARG_VAR([LIBCLANG_LIBS], [linker flags for libclang])
classert_hint="install clang-N, libclang-N-dev and llvm-N with N >= 15, or set LLVM_CONFIG"

# Several LLVMs are often installed, most of them only in part.
AC_MSG_CHECKING([for an LLVM with clang and libclang])
if test -z "$LLVM_CONFIG"; then
    for classert_try in llvm-config $(seq -f llvm-config-%g 15 30); do
        classert_version=$($classert_try --version 2>/dev/null) || continue
        if test "${classert_version%%.*}" -ge 15 && test -x "$($classert_try --bindir)/clang" &&
            test -f "$($classert_try --includedir)/clang-c/Index.h"; then
            LLVM_CONFIG=$classert_try
            break
        fi
    done
fi
AC_MSG_RESULT([${LLVM_CONFIG:-none}])
if test -n "$LLVM_CONFIG"; then
    classert_libdir=$($LLVM_CONFIG --libdir) || AC_MSG_ERROR([cannot run $LLVM_CONFIG: $classert_hint])
    : "${CLANG:=$($LLVM_CONFIG --bindir)/clang}"
    : "${LIBCLANG_CFLAGS:=-isystem $($LLVM_CONFIG --includedir)}"
    : "${LIBCLANG_LIBS:=-L$classert_libdir -Wl,-rpath,$classert_libdir -lclang}"
fi

AC_MSG_CHECKING([for clang 15 or later])
CLANG=$(command -v "${CLANG:-clang}")
classert_version=$("$CLANG" -dumpversion 2>/dev/null)
AS_IF([test "0${classert_version%%.*}" -ge 15], [AC_MSG_RESULT([$CLANG])],
      [AC_MSG_ERROR([found no Clang 15 or later: $classert_hint])])
CLANG_RESOURCE_DIR=$("$CLANG" -print-resource-dir)
AC_DEFINE_UNQUOTED([CLANG], ["$CLANG"], [The clang program.])
AC_DEFINE_UNQUOTED([CLANG_RESOURCE_DIR], ["$CLANG_RESOURCE_DIR"], [Where Clang's own headers are.])

AC_MSG_CHECKING([for libclang])
: "${LIBCLANG_LIBS:=-lclang}"
classert_cflags=$CFLAGS classert_libs=$LIBS
CFLAGS="$CFLAGS $LIBCLANG_CFLAGS" LIBS="$LIBCLANG_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <clang-c/Index.h>]],
                                [[clang_Cursor_getVarDeclInitializer(clang_getNullCursor());]])],
               [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([cannot link with libclang: $classert_hint])])
CFLAGS=$classert_cflags LIBS=$classert_libs
])
