/* A fuzzer's input, as a splice into something valid, so that even the shortest reaches deep:
 *
 *     situation, layer, offset, bytes to delete, bytes to insert...
 */
#ifndef SPLICE_H
#define SPLICE_H

#include "world.h"

/* Returns the input, which then has at least those four bytes. */
const uint8_t *take_input(const uint8_t *data, size_t size);
/* The layer is the two low bits of its byte. Any other stays as it is. */
bool splices(int layer);
blob splice(int layer, blob valid);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
