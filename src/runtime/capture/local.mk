libclassert_la_SOURCES += \
	src/runtime/capture/capture.c \
	src/runtime/capture/capture.h \
	src/runtime/capture/folder.c \
	src/runtime/capture/folder.h \
	src/runtime/capture/live.c \
	src/runtime/capture/live.h \
	src/runtime/capture/origins.c \
	src/runtime/capture/origins.h \
	src/runtime/capture/second_opinion.c \
	src/runtime/capture/second_opinion.h \
	src/runtime/capture/snapshot.c \
	src/runtime/capture/snapshot.h \
	src/runtime/capture/sources.c \
	src/runtime/capture/sources.h \
	src/runtime/capture/test_file.c \
	src/runtime/capture/test_file.h \
	src/runtime/capture/units.c \
	src/runtime/capture/units.h
