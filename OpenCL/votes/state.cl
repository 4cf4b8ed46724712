/* The group's ballot, how many votes there have been, and how the latest split the group. */
#define CLASSERT_VOTES_CONTEXT \
    __local uint *ballot;      \
    uint votes, split;
#define CLASSERT_VOTES_LEAVE
