// The C functions of one exported model. CInterface.cpp gives them their public names, and defines
// the constants that describe the model.

#include "compiler_core/backend/runtime/OmTensor.h"
#include "compiler_core/backend/runtime/Run.h"
#include "compiler_core/backend/runtime/Seed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  int64_t type;
  int64_t rank;
  /// Where its sizes start in `sizes`. Those of the outputs come first.
  int64_t firstSize;
  /// Meaningful only if its sizes are static.
  int64_t bytes;
} TensorSpec;

typedef struct {
  int64_t inputCount;
  int64_t outputCount;
  int64_t sizeCount;
  int64_t poolBytes;
  /// Inputs, then outputs.
  TensorSpec tensors[];
} Model;

extern const Model stairwellModel;
extern const int64_t stairwellSizes[];
extern const char stairwellEntryName[], stairwellInputSignature[], stairwellOutputSignature[];
StairwellEntry stairwellEntry;

enum { PoolAlignment = 64 };

static _Thread_local const char *lastError;

const char *stairwellLastError(void) { return lastError; }

static void setError(const char *failure) {
  lastError = failure;
  if (failure)
    errno = failure == stairwellOutOfMemory ? ENOMEM : EINVAL;
}

static const char *runModel(const StairwellInput *inputs, StairwellBuffer *outputs, int64_t *sizes,
                            StairwellBuffer *pool) {
  stairwellForgetRunSeed();
  return stairwellRun(stairwellEntry, inputs, outputs, sizes, pool);
}

static const char *readInputs(const OMTensorList *list, StairwellInput *inputs) {
  if (!list || omTensorListGetSize(list) != stairwellModel.inputCount)
    return "the list does not hold one tensor for each of the model's inputs";
  for (int64_t index = 0; index < stairwellModel.inputCount; ++index) {
    const OMTensor *tensor = omTensorListGetOmtByIndex(list, index);
    if (!tensor || (!omTensorGetDataPtr(tensor) && omTensorGetNumElems(tensor) > 0))
      return "an input or its data is null";
    inputs[index] = (StairwellInput){omTensorGetDataPtr(tensor), omTensorGetShape(tensor),
                                     omTensorGetRank(tensor), omTensorGetDataType(tensor)};
  }
  return NULL;
}

/// The tensors own their buffers only once the whole list exists.
static OMTensorList *listOutputs(const StairwellBuffer *outputs, const int64_t *sizes) {
  int64_t count = stairwellModel.outputCount;
  OMTensor *tensors[count + 1];
  bool complete = true;
  for (int64_t index = 0; index < count; ++index) {
    const TensorSpec *spec = &stairwellModel.tensors[stairwellModel.inputCount + index];
    tensors[index] = omTensorCreate(outputs[index].data, sizes + spec->firstSize, spec->rank,
                                    (OM_DATA_TYPE)spec->type);
    complete = complete && tensors[index];
  }
  OMTensorList *list = complete ? omTensorListCreate(tensors, count) : NULL;
  for (int64_t index = 0; index < count; ++index) {
    if (list)
      omTensorSetOwning(tensors[index], true);
    else
      omTensorDestroy(tensors[index]);
  }
  return list;
}

OMTensorList *stairwellRunTensors(OMTensorList *inputList) {
  StairwellInput inputs[stairwellModel.inputCount + 1];
  StairwellBuffer outputs[stairwellModel.outputCount + 1];
  int64_t sizes[stairwellModel.sizeCount + 1];
  StairwellBuffer pool = {0};
  memset(outputs, 0, sizeof(outputs));

  const char *failure = readInputs(inputList, inputs);
  if (!failure)
    failure = runModel(inputs, outputs, sizes, &pool);
  free(pool.data);
  OMTensorList *outputList = failure ? NULL : listOutputs(outputs, sizes);
  for (int64_t index = 0; !outputList && index < stairwellModel.outputCount; ++index)
    free(outputs[index].data);
  setError(failure || outputList ? failure : stairwellOutOfMemory);
  return outputList;
}

static uintptr_t bytesAt(int64_t index) {
  return index < stairwellModel.inputCount + stairwellModel.outputCount
             ? stairwellModel.tensors[index].bytes
             : stairwellModel.poolBytes;
}

/// Inputs may overlap each other, since they are only read.
static bool overlaps(void *const *pointers) {
  int64_t count = stairwellModel.inputCount + stairwellModel.outputCount + 1;
  for (int64_t written = stairwellModel.inputCount; written < count; ++written)
    for (int64_t other = 0; other < written && bytesAt(written) > 0; ++other) {
      uintptr_t first = (uintptr_t)pointers[written], second = (uintptr_t)pointers[other];
      if (bytesAt(other) > 0 && first < second + bytesAt(other) &&
          second < first + bytesAt(written))
        return true;
    }
  return false;
}

/// `pointers` holds the inputs, the outputs and the workspace.
int stairwellRunPointers(void *const *pointers) {
  int64_t inputCount = stairwellModel.inputCount, count = inputCount + stairwellModel.outputCount;
  StairwellInput inputs[inputCount + 1];
  StairwellBuffer outputs[stairwellModel.outputCount + 1];
  int64_t sizes[stairwellModel.sizeCount + 1];
  bool missing = !pointers[count] && stairwellModel.poolBytes > 0;
  for (int64_t index = 0; index < count; ++index) {
    const TensorSpec *spec = &stairwellModel.tensors[index];
    missing = missing || (!pointers[index] && spec->bytes > 0);
    if (index < inputCount)
      inputs[index] = (StairwellInput){pointers[index], stairwellSizes + spec->firstSize,
                                       spec->rank, spec->type};
    else
      outputs[index - inputCount] = (StairwellBuffer){pointers[index], spec->bytes, true};
  }
  StairwellBuffer pool = {__builtin_align_up(pointers[count], PoolAlignment),
                          stairwellModel.poolBytes, true};
  setError(missing              ? "an input, an output or the workspace is null"
           : overlaps(pointers) ? "an output or the workspace overlaps another of the buffers"
                                : runModel(inputs, outputs, sizes, &pool));
  return lastError ? errno : 0;
}

const char *const *stairwellQueryEntryPoints(int64_t *count) {
  static const char *const names[] = {stairwellEntryName, NULL};
  if (count)
    *count = 1;
  return names;
}

static bool isEntry(const char *name) { return name && strcmp(name, stairwellEntryName) == 0; }

const char *stairwellQueryInputs(const char *entryPoint) {
  return isEntry(entryPoint) ? stairwellInputSignature : NULL;
}

const char *stairwellQueryOutputs(const char *entryPoint) {
  return isEntry(entryPoint) ? stairwellOutputSignature : NULL;
}
