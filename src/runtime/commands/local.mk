libclassert_la_SOURCES += \
	src/runtime/commands/callbacks.c \
	src/runtime/commands/callbacks.h \
	src/runtime/commands/path.c \
	src/runtime/commands/path.h \
	src/runtime/commands/queues.c \
	src/runtime/commands/queues.h \
	src/runtime/commands/waits.c \
	src/runtime/commands/waits.h
