AC_PREREQ([2.69])
AC_INIT([classert], [0.1.0])
AC_CONFIG_SRCDIR([OpenCL/assert.cl])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_SED
AM_PROG_AR
LT_INIT([disable-static])

AC_CHECK_TYPE([__int128], [], [AC_MSG_ERROR([classert needs a 64-bit system])])
AC_CHECK_FUNC([sigabbrev_np], [], [AC_MSG_ERROR([classert needs Linux with glibc 2.32 or later])])
AC_SEARCH_LIBS([dlopen], [dl])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([found no pkg-config: install pkg-config])])
PKG_CHECK_MODULES([OPENCL], [OpenCL], [],
                  [AC_MSG_ERROR([found no OpenCL ICD loader: install ocl-icd-opencl-dev])])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.14], [],
                  [AC_MSG_ERROR([found no Jansson 2.14 or later: install libjansson-dev])])
classert_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $OPENCL_CFLAGS -DCL_TARGET_OPENCL_VERSION=300"
AC_CHECK_HEADER([CL/cl_layer.h], [],
                [AC_MSG_ERROR([found no Khronos headers from 2021 or later: install opencl-c-headers])])
CPPFLAGS=$classert_cppflags
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([found no uthash: install uthash-dev])])
AC_CHECK_HEADER([elfutils/libdwfl.h], [], [AC_MSG_ERROR([found no libdw: install libdw-dev])])
CLASSERT_CLANG

# Only the tests use Python. A distribution's PyOpenCL belongs to its own interpreter.
AC_ARG_VAR([PYTHON], [a Python 3 with PyOpenCL, pytest and pytest-xdist, for the tests])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
