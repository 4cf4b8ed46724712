/* Finds the installed files relative to the running code, so that a tree can be moved. */
#ifndef CLASSERT_BASE_INSTALL_H
#define CLASSERT_BASE_INSTALL_H

enum installed {
    INSTALLED_LIBRARY,
    INSTALLED_LOOKUP,
    INSTALLED_INSTRUMENTER,
    INSTALLED_REFERENCE,
    INSTALLED_HEADER
};

/* The absolute path where the file is, or else where it should be. Never NULL. */
const char *install_path(enum installed file);

#endif
