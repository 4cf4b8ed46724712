# Typed data, and its files. Kernel tests read it and captures write it.

src_libcommon_la_SOURCES += \
	src/data/differences.c \
	src/data/differences.h \
	src/data/element.c \
	src/data/element.h \
	src/data/format.c \
	src/data/format.h \
	src/data/images.c \
	src/data/images.h \
	src/data/npy.h \
	src/data/npy_header.c \
	src/data/npy_header.h \
	src/data/npy_names.c \
	src/data/npy_names.h \
	src/data/npy_read.c \
	src/data/npy_write.c \
	src/data/number.c \
	src/data/number.h
src_libcommon_la_LIBADD += -lm
