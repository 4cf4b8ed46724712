bin_classert_SOURCES += \
	src/cli/commands.h \
	src/cli/complete.c \
	src/cli/devices.c \
	src/cli/ending.c \
	src/cli/ending.h \
	src/cli/environment.c \
	src/cli/environment.h \
	src/cli/error.c \
	src/cli/instrument.c \
	src/cli/loader.c \
	src/cli/loader.h \
	src/cli/main.c \
	src/cli/program.c \
	src/cli/program.h \
	src/cli/recordings.c \
	src/cli/recordings.h \
	src/cli/refuse.c \
	src/cli/refuse.h \
	src/cli/rule_file.c \
	src/cli/rule_file.h \
	src/cli/run.c \
	src/cli/sarif.c \
	src/cli/sarif.h \
	src/cli/sarif_places.c \
	src/cli/sarif_places.h \
	src/cli/test.c
