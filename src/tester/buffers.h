/* Reads the description of a buffer, an image or a sampler, and makes it. */
#ifndef CLASSERT_TESTER_BUFFERS_H
#define CLASSERT_TESTER_BUFFERS_H

#include "tester/trial.h"

/* Each sets the `buffer` and `is_new` of `named`, given its `element`. For an image that is the
 * parameter's type, and becomes that of a channel. */
void buffer_read(struct trial *trial, struct named_buffer *named);
void image_read(struct trial *trial, struct named_buffer *named);

cl_sampler sampler_read(struct trial *trial);

#endif
