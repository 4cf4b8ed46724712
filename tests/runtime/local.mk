# The runtime, seen from plain OpenCL hosts.

runtime_tests = \
	tests/runtime/collection.test \
	tests/runtime/compiler.test \
	tests/runtime/hangs.test \
	tests/runtime/host-caches.test \
	tests/runtime/pyopencl.test \
	tests/runtime/savings.test \
	tests/runtime/shadows.test \
	tests/runtime/unharmed.test \
	tests/runtime/variants.test \
	tests/runtime/verify.test
LONG_TESTS += \
	tests/runtime/cache.test \
	tests/runtime/links.test \
	tests/runtime/memory.test \
	tests/runtime/programs.test \
	tests/runtime/survival.test
TESTS += $(runtime_tests)
EXTRA_DIST += $(runtime_tests) tests/runtime/cached.py tests/runtime/common.sh \
	tests/runtime/shadows.py

check_PROGRAMS += tests/runtime/scenes tests/runtime/opener tests/runtime/deinit
tests_runtime_deinit_SOURCES = tests/runtime/deinit.c tests/hosts/host.c
tests_runtime_deinit_LDADD = $(OPENCL_LIBS)
tests_runtime_scenes_SOURCES = \
	tests/hosts/host.c \
	tests/runtime/binaries.c \
	tests/runtime/builds.c \
	tests/runtime/callbacks.c \
	tests/runtime/contexts.c \
	tests/runtime/failures.c \
	tests/runtime/gates.c \
	tests/runtime/hangs.c \
	tests/runtime/kernels.c \
	tests/runtime/main.c \
	tests/runtime/mock.h \
	tests/runtime/processes.c \
	tests/runtime/queues.c \
	tests/runtime/promises.c \
	tests/runtime/rig.c \
	tests/runtime/rig.h \
	tests/runtime/savings.c \
	tests/runtime/scarce.h \
	tests/runtime/scarcity.c \
	tests/runtime/threads.c \
	tests/runtime/verify.c \
	tests/runtime/waits.c
tests_runtime_scenes_LDADD = $(OPENCL_LIBS)
# Its test looks for a line of it in a report.
tests/runtime/savings.$(OBJEXT): override CFLAGS += -g

# Without -rpath, libtool would make these static.
runtime_module = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
check_LTLIBRARIES += tests/runtime/mock.la tests/runtime/disk.la tests/runtime/scarce.la
tests_runtime_mock_la_SOURCES = tests/runtime/mock.c tests/runtime/mock.h \
	tests/hosts/layer.c tests/hosts/layer.h
tests_runtime_mock_la_LDFLAGS = $(runtime_module)
check_LTLIBRARIES += tests/runtime/compiler.la
tests_runtime_compiler_la_SOURCES = tests/runtime/compiler.c tests/hosts/layer.c tests/hosts/layer.h
tests_runtime_compiler_la_LDFLAGS = $(runtime_module)
tests_runtime_disk_la_SOURCES = tests/runtime/disk.c
tests_runtime_disk_la_LDFLAGS = $(runtime_module)
tests_runtime_scarce_la_SOURCES = tests/runtime/scarce.c tests/runtime/scarce.h
# A sanitizer calls malloc before it is ready to check anything.
tests_runtime_scarce_la_CFLAGS = $(AM_CFLAGS) -fno-sanitize=all
tests_runtime_scarce_la_LDFLAGS = $(runtime_module)

# make check-threads: the threads and the callbacks under ThreadSanitizer. The library is compiled
# into the host, which lies one folder down so that it finds the instrumenter as the launcher does.
PHONY_TARGETS += check-threads
CLEANFILES += bin/scenes-tsan check-threads.trs
EXTRA_DIST += tests/runtime/races.sh
tsan_sources = $(tests_runtime_scenes_SOURCES) $(libclassert_la_SOURCES) \
	$(src_libprepare_la_SOURCES) $(src_libreport_la_SOURCES) $(src_libcommon_la_SOURCES)
check-threads: all
	$(AM_V_CCLD)$(CC) $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) -g \
		-fsanitize=thread -o bin/scenes-tsan \
		$$(printf '$(srcdir)/%s\n' $(tsan_sources) | grep '\.c$$') $(JANSSON_LIBS) $(LIBS) -lm
	top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' \
		$(SHELL) $(srcdir)/tests/runtime/races.sh
