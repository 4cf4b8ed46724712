# The checks on the host's own calls.

host_check_tests = \
	tests/host-checks/extensions.test \
	tests/host-checks/graphs.test \
	tests/host-checks/hazards.test \
	tests/host-checks/launches.test \
	tests/host-checks/leaks.test \
	tests/host-checks/loans.test \
	tests/host-checks/options.test \
	tests/host-checks/patterns.test \
	tests/host-checks/releases.test \
	tests/host-checks/transfers.test \
	tests/host-checks/unified-tools.test \
	tests/host-checks/unified.test
TESTS += $(host_check_tests)
LONG_TESTS += tests/host-checks/overlaps.test
EXTRA_DIST += $(host_check_tests) tests/host-checks/graph_calls.py tests/host-checks/graphs.py \
	tests/host-checks/layered.sh tests/host-checks/overlaps.py tests/host-checks/scenes.py

# Reports have to name these hosts' lines, whatever CFLAGS says.
tests/host-checks/extensions.o tests/host-checks/hazards.o tests/host-checks/leaks.o \
	tests/host-checks/patterns.o tests/host-checks/releases.o tests/host-checks/launches.o \
	tests/host-checks/loans.o tests/host-checks/transfers.o \
	tests/host-checks/unified.o: override CFLAGS += -g -O0
host_check_scenes = tests/host-checks/scenes.c tests/host-checks/scenes.h tests/hosts/host.c
check_PROGRAMS += tests/host-checks/extensions tests/host-checks/hazards tests/host-checks/leaks \
	tests/host-checks/patterns tests/host-checks/releases tests/host-checks/launches \
	tests/host-checks/loans tests/host-checks/transfers tests/host-checks/unified
tests_host_checks_extensions_SOURCES = tests/host-checks/extensions.c $(host_check_scenes)
tests_host_checks_extensions_LDADD = $(OPENCL_LIBS)
tests_host_checks_hazards_SOURCES = tests/host-checks/hazards.c $(host_check_scenes)
tests_host_checks_hazards_LDADD = $(OPENCL_LIBS)
tests_host_checks_leaks_SOURCES = tests/host-checks/leaks.c $(host_check_scenes)
tests_host_checks_leaks_LDADD = $(OPENCL_LIBS)
tests_host_checks_patterns_SOURCES = tests/host-checks/patterns.c $(host_check_scenes)
tests_host_checks_patterns_LDADD = $(OPENCL_LIBS)
tests_host_checks_releases_SOURCES = tests/host-checks/releases.c $(host_check_scenes)
tests_host_checks_releases_LDADD = $(OPENCL_LIBS)
tests_host_checks_launches_SOURCES = tests/host-checks/launches.c $(host_check_scenes)
tests_host_checks_launches_LDADD = $(OPENCL_LIBS)
tests_host_checks_loans_SOURCES = tests/host-checks/loans.c $(host_check_scenes)
tests_host_checks_loans_LDADD = $(OPENCL_LIBS)
tests_host_checks_transfers_SOURCES = tests/host-checks/transfers.c $(host_check_scenes)
tests_host_checks_transfers_LDADD = $(OPENCL_LIBS)
tests_host_checks_unified_SOURCES = tests/host-checks/unified.c $(host_check_scenes)
tests_host_checks_unified_LDADD = $(OPENCL_LIBS)

# Without -rpath, libtool would make it static.
check_LTLIBRARIES += tests/host-checks/vendor.la
tests_host_checks_vendor_la_SOURCES = tests/host-checks/vendor.c tests/hosts/layer.c \
	tests/hosts/layer.h
tests_host_checks_vendor_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
