// A run belongs to the thread that started it. It keeps a list of what generated code has
// allocated, so a failed requirement can jump straight out, from any depth, and still leak nothing.
// Code that can fail is never shared among threads; see thread-loops.

#include "compiler_core/backend/runtime/Run.h"

#include "compiler_core/backend/runtime/Team.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { Alignment = 64 };
// The C library hands large blocks back to the system, and touching fresh pages costs more than
// most kernels do. So a run keeps a few for reuse. Each has some slack, for a padded copy of its
// tensor.
enum { LargeBytes = 128 << 10, SlackBytes = 64 << 10, MostSpares = 8 };

/// Stands before the bytes of each allocation, in a circular list.
typedef struct Allocation {
  struct Allocation *previous;
  struct Allocation *next;
  void *start;
  uint64_t capacity;
} Allocation;

typedef struct {
  jmp_buf exit;
  const char *failure;
  Allocation allocations;
  /// They are still in that list.
  Allocation *spares[MostSpares];
  int spareCount;
  StairwellBuffer *outputs;
  StairwellBuffer *pool;
} Run;

static _Thread_local Run *currentRun;
static _Thread_local StairwellRequest lastRequest;

const char stairwellOutOfMemory[] = "there is not enough memory for the model's tensors";

void stairwellRequire(int32_t holds, const char *message) {
  if (holds)
    return;
  currentRun->failure = message;
  longjmp(currentRun->exit, 1);
}

StairwellRequest stairwellLastRequest(void) { return lastRequest; }

static void release(Allocation *allocation) {
  allocation->previous->next = allocation->next;
  allocation->next->previous = allocation->previous;
  free(allocation->start);
}

static void *allocateAligned(StairwellRequest request, uint64_t extraBytes, uint64_t alignment) {
  lastRequest = request;
  uint64_t bytes = request.bytes;
  // So spares add little to the most that is held at once.
  while (bytes >= LargeBytes && currentRun && currentRun->spareCount > 0)
    release(currentRun->spares[--currentRun->spareCount]);
  void *data = NULL;
  stairwellRequire(bytes <= INT64_MAX &&
                       posix_memalign(&data, alignment, bytes + extraBytes + alignment) == 0,
                   stairwellOutOfMemory);
  return data;
}

/// Null if none is about as large.
static Allocation *takeSpare(uint64_t bytes) {
  for (int index = currentRun ? currentRun->spareCount : 0; index-- > 0;) {
    Allocation *spare = currentRun->spares[index];
    if (bytes <= spare->capacity && spare->capacity - bytes <= bytes / 8 + SlackBytes) {
      currentRun->spares[index] = currentRun->spares[--currentRun->spareCount];
      return spare;
    }
  }
  return NULL;
}

static void *allocateListed(StairwellRequest request, uint64_t alignment) {
  Allocation *spare = alignment == Alignment ? takeSpare(request.bytes) : NULL;
  if (spare)
    return (char *)spare + Alignment;
  uint64_t slack = request.bytes >= LargeBytes ? SlackBytes : 0;
  char *start = allocateAligned(request, slack, alignment);
  Allocation *allocation = (Allocation *)(start + alignment - Alignment);
  allocation->start = start;
  allocation->capacity = request.bytes + slack;
  // A thread of a team that the input's own OpenMP ops started has no run.
  Allocation *list = currentRun ? &currentRun->allocations : allocation;
  allocation->previous = list;
  allocation->next = currentRun ? list->next : allocation;
  allocation->next->previous = allocation;
  list->next = allocation;
  return (char *)allocation + Alignment;
}

void *stairwellAllocateFor(uint64_t bytes, const char *node) {
  return allocateListed((StairwellRequest){.bytes = bytes, .node = node}, Alignment);
}

void *stairwellAllocateAligned(uint64_t bytes, uint64_t alignment) {
  return allocateListed((StairwellRequest){.bytes = bytes}, alignment);
}

void *stairwellAllocate(uint64_t bytes) { return stairwellAllocateFor(bytes, NULL); }

void stairwellFree(void *data) {
  Allocation *allocation = (Allocation *)((char *)data - Alignment);
  bool isListed = allocation->next != allocation;
  if (currentRun && isListed && allocation->capacity >= LargeBytes &&
      currentRun->spareCount < MostSpares)
    currentRun->spares[currentRun->spareCount++] = allocation;
  else
    release(allocation);
}

static void *reserve(StairwellBuffer *buffer, uint64_t bytes) {
  if (buffer->data && bytes <= buffer->capacity)
    return buffer->data;
  if (buffer->borrowed)
    return stairwellAllocate(bytes);
  free(buffer->data);
  buffer->data = NULL;
  buffer->data =
      allocateAligned((StairwellRequest){.bytes = bytes, .buffer = buffer}, 0, Alignment);
  buffer->capacity = bytes;
  return buffer->data;
}

void *stairwellPool(uint64_t bytes) { return reserve(currentRun->pool, bytes); }

void *stairwellOutput(int64_t position, uint64_t bytes) {
  return reserve(&currentRun->outputs[position], bytes);
}

void stairwellSetOutput(int64_t position, const void *data, uint64_t bytes) {
  void *output = stairwellOutput(position, bytes);
  if (output != data && bytes > 0)
    memmove(output, data, bytes);
}

/// A function of its own, because longjmp may undo changes to the locals of setjmp's caller.
static __attribute__((noinline)) void enter(StairwellEntry *entry, const StairwellInput *inputs,
                                            int64_t *outputSizes) {
  if (setjmp(currentRun->exit) == 0)
    entry(inputs, outputSizes);
}

const char *stairwellRun(StairwellEntry *entry, const StairwellInput *inputs,
                         StairwellBuffer *outputs, int64_t *outputSizes, StairwellBuffer *pool) {
  Run run = {.allocations = {.previous = &run.allocations, .next = &run.allocations},
             .outputs = outputs,
             .pool = pool};
  currentRun = &run;
  enter(entry, inputs, outputSizes);
  currentRun = NULL;
  stairwellReleaseTeam();
  while (run.allocations.next != &run.allocations)
    release(run.allocations.next);
  return run.failure;
}
