/* A host that opens a loader with no layers, such as the CUDA toolkit's, calls neither of our
 * entrances. Where that loader comes first, the launcher preloads lookup.so too, whose dlsym gives
 * such a host our exported functions. So every host keeps the loader that it would have had, and
 * with it the same platforms in the same order. */
#ifndef CLASSERT_LOOKUP_LOOKUP_H
#define CLASSERT_LOOKUP_LOOKUP_H

/* libclassert defines this. dlsym has `found` an OpenCL function for the code at `caller`, and this
 * returns what that code gets. */
__attribute__((visibility("default"))) void *classert_private_lookup(const char *name, void *found,
                                                                     const void *caller);

#endif
