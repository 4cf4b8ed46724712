ACLOCAL_AMFLAGS = -I m4

# Installed files find each other by relative paths, so that a tree can be moved.
relative = $(shell realpath -ms --relative-to='$(1)' '$(2)')

AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(OPENCL_CFLAGS) $(JANSSON_CFLAGS) -D_GNU_SOURCE \
	-DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_0_APIS \
	-DCL_USE_DEPRECATED_OPENCL_1_1_APIS -DCL_USE_DEPRECATED_OPENCL_1_2_APIS
AM_CFLAGS = -std=c11 -Wall -Wextra -fvisibility=hidden -pthread
AM_LDFLAGS =

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap classert.pc.in
EXTRA_PROGRAMS =
PHONY_TARGETS =
TESTS =
check_LTLIBRARIES =
check_PROGRAMS =
noinst_PROGRAMS =

dist_pkgdata_DATA = OpenCL/assert.cl
include_HEADERS = src/classert.h
dist_man_MANS = man/classert.1
manual = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/docs/*.md))
nobase_dist_doc_DATA = LICENSE NEWS README.md docs/hunt.png docs/page.png $(manual)

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = classert.pc
CLEANFILES += classert.pc
classert.pc: classert.pc.in Makefile
	$(AM_V_GEN)$(SED) -e 's|[@]VERSION[@]|$(VERSION)|' \
		-e 's|[@]LIB_TO_PREFIX[@]|$(call relative,$(libdir),$(prefix))|' \
		-e 's|[@]LIB_TO_INCLUDE[@]|$(call relative,$(libdir),$(includedir))|' \
		-e 's|[@]LIB_TO_DATA[@]|$(call relative,$(libdir),$(pkgdatadir))|' \
		$(srcdir)/classert.pc.in >$@

include src/local.mk
include src/sources/local.mk
include src/stacks/local.mk
include src/data/local.mk
include src/recording/local.mk
include src/tester/local.mk
include src/page/local.mk
include src/instrument/local.mk
include src/lookup/local.mk
include src/reference/local.mk
include cmake/local.mk
include completion/local.mk
include debian/local.mk
include python/local.mk
include examples/local.mk
include bench/local.mk
include tests/local.mk

# One set of flags with which clang-tidy can parse every C file.
PHONY_TARGETS += print-lint-flags
print-lint-flags:
	@echo -std=c11 $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(LIBCLANG_CFLAGS) \
		-I$(srcdir)/tests/hosts '-DSOURCE_DIR="."'

.PHONY: $(PHONY_TARGETS)
