// The constants that describe one exported model. CInterface.cpp defines them, in these layouts.

#pragma once

#include "compiler_core/backend/runtime/Run.h"

typedef struct {
  int64_t type;
  int64_t rank;
  /// Where its sizes start in `stairwellSizes`. Those of the outputs come first.
  int64_t firstSize;
  /// Meaningful only if its sizes are static.
  int64_t bytes;
} TensorSpec;

typedef struct {
  int64_t inputCount;
  int64_t outputCount;
  int64_t sizeCount;
  int64_t poolBytes;
  int64_t threads;
  /// Of the file of weights; 0 if they are linked in.
  int64_t weightBytes;
  /// Inputs, then outputs.
  TensorSpec tensors[];
} Model;

/// The code for one CPU.
typedef struct {
  StairwellEntry *entry;
  /// As `stairwellCheckCpu` takes them.
  const char *features;
  const char *cpu;
} Version;

enum { WeightsHeaderBytes = 64 };

extern const Model stairwellModel;
extern const int64_t stairwellSizes[];
/// The most demanding first, and then one with no entry.
extern const Version stairwellVersions[];
/// Followed by null.
extern const char *const stairwellEntryNames[];
extern const char stairwellTaggedName[], stairwellInputSignature[], stairwellOutputSignature[];
extern const char stairwellWeightsName[], stairwellWeightsHeader[WeightsHeaderBytes];
/// The pages that a file of weights is mapped over.
extern char stairwellWeights[];
