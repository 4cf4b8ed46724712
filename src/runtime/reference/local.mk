libclassert_la_SOURCES += \
	src/runtime/reference/orders.c \
	src/runtime/reference/orders.h \
	src/runtime/reference/remote.c \
	src/runtime/reference/remote.h \
	src/runtime/reference/worker/limits.c \
	src/runtime/reference/worker/limits.h \
	src/runtime/reference/worker/serve.c \
	src/runtime/reference/worker/station.c \
	src/runtime/reference/worker/station.h \
	src/runtime/reference/workers.c \
	src/runtime/reference/workers.h
