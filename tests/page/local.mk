# The page of --html. browser.test needs Chromium, so it runs only when it is named.

TESTS += tests/page/page.test
EXTRA_DIST += tests/page/page.test tests/page/browser.test tests/page/browser.py \
	tests/page/keys.py tests/page/kernels.cl
CLEANFILES += tests/page/browser.log tests/page/browser.trs
