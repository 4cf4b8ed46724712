/* Extensions' functions come from outside the dispatch table. The host gets a relay for each that
 * matters to a check. Asking for one changes nothing, since many hosts ask for all that exist. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_EXTENSIONS_H
#define CLASSERT_RUNTIME_INTERCEPT_EXTENSIONS_H

/* What the host gets in place of the driver's function. */
void *extension_wrap(const char *name, void *real);

#endif
