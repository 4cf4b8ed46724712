libclassert_la_SOURCES += \
	src/runtime/compare/verify.c \
	src/runtime/compare/verify.h
