libclassert_la_SOURCES += \
	src/runtime/launch/arguments.c \
	src/runtime/launch/arguments.h \
	src/runtime/launch/choice.c \
	src/runtime/launch/choice.h \
	src/runtime/launch/enqueue.c \
	src/runtime/launch/enqueue.h \
	src/runtime/launch/hidden.c \
	src/runtime/launch/hidden.h \
	src/runtime/launch/in_use.c \
	src/runtime/launch/in_use.h \
	src/runtime/launch/inputs.c \
	src/runtime/launch/inputs.h \
	src/runtime/launch/launch.c \
	src/runtime/launch/launch.h \
	src/runtime/launch/past.c \
	src/runtime/launch/past.h \
	src/runtime/launch/proofs.c \
	src/runtime/launch/proofs.h \
	src/runtime/launch/twins.c \
	src/runtime/launch/twins.h \
	src/runtime/launch/unchecked.c \
	src/runtime/launch/unchecked.h \
	src/runtime/launch/uses.c \
	src/runtime/launch/uses.h
