// A run belongs to the thread that started it. It keeps a list of what generated code has
// allocated, so a failed requirement can jump straight out, from any depth, and still leak nothing.
// Code that can fail is never shared among threads; see thread-loops.

#include "compiler_core/backend/runtime/Run.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { Alignment = 64 };

/// Stands before the bytes of each allocation, in a circular list.
typedef struct Allocation {
  struct Allocation *previous;
  struct Allocation *next;
  void *start;
} Allocation;

typedef struct {
  jmp_buf exit;
  const char *failure;
  Allocation allocations;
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

static void *allocateAligned(StairwellRequest request, uint64_t alignment) {
  lastRequest = request;
  uint64_t bytes = request.bytes;
  void *data = NULL;
  stairwellRequire(bytes <= INT64_MAX && posix_memalign(&data, alignment, bytes + alignment) == 0,
                   stairwellOutOfMemory);
  return data;
}

static void *allocateListed(StairwellRequest request, uint64_t alignment) {
  char *start = allocateAligned(request, alignment);
  Allocation *allocation = (Allocation *)(start + alignment - Alignment);
  allocation->start = start;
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

static void release(Allocation *allocation) {
  allocation->previous->next = allocation->next;
  allocation->next->previous = allocation->previous;
  free(allocation->start);
}

void stairwellFree(void *data) { release((Allocation *)((char *)data - Alignment)); }

static void *reserve(StairwellBuffer *buffer, uint64_t bytes) {
  if (buffer->data && bytes <= buffer->capacity)
    return buffer->data;
  if (buffer->borrowed)
    return stairwellAllocate(bytes);
  free(buffer->data);
  buffer->data = NULL;
  buffer->data = allocateAligned((StairwellRequest){.bytes = bytes, .buffer = buffer}, Alignment);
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
  while (run.allocations.next != &run.allocations)
    release(run.allocations.next);
  return run.failure;
}
