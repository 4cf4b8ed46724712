libexec_classert_classert_instrument_SOURCES += \
	src/instrument/analysis/prover/arithmetic.c \
	src/instrument/analysis/prover/arithmetic.h \
	src/instrument/analysis/prover/atomics.c \
	src/instrument/analysis/prover/atomics.h \
	src/instrument/analysis/prover/conditions.c \
	src/instrument/analysis/prover/counters.c \
	src/instrument/analysis/prover/counters.h \
	src/instrument/analysis/prover/expressions.c \
	src/instrument/analysis/prover/follow.h \
	src/instrument/analysis/prover/footprints.c \
	src/instrument/analysis/prover/footprints.h \
	src/instrument/analysis/prover/formulas.c \
	src/instrument/analysis/prover/formulas.h \
	src/instrument/analysis/prover/loops.c \
	src/instrument/analysis/prover/parts.c \
	src/instrument/analysis/prover/parts.h \
	src/instrument/analysis/prover/prove.c \
	src/instrument/analysis/prover/prove.h \
	src/instrument/analysis/prover/state.c \
	src/instrument/analysis/prover/state.h \
	src/instrument/analysis/prover/statements.c \
	src/instrument/analysis/prover/terms.c \
	src/instrument/analysis/prover/terms.h \
	src/instrument/analysis/prover/turns.c
