# make check [CLASSERT_DEVICE=P:D]

TEST_EXTENSIONS = .test
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(LOG_DRIVER)
# Each test has caches of its own: a user's stay untouched, and PoCL's is not safe to share.
AM_TESTS_ENVIRONMENT = \
	export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' PYTHON='$(PYTHON)' \
	       CC='$(CC)' CLANG='$(CLANG)' PYTHONDONTWRITEBYTECODE=1 \
	       XDG_CACHE_HOME="$(abs_top_builddir)/tests/cache/$${f\#\#*/}"; \
	$(MKDIR_P) "$$XDG_CACHE_HOME"; unset CLASSERT_OPTIONS;

# Some tests need an installed tree.
check_DATA = tests/prefix/installed
tests/prefix/installed: $(bin_PROGRAMS) $(pkglibexec_PROGRAMS) $(lib_LTLIBRARIES) $(DATA_FOR_PREFIX)
	$(AM_V_GEN)rm -rf tests/prefix tests/staged && \
	$(MAKE) $(AM_MAKEFLAGS) -s install-exec-am install-data-am \
		DESTDIR='$(abs_top_builddir)/tests/staged' >tests/install.log 2>&1 && \
	mv 'tests/staged$(prefix)' tests/prefix && rm -rf tests/staged && touch $@
DATA_FOR_PREFIX = $(dist_pkgdata_DATA) $(include_HEADERS) $(pkgconfig_DATA) \
	$(dist_cmakepackage_DATA) $(nodist_cmakepackage_DATA) $(dist_bashcompletion_DATA) \
	$(dist_zshcompletion_DATA) $(dist_fishcompletion_DATA)

clean-local:
	rm -rf tests/prefix tests/staged tests/cache tests/install.log

check_PROGRAMS += tests/hosts/launch
tests_hosts_launch_SOURCES = tests/hosts/launch.c tests/hosts/host.c tests/hosts/host.h
tests_hosts_launch_LDADD = $(OPENCL_LIBS)
# Tests look for its lines in reports.
tests/hosts/launch.$(OBJEXT): override CFLAGS += -g

check_PROGRAMS += tests/hosts/writes
tests_hosts_writes_SOURCES = tests/hosts/writes.c tests/hosts/host.c tests/hosts/host.h
tests_hosts_writes_LDADD = $(OPENCL_LIBS)

# Without -rpath, libtool would make this static.
check_LTLIBRARIES += tests/hosts/refusals.la
tests_hosts_refusals_la_SOURCES = tests/hosts/refusals.c tests/hosts/layer.c tests/hosts/layer.h
tests_hosts_refusals_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere

EXTRA_DIST += tests/tap.sh

# These have the driver build so many programs that together they take minutes.
LONG_TESTS =
EXTRA_DIST += $(LONG_TESTS)
CLEANFILES += $(LONG_TESTS:.test=.log) $(LONG_TESTS:.test=.trs)

PHONY_TARGETS += check-long
check-long:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(LONG_TESTS)'

include tests/unit/local.mk
include tests/differential/local.mk
include tests/kernels/local.mk
include tests/apps/local.mk
include tests/release/local.mk
include tests/runtime/local.mk
include tests/host-checks/local.mk
include tests/launcher/local.mk
include tests/page/local.mk
include tests/recording/local.mk
include tests/tester/local.mk
include tests/properties/local.mk
include tests/lines/local.mk
include tests/trace/local.mk
include tests/compare/local.mk
