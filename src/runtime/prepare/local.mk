libclassert_la_SOURCES += \
	src/runtime/prepare/binaries.c \
	src/runtime/prepare/binaries.h \
	src/runtime/prepare/builds.c \
	src/runtime/prepare/builds.h \
	src/runtime/prepare/footprints.c \
	src/runtime/prepare/footprints.h \
	src/runtime/prepare/going_ahead.c \
	src/runtime/prepare/going_ahead.h \
	src/runtime/prepare/host_caches.c \
	src/runtime/prepare/host_caches.h \
	src/runtime/prepare/kernels.c \
	src/runtime/prepare/kernels.h \
	src/runtime/prepare/launch_inputs.c \
	src/runtime/prepare/launch_inputs.h \
	src/runtime/prepare/links.c \
	src/runtime/prepare/links.h \
	src/runtime/prepare/other_checks.c \
	src/runtime/prepare/other_checks.h \
	src/runtime/prepare/plan.c \
	src/runtime/prepare/plan.h \
	src/runtime/prepare/programs.c \
	src/runtime/prepare/programs.h \
	src/runtime/prepare/twin.c \
	src/runtime/prepare/twin.h \
	src/runtime/prepare/variant.c \
	src/runtime/prepare/variant.h
