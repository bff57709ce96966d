// What generated code needs while it runs. The JIT and exported models use the same code.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A contiguous, row-major tensor. `type` is ONNX's number for its element type.
typedef struct {
  const void *data;
  const int64_t *shape;
  int64_t rank;
  int64_t type;
} StairwellInput;

/// Room for an output or for the pool, which a run enlarges as needed. It starts as all zeros, can
/// be kept for the next run, and its data is given to free() in the end.
typedef struct {
  void *data;
  uint64_t capacity;
  /// The data is someone else's, and is never replaced.
  bool borrowed;
} StairwellBuffer;

/// What build-entry-point makes. It writes the sizes of all the outputs, one after another.
typedef void StairwellEntry(const StairwellInput *inputs, int64_t *outputSizes);

/// Returns null, or a static message that says why the run ended early. Either way, nothing that
/// the run allocated is left but the buffers in `outputs` and `pool`.
const char *stairwellRun(StairwellEntry *entry, const StairwellInput *inputs,
                         StairwellBuffer *outputs, int64_t *outputSizes, StairwellBuffer *pool);

extern const char stairwellOutOfMemory[];

/// What this thread last asked memory for: an output or the pool, a node's tensor, or neither.
typedef struct {
  uint64_t bytes;
  const StairwellBuffer *buffer;
  const char *node;
} StairwellRequest;

StairwellRequest stairwellLastRequest(void);

// Generated code calls the rest. What it allocates is aligned to 64 bytes.

void stairwellRequire(int32_t holds, const char *message);
void *stairwellAllocate(uint64_t bytes);
void *stairwellAllocateFor(uint64_t bytes, const char *node);
/// For an alignment that is larger still.
void *stairwellAllocateAligned(uint64_t bytes, uint64_t alignment);
void stairwellFree(void *data);
void *stairwellPool(uint64_t bytes);
/// Where to compute an output, so that stairwellSetOutput need not copy it.
void *stairwellOutput(int64_t position, uint64_t bytes);
void stairwellSetOutput(int64_t position, const void *data, uint64_t bytes);
/// The same throughout a run. Seed.c defines it for exports, and the JIT gives 0.
uint64_t stairwellRunSeed(void);

#ifdef __cplusplus
}
#endif
