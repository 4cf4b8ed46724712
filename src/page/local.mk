# The page of --html. Its scripts share one scope, in this order.

bin_classert_SOURCES += \
	src/page/excerpts.c \
	src/page/excerpts.h \
	src/page/page.c \
	src/page/page.h

page_scripts = src/page/elements.js src/page/source.js src/page/pictures.js src/page/faults.js \
	src/page/variables.js src/page/trace.js src/page/main.js
page_files = src/page/head.html src/page/style.css $(page_scripts)

generated/page.h: $(page_files)
	$(AM_V_GEN)$(MKDIR_P) generated && { $(call embed,page_head,src/page/head.html) && \
		$(call embed,page_style,src/page/style.css) && \
		$(call embed,page_script,$(page_scripts)); } >$@.tmp && mv $@.tmp $@
BUILT_SOURCES += generated/page.h
EXTRA_DIST += $(page_files) src/page/data.d.ts
