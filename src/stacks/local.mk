# Where the host was when it made a call. Only reports use it, so it is part of their library.

src_libreport_la_SOURCES += \
	src/stacks/chain.c \
	src/stacks/chain.h \
	src/stacks/debug_info.c \
	src/stacks/debug_info.h \
	src/stacks/frames.c \
	src/stacks/frames.h \
	src/stacks/label.c \
	src/stacks/label.h \
	src/stacks/modules.c \
	src/stacks/modules.h \
	src/stacks/native.c \
	src/stacks/native.h \
	src/stacks/python.c \
	src/stacks/python.h \
	src/stacks/python_place.c \
	src/stacks/python_place.h \
	src/stacks/stack.c \
	src/stacks/stack.h
