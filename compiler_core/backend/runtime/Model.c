// The C functions of one exported model. CInterface.cpp gives them their public names.

#include "compiler_core/backend/runtime/OmTensor.h"
#include "compiler_core/backend/runtime/Seed.h"
#include "compiler_core/backend/runtime/Setup.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PoolAlignment = 64 };

static _Thread_local const char *lastError;

const char *stairwellLastError(void) { return lastError; }

static void setError(const char *failure) {
  lastError = failure;
  if (failure)
    errno = failure == stairwellOutOfMemory ? ENOMEM : EINVAL;
}

/// Null, with the error set, if the model cannot run on this machine.
static const Version *setUp(void) { return stairwellSetUp(&lastError); }

int stairwellLoadWeights(const char *path) {
  lastError = stairwellMapWeights(path);
  return lastError ? errno : 0;
}

static const char *runModel(const Version *version, const StairwellInput *inputs,
                            StairwellBuffer *outputs, int64_t *sizes, StairwellBuffer *pool) {
  stairwellForgetRunSeed();
  return stairwellRun(version->entry, inputs, outputs, sizes, pool);
}

static bool isRowMajor(const OMTensor *tensor) {
  int64_t stride = 1;
  for (int64_t axis = omTensorGetRank(tensor); axis-- > 0;) {
    if (omTensorGetShape(tensor)[axis] > 1 && omTensorGetStrides(tensor)[axis] != stride)
      return false;
    stride *= omTensorGetShape(tensor)[axis];
  }
  return true;
}

/// Returns the end of what it wrote.
static char *gather(char *to, const char *from, const OMTensor *tensor, int64_t axis) {
  const int64_t bytes = getDataTypeSize(omTensorGetDataType(tensor));
  if (axis == omTensorGetRank(tensor))
    return (char *)memcpy(to, from, bytes) + bytes;
  for (int64_t index = 0; index < omTensorGetShape(tensor)[axis]; ++index)
    to = gather(to, from + index * omTensorGetStrides(tensor)[axis] * bytes, tensor, axis + 1);
  return to;
}

/// An input with other strides gets one of `copies`, which are the caller's to free.
static const char *readInputs(const OMTensorList *list, StairwellInput *inputs, void **copies) {
  if (!list || omTensorListGetSize(list) != stairwellModel.inputCount)
    return "the list does not hold one tensor for each of the model's inputs";
  for (int64_t index = 0; index < stairwellModel.inputCount; ++index) {
    const OMTensor *tensor = omTensorListGetOmtByIndex(list, index);
    const void *data = omTensorGetDataPtr(tensor);
    const int64_t bytes = omTensorGetBufferSize(tensor);
    if (!tensor || (!data && omTensorGetNumElems(tensor) > 0))
      return "an input or its data is null";
    if (bytes > 0 && !isRowMajor(tensor)) {
      if (!(copies[index] = malloc(bytes)))
        return stairwellOutOfMemory;
      gather(copies[index], data, tensor, 0);
      data = copies[index];
    }
    inputs[index] = (StairwellInput){data, omTensorGetShape(tensor), omTensorGetRank(tensor),
                                     omTensorGetDataType(tensor)};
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
  const Version *version = setUp();
  if (!version)
    return NULL;
  void *copies[stairwellModel.inputCount + 1];
  memset(copies, 0, sizeof(copies));
  StairwellInput inputs[stairwellModel.inputCount + 1];
  StairwellBuffer outputs[stairwellModel.outputCount + 1];
  int64_t sizes[stairwellModel.sizeCount + 1];
  StairwellBuffer pool = {0};
  memset(outputs, 0, sizeof(outputs));

  const char *failure = readInputs(inputList, inputs, copies);
  if (!failure)
    failure = runModel(version, inputs, outputs, sizes, &pool);
  free(pool.data);
  for (int64_t index = 0; index < stairwellModel.inputCount; ++index)
    free(copies[index]);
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
  const Version *version = setUp();
  if (!version)
    return errno;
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
                                : runModel(version, inputs, outputs, sizes, &pool));
  return lastError ? errno : 0;
}

const char *const *stairwellQueryEntryPoints(int64_t *count) {
  if (count)
    *count = 1;
  return stairwellEntryNames;
}

/// With or without the tag that onnx-mlir's sessions add.
static bool isEntry(const char *name) {
  return name &&
         (strcmp(name, stairwellEntryNames[0]) == 0 || strcmp(name, stairwellTaggedName) == 0);
}

const char *stairwellQueryInputs(const char *entryPoint) {
  return isEntry(entryPoint) ? stairwellInputSignature : NULL;
}

const char *stairwellQueryOutputs(const char *entryPoint) {
  return isEntry(entryPoint) ? stairwellOutputSignature : NULL;
}
