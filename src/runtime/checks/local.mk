libclassert_la_SOURCES += \
	src/runtime/checks/arguments.c \
	src/runtime/checks/barrier.c \
	src/runtime/checks/checks.c \
	src/runtime/checks/checks.h \
	src/runtime/checks/dead_queue.c \
	src/runtime/checks/hang/courier.c \
	src/runtime/checks/hang/courier.h \
	src/runtime/checks/hang/deadline.c \
	src/runtime/checks/hang/deadline.h \
	src/runtime/checks/hang/hang.c \
	src/runtime/checks/leaks.c \
	src/runtime/checks/race/race.c \
	src/runtime/checks/released.c \
	src/runtime/checks/released.h \
	src/runtime/checks/rounding.c \
	src/runtime/checks/trace.c \
	src/runtime/checks/trace.h \
	src/runtime/checks/uninit/shadow.c \
	src/runtime/checks/uninit/shadow.h \
	src/runtime/checks/uninit/uninit.c
