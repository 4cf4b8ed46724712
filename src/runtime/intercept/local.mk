libclassert_la_SOURCES += \
	src/runtime/intercept/entrances.c \
	src/runtime/intercept/extensions.c \
	src/runtime/intercept/extensions.h \
	src/runtime/intercept/handles.c \
	src/runtime/intercept/handles.h \
	src/runtime/intercept/hooks.c \
	src/runtime/intercept/hooks.h \
	src/runtime/intercept/insight.c \
	src/runtime/intercept/insight.h \
	src/runtime/intercept/loading.c \
	src/runtime/intercept/loading.h \
	src/runtime/intercept/platforms.c \
	src/runtime/intercept/platforms.h
