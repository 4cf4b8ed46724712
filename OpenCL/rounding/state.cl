/* What a work-item keeps for a run with other rounding. rounding.cl has the rest. */
#define CLASSERT_ROUNDING_CONTEXT ulong noise;
#define CLASSERT_ROUNDING_LEAVE
