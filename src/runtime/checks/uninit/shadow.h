/* For the uninit check: which bytes of each buffer and SVM allocation have been written.
 *
 * The host's writes are only noted. A shadow on the device, with one byte for each of the storage's
 * and zero where that is written, is made when a launch or a copy needs one. It is then brought up
 * to date on that command's queue, and is dropped once all of it is zero.
 *
 * Whenever we cannot know, or a call of ours fails, the bytes count as written. All these functions
 * take any storage or NULL, and go to its root. */
#ifndef CLASSERT_RUNTIME_CHECKS_UNINIT_SHADOW_H
#define CLASSERT_RUNTIME_CHECKS_UNINIT_SHADOW_H

#include "runtime/objects/area.h"

/* Where and after what a command of the host's runs. */
struct shadow_turn {
    cl_command_queue queue;
    cl_uint waits;
    const cl_event *wait_list;
};

void shadow_note_write(const struct area *area);
void shadow_note_copy(const struct area *from, const struct area *to, struct shadow_turn turn);

/* All of the storage counts as written. */
void shadow_drop(struct storage *storage);

/* From now on, so does all SVM, or all memory. */
void shadows_end(bool only_svm);

void shadows_see_queue_end(void);

bool shadow_may_be_unwritten(struct storage *storage);

/* Returns the root's shadow, retained, and ready for the queue's next command. `takes_copies` says
 * that this command may copy unwritten bytes there. Returns NULL if all counts as written, with an
 * error in *status if that is because a call failed. */
cl_mem shadow_take(struct storage *storage, struct shadow_turn turn, bool takes_copies,
                   cl_int *status);

/* A copy of the shadow from an area's start to its end. */
struct shadow_part {
    unsigned char *bytes; /* to free once `done` is complete */
    cl_event done;        /* to release */
};

/* Returns false if some byte of the area counts as written. Otherwise *part will show which are at
 * that turn, or stays empty if none is. `is_awaited` says that the caller waits for the part before
 * the host's call returns. */
bool shadow_fetch(const struct area *area, struct shadow_turn turn, bool is_awaited,
                  struct shadow_part *part);

/* Says that such a part had a written byte here, so that an area with it needs no fetch. */
void shadow_note_seen(struct storage *storage, uint64_t offset);

/* Call this after a launch that had the shadow. */
void shadow_note_launch(struct storage *storage, cl_command_queue queue);

/* Now and then, looks whether the shadows of the queue's launches are all zero. That blocks
 * (quirks.h: PAGEABLE READ), so call it only when the host has just waited for all of the queue. */
void shadows_review(cl_command_queue queue);

#endif
