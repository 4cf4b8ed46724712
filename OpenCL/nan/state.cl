/* What a work-item keeps for the nan check. It comes before record.cl; nan.cl has the rest. */

/* A CPU device has all this on its stack for every work-item of a group, so where operations are
 * wide, only the first suspects have room for their values. */
enum {
    CLASSERT_SUSPECTS = 16,
    CLASSERT_SUSPECTS_WITH_VALUES =
        CLASSERT_SUSPECT_WORDS > 3 ? 1 + 47 / CLASSERT_SUSPECT_WORDS : CLASSERT_SUSPECTS,
};

typedef struct {
    ulong makers[CLASSERT_SUSPECTS]; /* each is made by CLASSERT_MAKER */
    ulong values[CLASSERT_SUSPECTS_WITH_VALUES][CLASSERT_SUSPECT_WORDS];
    uint taken; /* a bit for each number that a suspect has */
    ushort marks[CLASSERT_HOLDERS]; /* a bit for each suspect */
} classert_nans;

/* Only a variant that is built for speed has sprints. PoCL is easily upset by branches around
 * barriers, and so has none in a program with those. */
#if CLASSERT_INLINED && !(defined(CLASSERT_POCL) && CLASSERT_BARRIERS)
#define CLASSERT_SPRINTS 1
#define CLASSERT_IN_RERUN(cx) ((cx)->pace == CLASSERT_RERUN)
#else
#define CLASSERT_SPRINTS 0
#endif
enum { CLASSERT_WALK, CLASSERT_SPRINT, CLASSERT_RERUN };

/* The suspects are no part of the context, so that a GPU can keep that in registers. They are not
 * initialised until `has_nans` is set. */
#define CLASSERT_NAN_CONTEXT       \
    __private classert_nans *nans; \
    uint pace;                     \
    bool has_nans, uses_special;
#define CLASSERT_NAN_LEAVE

#define CLASSERT_START_NANS                    \
    classert_nans classert_own_nans;           \
    classert_cx->nans = &classert_own_nans;    \
    classert_cx->pace = CLASSERT_WALK;         \
    classert_cx->has_nans = classert_cx->uses_special = 0
