/* The bounds check of broadcasts and shuffles: the work-item that one reads from, its peer, must be
 * in the sub-group, and must make the call too.
 *
 * A shuffle from any other gives an undefined value, and correct programs drop such values all the
 * time, as in `t = shuffle_up(x, n); if (lane >= n) x += t`. So a variable that may hold one has a
 * lack beside it, and the shuffle is reported only when the value is used:
 *
 *   t = shuffle(x, id);    ({ t = (new = the lack of id, shuffle(x, id)); lack_t = new; });
 *   out[i] = t + 1;        out[i] = (report lack_t, t) + 1;
 *
 *   fates.c   finds where a value goes
 *   peers.c   has the guards, and writes the code
 *
 * OpenCL/peers/ has the device's side. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_PEERS_PEERS_H
#define CLASSERT_INSTRUMENT_CHECKS_PEERS_PEERS_H

#include "instrument/writer/writer.h"

extern const struct check peer_check;

/* Whether the node is a call whose result is the value of one other work-item. */
bool reads_peer(const struct node *node);

/* An expression that is true if such a call, whose operands are lifted, finds its peer. */
const char *peer_is_there(struct writer *writer, const struct node *call);

/* The rest is for this folder. */

/* What becomes of a value, once all that is sure to depend on it has been computed. */
struct fate {
    enum {
        FATE_DROPPED, /* or it may be */
        FATE_KEPT,    /* in a variable, or as the function's result */
        FATE_USED,    /* it is stored in a buffer, or goes into the whole sub-group's result */
        FATE_DECIDES, /* a branch, whose effect may yet be undone */
        FATE_LOST,    /* it goes where we do not follow it */
    } kind;
    struct variable *variable;
    struct node *end;    /* the assignment or the call; or the initialiser or the returned value */
    const char *factors; /* `name && ` for each variable that drops the value by being zero */
};

struct fate fate_of(struct function *function, struct node *value);

#endif
