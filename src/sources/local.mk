# Where the text of a program came from. Only reports use it, so it is part of their library.

src_libreport_la_SOURCES += \
	src/sources/copies.c \
	src/sources/copies.h \
	src/sources/folders.c \
	src/sources/folders.h \
	src/sources/matches.c \
	src/sources/matches.h \
	src/sources/pieces.c \
	src/sources/pieces.h \
	src/sources/sources.c \
	src/sources/sources.h
