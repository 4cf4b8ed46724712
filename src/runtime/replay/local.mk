libclassert_la_SOURCES += \
	src/runtime/replay/copies.c \
	src/runtime/replay/copies.h \
	src/runtime/replay/difference.c \
	src/runtime/replay/difference.h \
	src/runtime/replay/replay.c \
	src/runtime/replay/replay.h
