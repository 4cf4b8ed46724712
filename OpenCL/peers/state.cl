/* A lack says that a value came from a work-item which the sub-group does not have. Its lanes are
 * 1 + the site of the shuffle, or 0 for a good value; the chain of calls; the id that was asked for;
 * and 1 if that work-item exists but did not make the call, or else 0 or the flag below. */
typedef uint4 classert_lack;

/* The whole sub-group asked for lanes past its greatest size, as code for a wider one does. */
#define CLASSERT_PEER_IS_FAR 2

/* That of the result which a function has just returned. */
#define CLASSERT_PEERS_CONTEXT classert_lack result_lack;
#define CLASSERT_PEERS_LEAVE
