/* The hash of a buffer in a recording, which host and device must work out alike. This file is both
 * C and OpenCL C.
 *
 * The hash is the sum of one term for each 64-bit word, so work-items can add those in any order.
 * The last word is filled up with zeros. Changing this needs a new version of the format. */
#ifndef CLASSERT_RECORDING_HASH_H
#define CLASSERT_RECORDING_HASH_H

/* A term is MIX(MIX(word + STEP * (1 + the word's index))). */
#define CLASSERT_HASH_STEP 0x9e3779b97f4a7c15UL
#define CLASSERT_HASH_MIX(bits) (((bits) ^ (bits) >> 32) * 0xd6e8feb86659fd93UL)

/* How many buffers one launch of digest.cl takes. */
enum { CLASSERT_DIGEST_BUFFERS = 6 };

#endif
