# A library that is only ever preloaded, so it stands beside the instrumenter.

pkglibexec_PROGRAMS += libexec/classert/lookup.so
libexec_classert_lookup_so_SOURCES = src/lookup/lookup.c src/lookup/lookup.h
# A sanitizer calls dlsym before it is ready to check anything.
libexec_classert_lookup_so_CFLAGS = $(AM_CFLAGS) -fPIC -fno-sanitize=all
libexec_classert_lookup_so_LDFLAGS = -Wc,-shared
