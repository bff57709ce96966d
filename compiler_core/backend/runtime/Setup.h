// What an exported model does once, before its first run.

#pragma once

#include "compiler_core/backend/runtime/Model.h"

/// Gives the version to run, with its weights in place; or else null, a `failure` and errno.
const Version *stairwellSetUp(const char **failure);

/// Returns null, or else a message, with errno set. A null `path` is the file beside the code.
const char *stairwellMapWeights(const char *path);

int stairwellSetThreads(int count);
const char *stairwellChosenCpu(void);
