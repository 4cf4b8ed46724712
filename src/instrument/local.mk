# The instrumenter, and the device code that it puts in front of every twin.

pkglibexec_PROGRAMS = libexec/classert/classert-instrument
libexec_classert_classert_instrument_SOURCES = \
	src/instrument/analysis/calls.c \
	src/instrument/analysis/calls.h \
	src/instrument/analysis/initialisers.c \
	src/instrument/analysis/initialisers.h \
	src/instrument/analysis/lanes.c \
	src/instrument/analysis/lanes.h \
	src/instrument/analysis/lvalue.c \
	src/instrument/analysis/lvalue.h \
	src/instrument/analysis/origin.c \
	src/instrument/analysis/origin.h \
	src/instrument/analysis/prover/arithmetic.c \
	src/instrument/analysis/prover/arithmetic.h \
	src/instrument/analysis/prover/conditions.c \
	src/instrument/analysis/prover/expressions.c \
	src/instrument/analysis/prover/follow.h \
	src/instrument/analysis/prover/footprints.c \
	src/instrument/analysis/prover/footprints.h \
	src/instrument/analysis/prover/loops.c \
	src/instrument/analysis/prover/prove.c \
	src/instrument/analysis/prover/prove.h \
	src/instrument/analysis/prover/state.c \
	src/instrument/analysis/prover/state.h \
	src/instrument/analysis/prover/statements.c \
	src/instrument/analysis/prover/terms.c \
	src/instrument/analysis/prover/terms.h \
	src/instrument/analysis/repeats.c \
	src/instrument/analysis/repeats.h \
	src/instrument/analysis/splits.c \
	src/instrument/analysis/splits.h \
	src/instrument/analysis/statements.c \
	src/instrument/analysis/statements.h \
	src/instrument/analysis/uniform.c \
	src/instrument/analysis/uniform.h \
	src/instrument/analysis/world.c \
	src/instrument/analysis/world.h \
	src/instrument/checks/assertion.c \
	src/instrument/checks/barriers/apart.c \
	src/instrument/checks/barriers/barriers.h \
	src/instrument/checks/barriers/votes.c \
	src/instrument/checks/bounds.c \
	src/instrument/checks/checks.h \
	src/instrument/checks/conversion.c \
	src/instrument/checks/division.c \
	src/instrument/checks/footprints.c \
	src/instrument/checks/format.c \
	src/instrument/checks/format.h \
	src/instrument/checks/hang.c \
	src/instrument/checks/images.c \
	src/instrument/checks/loops.c \
	src/instrument/checks/loops.h \
	src/instrument/checks/memory/access.c \
	src/instrument/checks/memory/access.h \
	src/instrument/checks/memory/async.c \
	src/instrument/checks/memory/builtins.c \
	src/instrument/checks/memory/lvalues.c \
	src/instrument/checks/nan.c \
	src/instrument/checks/overflow.c \
	src/instrument/checks/overflow.h \
	src/instrument/checks/print.c \
	src/instrument/checks/shown.c \
	src/instrument/checks/shown.h \
	src/instrument/frontend/assembly.c \
	src/instrument/frontend/assembly.h \
	src/instrument/frontend/body.c \
	src/instrument/frontend/body.h \
	src/instrument/frontend/dialect.c \
	src/instrument/frontend/dialect.h \
	src/instrument/frontend/expanded.c \
	src/instrument/frontend/expanded.h \
	src/instrument/frontend/linked.c \
	src/instrument/frontend/linked.h \
	src/instrument/frontend/macros.c \
	src/instrument/frontend/macros.h \
	src/instrument/frontend/parse.c \
	src/instrument/frontend/parse.h \
	src/instrument/frontend/preprocess.c \
	src/instrument/frontend/preprocess.h \
	src/instrument/frontend/samplers.c \
	src/instrument/frontend/samplers.h \
	src/instrument/instrument.c \
	src/instrument/instrument.h \
	src/instrument/main.c \
	src/instrument/model/arena.c \
	src/instrument/model/arena.h \
	src/instrument/model/guard.c \
	src/instrument/model/guard.h \
	src/instrument/model/names.c \
	src/instrument/model/names.h \
	src/instrument/model/scan.c \
	src/instrument/model/scan.h \
	src/instrument/model/tree.c \
	src/instrument/model/tree.h \
	src/instrument/model/types.c \
	src/instrument/model/types.h \
	src/instrument/model/unit.c \
	src/instrument/model/unit.h \
	src/instrument/output/joins.c \
	src/instrument/output/joins.h \
	src/instrument/output/size.c \
	src/instrument/output/size.h \
	src/instrument/output/source.c \
	src/instrument/output/source.h \
	src/instrument/output/table.c \
	src/instrument/output/table.h \
	src/instrument/writer/companions.c \
	src/instrument/writer/companions.h \
	src/instrument/writer/frames.c \
	src/instrument/writer/frames.h \
	src/instrument/writer/kept.c \
	src/instrument/writer/kept.h \
	src/instrument/writer/writer.c \
	src/instrument/writer/writer.h
libexec_classert_classert_instrument_SHORTNAME = i
libexec_classert_classert_instrument_CPPFLAGS = $(AM_CPPFLAGS) $(LIBCLANG_CFLAGS)
libexec_classert_classert_instrument_LDADD = src/libcommon.la $(LIBCLANG_LIBS) -lm

prelude = src/sites/layout.h OpenCL/quirks.cl OpenCL/record.cl OpenCL/bounds.cl \
	OpenCL/kept.cl OpenCL/images.cl OpenCL/votes.cl OpenCL/loops.cl OpenCL/overflow.cl OpenCL/hang.cl
generated/device.h: $(prelude)
	$(AM_V_GEN)$(call embed,device_prelude,$(prelude))
BUILT_SOURCES += generated/device.h
EXTRA_DIST += $(prelude)
