# C unit tests. Each is one program that prints TAP through tap.c.

unit_tap = tests/unit/tap.c tests/unit/tap.h

# Built from the sources, since the shared library hides error_from_name. Flags of its own give it
# objects of its own: Automake will not make one object both with libtool and without.
check_PROGRAMS += tests/unit/api
TESTS += tests/unit/api
tests_unit_api_SOURCES = tests/unit/api.c $(unit_tap) \
	src/api/check.c src/api/device.c src/api/errors.c src/api/program.c
tests_unit_api_CPPFLAGS = $(AM_CPPFLAGS)
tests_unit_api_LDADD = src/libcommon.la $(OPENCL_LIBS)

check_PROGRAMS += tests/unit/handler
TESTS += tests/unit/handler
tests_unit_handler_SOURCES = tests/unit/handler.c $(unit_tap)
tests_unit_handler_LDFLAGS = $(AM_LDFLAGS) -no-install -pthread
tests_unit_handler_LDADD = libclassert.la $(OPENCL_LIBS)

check_PROGRAMS += tests/unit/flat
TESTS += tests/unit/flat
tests_unit_flat_SOURCES = tests/unit/flat.c $(unit_tap)
tests_unit_flat_LDADD = src/libcommon.la

check_PROGRAMS += tests/unit/forks
TESTS += tests/unit/forks
tests_unit_forks_SOURCES = tests/unit/forks.c $(unit_tap)
tests_unit_forks_LDADD = src/libcommon.la

TESTS += tests/unit/structure.test
EXTRA_DIST += tests/unit/structure.test tests/unit/structure.py
