# One convenience library for each room. The build tree has bin/, libexec/ and share/ as an installed
# one does, so that everything runs from it unchanged.

noinst_LTLIBRARIES = src/libcommon.la src/libreport.la src/libprepare.la

src_libcommon_la_SOURCES = \
	src/base/child.c \
	src/base/child.h \
	src/base/files.c \
	src/base/files.h \
	src/base/install.c \
	src/base/install.h \
	src/base/lock.c \
	src/base/lock.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/schema.c \
	src/base/schema.h \
	src/base/text.c \
	src/base/text.h \
	src/base/words.c \
	src/base/words.h \
	src/proof/range.c \
	src/proof/range.h \
	src/proof/term.c \
	src/proof/term.h \
	src/sites/kinds.c \
	src/sites/kinds.h \
	src/sites/layout.h \
	src/sites/protocol.c \
	src/sites/protocol.h \
	src/sites/table.c \
	src/sites/table.h
src_libcommon_la_LIBADD = $(JANSSON_LIBS)

src_libreport_la_SOURCES = \
	src/report/decode.c \
	src/report/decode.h \
	src/report/explain.c \
	src/report/explain.h \
	src/report/output.c \
	src/report/output.h \
	src/report/record.c \
	src/report/record.h \
	src/report/render.c \
	src/report/render.h \
	src/report/report.c \
	src/report/report.h \
	src/report/tally.c \
	src/report/tally.h \
	src/report/values.c \
	src/report/values.h \
	src/settings/options.c \
	src/settings/options.h \
	src/settings/suppressions.c \
	src/settings/suppressions.h

# What the library and `classert instrument` both need to get a program instrumented.
src_libprepare_la_SOURCES = \
	src/api/check.c \
	src/api/device.c \
	src/api/errors.c \
	src/api/errors.h \
	src/api/file.c \
	src/runtime/cache.c \
	src/runtime/cache.h \
	src/runtime/driver.c \
	src/runtime/driver.h \
	src/runtime/flags.c \
	src/runtime/flags.h \
	src/runtime/function_names.h \
	src/runtime/functions.h \
	src/runtime/instrumenter.c \
	src/runtime/instrumenter.h \
	src/runtime/probe.c \
	src/runtime/probe.h

lib_LTLIBRARIES = libclassert.la
libclassert_la_SOURCES = \
	src/runtime/arguments.c \
	src/runtime/arguments.h \
	src/runtime/bell.c \
	src/runtime/bell.h \
	src/runtime/binaries.c \
	src/runtime/binaries.h \
	src/runtime/builds.c \
	src/runtime/builds.h \
	src/runtime/choice.c \
	src/runtime/choice.h \
	src/runtime/collect.c \
	src/runtime/collect.h \
	src/runtime/contexts.c \
	src/runtime/contexts.h \
	src/runtime/entrances.c \
	src/runtime/extensions.c \
	src/runtime/extensions.h \
	src/runtime/gates.c \
	src/runtime/gates.h \
	src/runtime/hooks.c \
	src/runtime/hooks.h \
	src/runtime/kernels.c \
	src/runtime/kernels.h \
	src/runtime/launch.c \
	src/runtime/launch.h \
	src/runtime/loading.c \
	src/runtime/loading.h \
	src/runtime/log.c \
	src/runtime/log.h \
	src/runtime/map.h \
	src/runtime/memory.c \
	src/runtime/memory.h \
	src/runtime/misuse.c \
	src/runtime/misuse.h \
	src/runtime/plan.c \
	src/runtime/plan.h \
	src/runtime/process.c \
	src/runtime/process.h \
	src/runtime/programs.c \
	src/runtime/programs.h \
	src/runtime/queues.c \
	src/runtime/queues.h \
	src/runtime/twin.c \
	src/runtime/twin.h \
	src/runtime/unchecked.c \
	src/runtime/unchecked.h \
	src/runtime/waits.c \
	src/runtime/waits.h
libclassert_la_LIBADD = src/libprepare.la src/libreport.la src/libcommon.la
# A loader may unload a layer while a driver's thread is still in it.
libclassert_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete -Wl,-Bsymbolic \
	-Wl,--version-script=$(srcdir)/src/runtime/libclassert.map
EXTRA_libclassert_la_DEPENDENCIES = src/runtime/libclassert.map
EXTRA_DIST += src/runtime/libclassert.map

bin_PROGRAMS = bin/classert
bin_classert_SOURCES = \
	src/cli/commands.h \
	src/cli/devices.c \
	src/cli/environment.c \
	src/cli/environment.h \
	src/cli/error.c \
	src/cli/instrument.c \
	src/cli/loader.c \
	src/cli/loader.h \
	src/cli/main.c \
	src/cli/refuse.c \
	src/cli/refuse.h \
	src/cli/run.c \
	src/cli/vendors.c \
	src/cli/vendors.h
bin_classert_LDADD = src/libprepare.la src/libreport.la src/libcommon.la $(OPENCL_LIBS)

noinst_DATA = share/classert/assert.cl
share/classert/assert.cl: OpenCL/assert.cl
	$(AM_V_GEN)$(MKDIR_P) share/classert && cp -f $(srcdir)/OpenCL/assert.cl $@

# $(call embed,NAME,FILES) makes a header with the files' text in a string.
embed = $(MKDIR_P) generated && { echo 'static const char $(1)[] = ""' && \
	(cd $(srcdir) && $(SED) -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $(2)) && echo ';'; } >$@.tmp && \
	mv $@.tmp $@

generated/probe.h: OpenCL/probe.cl
	$(AM_V_GEN)$(call embed,device_probe,OpenCL/probe.cl)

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
