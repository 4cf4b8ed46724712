# One convenience library for each room. The build tree has bin/, libexec/ and share/ as an installed
# one does, so that everything runs from it unchanged.

noinst_LTLIBRARIES = src/libcommon.la src/libreport.la src/libprepare.la

src_libcommon_la_SOURCES = \
	src/base/child.c \
	src/base/child.h \
	src/base/clock.c \
	src/base/clock.h \
	src/base/files.c \
	src/base/files.h \
	src/base/flat.c \
	src/base/flat.h \
	src/base/install.c \
	src/base/install.h \
	src/base/lock.c \
	src/base/lock.h \
	src/base/map.h \
	src/base/messages.c \
	src/base/messages.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/schema.c \
	src/base/schema.h \
	src/base/set.c \
	src/base/set.h \
	src/base/text.c \
	src/base/text.h \
	src/base/thread.c \
	src/base/thread.h \
	src/base/words.c \
	src/base/words.h \
	src/proof/range.c \
	src/proof/range.h \
	src/proof/term.c \
	src/proof/term.h \
	src/sites/footprint.c \
	src/sites/footprint.h \
	src/sites/kinds.c \
	src/sites/kinds.h \
	src/sites/layout.h \
	src/sites/place.c \
	src/sites/place.h \
	src/sites/protocol.c \
	src/sites/protocol.h \
	src/sites/table.c \
	src/sites/table.h \
	src/sites/trace.c \
	src/sites/trace.h
src_libcommon_la_LIBADD = $(JANSSON_LIBS)

src_libreport_la_SOURCES = \
	src/settings/insertions.c \
	src/settings/insertions.h \
	src/settings/options.c \
	src/settings/options.h \
	src/settings/references.c \
	src/settings/references.h \
	src/settings/selection.c \
	src/settings/selection.h \
	src/settings/suppressions.c \
	src/settings/suppressions.h \
	src/settings/traces.c \
	src/settings/traces.h

# What the library and `classert instrument` both need to get a program instrumented.
src_libprepare_la_SOURCES = \
	src/api/check.c \
	src/api/device.c \
	src/api/errors.c \
	src/api/errors.h \
	src/api/program.c \
	src/runtime/driver.c \
	src/runtime/driver.h \
	src/runtime/function_names.h \
	src/runtime/functions.h \
	src/runtime/prepare/cache.c \
	src/runtime/prepare/cache.h \
	src/runtime/prepare/flags.c \
	src/runtime/prepare/flags.h \
	src/runtime/prepare/instrumented.c \
	src/runtime/prepare/instrumented.h \
	src/runtime/prepare/instrumenter.c \
	src/runtime/prepare/instrumenter.h \
	src/runtime/prepare/probe.c \
	src/runtime/prepare/probe.h \
	src/runtime/prepare/shapes.c \
	src/runtime/prepare/shapes.h \
	src/runtime/quirks.c \
	src/runtime/quirks.h

lib_LTLIBRARIES = libclassert.la
libclassert_la_SOURCES = \
	src/runtime/command.h \
	src/runtime/launch.c \
	src/runtime/launch.h \
	src/runtime/process.c \
	src/runtime/process.h
libclassert_la_LIBADD = src/libprepare.la src/libreport.la src/libcommon.la
# A loader may unload a layer while a driver's thread is still in it.
libclassert_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete -Wl,-Bsymbolic \
	-Wl,--version-script=$(srcdir)/src/runtime/intercept/libclassert.map
EXTRA_libclassert_la_DEPENDENCIES = src/runtime/intercept/libclassert.map
EXTRA_DIST += src/runtime/intercept/libclassert.map

bin_PROGRAMS = bin/classert
bin_classert_SOURCES =
bin_classert_LDADD = src/libprepare.la src/libreport.la src/libcommon.la $(OPENCL_LIBS)

noinst_DATA = share/classert/assert.cl
share/classert/assert.cl: OpenCL/assert.cl
	$(AM_V_GEN)$(MKDIR_P) share/classert && cp -f $(srcdir)/OpenCL/assert.cl $@

# $(call embed,NAME,FILES) prints a C string with the files' text.
embed = echo 'static const char $(1)[] = ""' && \
	(cd $(srcdir) && $(SED) -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $(2)) && echo ';'

generated/probe.h: OpenCL/probe.cl
	$(AM_V_GEN)$(MKDIR_P) generated && { $(call embed,device_probe,OpenCL/probe.cl); } \
		>$@.tmp && mv $@.tmp $@

generated/folders.h: Makefile
	$(AM_V_GEN)$(MKDIR_P) generated && printf '#define %s "%s"\n' \
		BIN_TO_LIB '$(call relative,$(bindir),$(libdir))' \
		BIN_TO_LIBEXEC '$(call relative,$(bindir),$(pkglibexecdir))' \
		BIN_TO_DATA '$(call relative,$(bindir),$(pkgdatadir))' \
		LIB_TO_LIBEXEC '$(call relative,$(libdir),$(pkglibexecdir))' \
		LIB_TO_DATA '$(call relative,$(libdir),$(pkgdatadir))' >$@

BUILT_SOURCES += generated/folders.h generated/probe.h
CLEANFILES += $(BUILT_SOURCES) $(noinst_DATA)
EXTRA_DIST += OpenCL/probe.cl

include src/cli/local.mk
include src/report/local.mk
include src/runtime/api/local.mk
include src/runtime/capture/local.mk
include src/runtime/checks/local.mk
include src/runtime/checks/hazards/local.mk
include src/runtime/collect/local.mk
include src/runtime/commands/local.mk
include src/runtime/compare/local.mk
include src/runtime/intercept/local.mk
include src/runtime/launch/local.mk
include src/runtime/objects/local.mk
include src/runtime/prepare/local.mk
include src/runtime/reference/local.mk
include src/runtime/recording/local.mk
include src/runtime/replay/local.mk
include src/runtime/trace/local.mk
include src/trace/local.mk
