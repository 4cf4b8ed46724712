/* A lack says that a value came from a work-item which the sub-group does not have. Its lanes are
 * 1 + the site of the shuffle, or 0 for a good value; the chain of calls; the id that was asked for;
 * and whether that work-item exists, but did not make the call. */
typedef uint4 classert_lack;

/* That of the result which a function has just returned. */
#define CLASSERT_PEERS_CONTEXT classert_lack result_lack;
#define CLASSERT_PEERS_LEAVE
