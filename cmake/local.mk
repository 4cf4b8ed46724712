# What find_package(classert) reads.

cmakepackagedir = $(libdir)/cmake/classert
dist_cmakepackage_DATA = cmake/classertConfig.cmake
nodist_cmakepackage_DATA = cmake/classertConfigVersion.cmake

cmake/classertConfigVersion.cmake: cmake/classertConfigVersion.cmake.in Makefile
	$(AM_V_GEN)$(MKDIR_P) cmake && \
	sed 's/[@]PACKAGE_VERSION[@]/$(PACKAGE_VERSION)/' \
		$(srcdir)/cmake/classertConfigVersion.cmake.in >$@.tmp && mv $@.tmp $@

EXTRA_DIST += cmake/classertConfigVersion.cmake.in
CLEANFILES += cmake/classertConfigVersion.cmake
