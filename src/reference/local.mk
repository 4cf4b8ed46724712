# The program in which --compare runs a reference. Nearly all of its code is the library's.

pkglibexec_PROGRAMS += libexec/classert/classert-reference
libexec_classert_classert_reference_SOURCES = src/reference/main.c
libexec_classert_classert_reference_LDADD = src/libcommon.la

src_libcommon_la_SOURCES += \
	src/reference/protocol.c \
	src/reference/protocol.h
