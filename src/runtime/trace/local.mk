libclassert_la_SOURCES += \
	src/runtime/trace/chosen.c \
	src/runtime/trace/chosen.h \
	src/runtime/trace/faults.c \
	src/runtime/trace/faults.h \
	src/runtime/trace/items.c \
	src/runtime/trace/items.h \
	src/runtime/trace/printed.c \
	src/runtime/trace/printed.h \
	src/runtime/trace/traced.c \
	src/runtime/trace/traced.h
