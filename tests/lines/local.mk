# That reports lead to the user's own file, host line and test. The hosts are compiled by the tests,
# since what matters is how they are compiled.

lines_tests = \
	tests/lines/extension.test \
	tests/lines/host.test \
	tests/lines/python.test \
	tests/lines/runners.test

TESTS += $(lines_tests)
EXTRA_DIST += $(lines_tests) \
	tests/lines/common.sh \
	tests/lines/extension.c \
	tests/lines/scenes.c \
	tests/lines/simulation.py \
	tests/lines/suite.py

check_PROGRAMS += tests/lines/sources
TESTS += tests/lines/sources
tests_lines_sources_SOURCES = tests/lines/sources.c $(unit_tap)
tests_lines_sources_LDADD = src/libreport.la src/libcommon.la
