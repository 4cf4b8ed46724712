libclassert_la_SOURCES += \
	src/runtime/api/tests.c \
	src/runtime/api/types.c
