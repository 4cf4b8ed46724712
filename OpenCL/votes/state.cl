/* The group's ballot, how many votes there have been, and how the latest split the group; and the
 * site of the sub-group's latest vote. */
#if CLASSERT_VOTES_IN_SUB_GROUPS
#define CLASSERT_SUB_GROUP_VOTE uint sub_group_vote;
#else
#define CLASSERT_SUB_GROUP_VOTE
#endif
#define CLASSERT_VOTES_CONTEXT \
    __local uint *ballot;      \
    uint votes, split;         \
    CLASSERT_SUB_GROUP_VOTE
#define CLASSERT_VOTES_LEAVE
