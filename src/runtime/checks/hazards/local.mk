libclassert_la_SOURCES += \
	src/runtime/checks/hazards/clocks.c \
	src/runtime/checks/hazards/clocks.h \
	src/runtime/checks/hazards/conflicts.c \
	src/runtime/checks/hazards/conflicts.h \
	src/runtime/checks/hazards/events.c \
	src/runtime/checks/hazards/events.h \
	src/runtime/checks/hazards/findings.c \
	src/runtime/checks/hazards/findings.h \
	src/runtime/checks/hazards/hazards.c \
	src/runtime/checks/hazards/lock.c \
	src/runtime/checks/hazards/lock.h \
	src/runtime/checks/hazards/order.c \
	src/runtime/checks/hazards/order.h \
	src/runtime/checks/hazards/repeats.c \
	src/runtime/checks/hazards/repeats.h \
	src/runtime/checks/hazards/sources.c \
	src/runtime/checks/hazards/sources.h
