# Seeded property tests of the code that reads what it cannot trust. They need no device.

property_tests = tests/properties/decoder tests/properties/parsers
check_PROGRAMS += $(property_tests)
TESTS += $(property_tests)

tests_properties_decoder_SOURCES = tests/properties/decoder.c tests/properties/random.h $(unit_tap)
tests_properties_decoder_LDADD = src/libreport.la src/libcommon.la

tests_properties_parsers_SOURCES = tests/properties/parsers.c tests/properties/random.h $(unit_tap)
tests_properties_parsers_LDADD = src/libreport.la src/libcommon.la
