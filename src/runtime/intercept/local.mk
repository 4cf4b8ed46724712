libclassert_la_SOURCES += \
	src/runtime/intercept/command_buffers.c \
	src/runtime/intercept/command_buffers.h \
	src/runtime/intercept/entrances.c \
	src/runtime/intercept/extension_commands.c \
	src/runtime/intercept/extension_commands.h \
	src/runtime/intercept/extensions.c \
	src/runtime/intercept/extensions.h \
	src/runtime/intercept/handles.c \
	src/runtime/intercept/handles.h \
	src/runtime/intercept/hooks.c \
	src/runtime/intercept/hooks.h \
	src/runtime/intercept/insight.c \
	src/runtime/intercept/insight.h \
	src/runtime/intercept/launches.c \
	src/runtime/intercept/launches.h \
	src/runtime/intercept/loading.c \
	src/runtime/intercept/loading.h \
	src/runtime/intercept/platforms.c \
	src/runtime/intercept/platforms.h \
	src/runtime/intercept/relays.c \
	src/runtime/intercept/relays.h \
	src/runtime/intercept/stack_room.c \
	src/runtime/intercept/unified_memory.c \
	src/runtime/intercept/unified_memory.h \
	src/runtime/intercept/unseen.c \
	src/runtime/intercept/unseen.h
