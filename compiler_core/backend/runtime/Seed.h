#pragma once

#include <stdint.h>

/// From now on, runs take their seeds from a sequence that `seed` decides, not from the system.
void stairwellSetSeed(uint64_t seed);

/// To be called before each run, on its thread.
void stairwellForgetRunSeed(void);
