// The threads of parallel loops. Generated code calls the few functions of LLVM's OpenMP library
// that static loops need; these stand in for them, under names that clash with no OpenMP library.

#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void StairwellTask(int32_t *thread, int32_t *member, void *captured);

/// From now on, no loop is shared by more threads.
void stairwellLimitThreads(int32_t most);

/// Gives back the threads that this one has used, for any other run to take.
void stairwellReleaseTeam(void);

int32_t stairwellThreadNumber(const void *place);
void stairwellAskForThreads(const void *place, int32_t thread, int32_t count);
/// After `task` comes at most one pointer.
void stairwellFork(const void *place, int32_t pointers, StairwellTask *task, ...);
/// Narrows [first, last] to this thread's share.
void stairwellBeginShare(const void *place, int32_t thread, int32_t schedule, int32_t *hasLast,
                         uint64_t *first, uint64_t *last, int64_t *stride, int64_t step,
                         int64_t chunk);
void stairwellEndShare(const void *place, int32_t thread);

#ifdef __cplusplus
}
#endif
