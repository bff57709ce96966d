// The runtime as data, for exports to carry.

#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const unsigned char *bytes;
  size_t size;
} StairwellEmbeddedFile;

/// LLVM bitcode of the whole runtime, for each architecture.
extern const StairwellEmbeddedFile stairwellX86Runtime, stairwellAArch64Runtime;
extern const StairwellEmbeddedFile stairwellTensorHeader;

#ifdef __cplusplus
}
#endif
