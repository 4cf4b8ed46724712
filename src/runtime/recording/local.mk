libclassert_la_SOURCES += \
	src/runtime/recording/agreement.c \
	src/runtime/recording/agreement.h \
	src/runtime/recording/blanks.c \
	src/runtime/recording/blanks.h \
	src/runtime/recording/digester.c \
	src/runtime/recording/digester.h \
	src/runtime/recording/digests.c \
	src/runtime/recording/digests.h \
	src/runtime/recording/heading.c \
	src/runtime/recording/heading.h \
	src/runtime/recording/judge.c \
	src/runtime/recording/judge.h \
	src/runtime/recording/matching.c \
	src/runtime/recording/matching.h \
	src/runtime/recording/sample.c \
	src/runtime/recording/sample.h \
	src/runtime/recording/spread.c \
	src/runtime/recording/spread.h \
	src/runtime/recording/tool.c \
	src/runtime/recording/tool.h \
	src/runtime/recording/writer.c \
	src/runtime/recording/writer.h
