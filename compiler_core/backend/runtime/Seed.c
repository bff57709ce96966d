// Gives each call of an exported model the seed of its random numbers.

#include "compiler_core/backend/runtime/Seed.h"

#include "compiler_core/backend/runtime/Run.h"

#include <stdatomic.h>
#include <sys/random.h>

static atomic_bool isSeeded;
static _Atomic uint64_t nextDraw;

static _Thread_local bool hasRunSeed;
static _Thread_local uint64_t runSeed;

/// SplitMix64's finaliser. It leaves 0 as it is, so the seed 0 starts with the workbench's draw.
static uint64_t scrambled(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

void stairwellSetSeed(uint64_t seed) {
  nextDraw = scrambled(seed);
  isSeeded = true;
}

void stairwellForgetRunSeed(void) { hasRunSeed = false; }

uint64_t stairwellRunSeed(void) {
  // Asking the system for each run keeps forked processes from drawing alike.
  if (!hasRunSeed && isSeeded)
    runSeed = scrambled(nextDraw++);
  else if (!hasRunSeed)
    stairwellRequire(getentropy(&runSeed, sizeof(runSeed)) == 0,
                     "the system gives no random seed, so the model needs one from its caller");
  hasRunSeed = true;
  return runSeed;
}
