# The files of --record, which the launcher and the runtime both read.

src_libcommon_la_SOURCES += \
	src/recording/digest.c \
	src/recording/digest.h \
	src/recording/folder.c \
	src/recording/folder.h \
	src/recording/lines.c \
	src/recording/lines.h \
	src/recording/reader.c \
	src/recording/reader.h

generated/digest.h: OpenCL/recording/hash.h OpenCL/recording/digest.cl
	$(AM_V_GEN)$(MKDIR_P) generated && \
		{ $(call embed,device_digest,OpenCL/recording/hash.h OpenCL/recording/digest.cl); } \
		>$@.tmp && mv $@.tmp $@
BUILT_SOURCES += generated/digest.h
EXTRA_DIST += OpenCL/recording/hash.h OpenCL/recording/digest.cl
