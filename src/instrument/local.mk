# The instrumenter, and the device code that it puts in front of every twin.

pkglibexec_PROGRAMS = libexec/classert/classert-instrument
libexec_classert_classert_instrument_SOURCES = \
	src/instrument/arena.c \
	src/instrument/arena.h \
	src/instrument/assembly.c \
	src/instrument/assembly.h \
	src/instrument/body.c \
	src/instrument/body.h \
	src/instrument/calls.c \
	src/instrument/calls.h \
	src/instrument/checks/access.c \
	src/instrument/checks/assertion.c \
	src/instrument/checks/async.c \
	src/instrument/checks/builtins.c \
	src/instrument/checks/checks.h \
	src/instrument/checks/division.c \
	src/instrument/checks/format.c \
	src/instrument/checks/format.h \
	src/instrument/checks/images.c \
	src/instrument/checks/loops.c \
	src/instrument/checks/nan.c \
	src/instrument/checks/print.c \
	src/instrument/checks/shown.c \
	src/instrument/checks/shown.h \
	src/instrument/checks/touch.c \
	src/instrument/checks/touch.h \
	src/instrument/companions.c \
	src/instrument/companions.h \
	src/instrument/dialect.c \
	src/instrument/dialect.h \
	src/instrument/expanded.c \
	src/instrument/expanded.h \
	src/instrument/guard.c \
	src/instrument/guard.h \
	src/instrument/instrument.c \
	src/instrument/instrument.h \
	src/instrument/lvalue.c \
	src/instrument/lvalue.h \
	src/instrument/macros.c \
	src/instrument/macros.h \
	src/instrument/main.c \
	src/instrument/origin.c \
	src/instrument/origin.h \
	src/instrument/parse.c \
	src/instrument/parse.h \
	src/instrument/preprocess.c \
	src/instrument/preprocess.h \
	src/instrument/prover/arithmetic.c \
	src/instrument/prover/arithmetic.h \
	src/instrument/prover/expressions.c \
	src/instrument/prover/follow.h \
	src/instrument/prover/loops.c \
	src/instrument/prover/prove.c \
	src/instrument/prover/prove.h \
	src/instrument/prover/state.c \
	src/instrument/prover/state.h \
	src/instrument/prover/statements.c \
	src/instrument/prover/terms.c \
	src/instrument/prover/terms.h \
	src/instrument/prover/tests.c \
	src/instrument/tree.c \
	src/instrument/tree.h \
	src/instrument/twin.c \
	src/instrument/twin.h \
	src/instrument/types.c \
	src/instrument/types.h \
	src/instrument/unit.c \
	src/instrument/unit.h \
	src/instrument/writer.c \
	src/instrument/writer.h
libexec_classert_classert_instrument_SHORTNAME = i
libexec_classert_classert_instrument_CPPFLAGS = $(AM_CPPFLAGS) $(LIBCLANG_CFLAGS)
libexec_classert_classert_instrument_LDADD = src/libcommon.la $(LIBCLANG_LIBS)

prelude = src/sites/layout.h OpenCL/record.cl OpenCL/bounds.cl OpenCL/loops.cl
generated/device.h: $(prelude)
	$(AM_V_GEN)$(call embed,device_prelude,$(prelude))
BUILT_SOURCES += generated/device.h
EXTRA_DIST += $(prelude)
