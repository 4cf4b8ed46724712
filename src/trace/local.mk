libclassert_la_SOURCES += \
	src/trace/decode.c \
	src/trace/listing.c \
	src/trace/listing.h \
	src/trace/orders.c \
	src/trace/orders.h \
	src/trace/page.c \
	src/trace/page.h \
	src/trace/pairs/digits.c \
	src/trace/pairs/digits.h \
	src/trace/pairs/moments.c \
	src/trace/pairs/moments.h \
	src/trace/pairs/pairing.c \
	src/trace/pairs/pairing.h \
	src/trace/pairs/parting.c \
	src/trace/pairs/parting.h \
	src/trace/records.c \
	src/trace/records.h \
	src/trace/tell.c \
	src/trace/tell.h \
	src/trace/trace.c \
	src/trace/trace.h \
	src/trace/words.c \
	src/trace/words.h
