libclassert_la_SOURCES += \
	src/runtime/compare/cause.c \
	src/runtime/compare/cause.h \
	src/runtime/compare/compare.c \
	src/runtime/compare/compare.h \
	src/runtime/compare/comparison.c \
	src/runtime/compare/comparison.h \
	src/runtime/compare/failures.c \
	src/runtime/compare/failures.h \
	src/runtime/compare/findings.c \
	src/runtime/compare/findings.h \
	src/runtime/compare/hunt.c \
	src/runtime/compare/hunt.h \
	src/runtime/compare/noise.c \
	src/runtime/compare/noise.h \
	src/runtime/compare/references.c \
	src/runtime/compare/references.h \
	src/runtime/compare/sampling.c \
	src/runtime/compare/sampling.h \
	src/runtime/compare/verdict.c \
	src/runtime/compare/verdict.h
