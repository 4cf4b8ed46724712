# `classert test`. The command is both the runner and its workers.

bin_classert_SOURCES += \
	src/tester/buffers.c \
	src/tester/buffers.h \
	src/tester/builds.c \
	src/tester/builds.h \
	src/tester/comments.c \
	src/tester/comments.h \
	src/tester/compare.c \
	src/tester/compare.h \
	src/tester/confine.c \
	src/tester/confine.h \
	src/tester/contents.c \
	src/tester/contents.h \
	src/tester/device.c \
	src/tester/device.h \
	src/tester/faults.c \
	src/tester/faults.h \
	src/tester/launch.c \
	src/tester/launch.h \
	src/tester/listing.c \
	src/tester/listing.h \
	src/tester/memory.c \
	src/tester/memory.h \
	src/tester/protocol.c \
	src/tester/protocol.h \
	src/tester/reader.c \
	src/tester/reader.h \
	src/tester/results.c \
	src/tester/results.h \
	src/tester/runner.c \
	src/tester/runner.h \
	src/tester/script.c \
	src/tester/script.h \
	src/tester/search.c \
	src/tester/search.h \
	src/tester/tap.c \
	src/tester/tap.h \
	src/tester/trial.c \
	src/tester/trial.h \
	src/tester/values.c \
	src/tester/values.h \
	src/tester/worker.c \
	src/tester/worker.h \
	src/tester/workers.c \
	src/tester/workers.h
