libclassert_la_SOURCES += \
	src/runtime/objects/area.c \
	src/runtime/objects/area.h \
	src/runtime/objects/contexts.c \
	src/runtime/objects/contexts.h \
	src/runtime/objects/freed.c \
	src/runtime/objects/freed.h \
	src/runtime/objects/lives.c \
	src/runtime/objects/lives.h \
	src/runtime/objects/mappings.c \
	src/runtime/objects/mappings.h \
	src/runtime/objects/memory.c \
	src/runtime/objects/memory.h \
	src/runtime/objects/questions.c \
	src/runtime/objects/questions.h \
	src/runtime/objects/registry.c \
	src/runtime/objects/registry.h \
	src/runtime/objects/spans.c \
	src/runtime/objects/spans.h \
	src/runtime/objects/storage.c \
	src/runtime/objects/storage.h \
	src/runtime/objects/user_events.c \
	src/runtime/objects/user_events.h
