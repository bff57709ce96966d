#include "compiler_core/backend/runtime/OmTensor.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

// onnx-mlir's sessions make and destroy tensors with their own copy of these functions, so the
// fields, and what is allocated apart, are as they have them. Models in one program share one copy
// too, so they use tensors only through the functions.
struct OMTensor {
  /// What is freed, and what is read.
  void *allocated, *data;
  int64_t unusedOffset;
  int64_t *shape, *strides;
  int64_t rank;
  OM_DATA_TYPE type;
  int64_t owning;
};

struct OMTensorList {
  OMTensor **tensors;
  int64_t size;
  bool isShallow;
};

static void *invalid(void) {
  errno = EINVAL;
  return NULL;
}

/// `bytes` for each element; -1 for a negative size, or one too large.
static int64_t totalOf(int64_t bytes, const int64_t *shape, int64_t rank) {
  for (int64_t axis = rank - 1; axis >= 0; --axis)
    if (shape[axis] < 0 || __builtin_mul_overflow(bytes, shape[axis], &bytes))
      return -1;
  return bytes;
}

OMTensor *omTensorCreateUntyped(int64_t rank) {
  if (rank < 0)
    return invalid();
  OMTensor *tensor = malloc(sizeof(OMTensor));
  if (!tensor)
    return NULL;
  *tensor = (OMTensor){.shape = calloc((size_t)rank + 1, sizeof(int64_t)),
                       .strides = calloc((size_t)rank + 1, sizeof(int64_t)),
                       .rank = rank};
  if (tensor->shape && tensor->strides)
    return tensor;
  omTensorDestroy(tensor);
  return NULL;
}

OMTensor *omTensorCreateWithOwnership(void *data, const int64_t *shape, int64_t rank,
                                      OM_DATA_TYPE type, int64_t owning) {
  if ((rank > 0 && !shape) || getDataTypeSize(type) == 0 ||
      totalOf(getDataTypeSize(type), shape, rank) < 0)
    return invalid();
  OMTensor *tensor = omTensorCreateUntyped(rank);
  omTensorSetShape(tensor, shape);
  omTensorSetDataType(tensor, type);
  omTensorSetDataPtr(tensor, owning, data, NULL);
  return tensor;
}

OMTensor *omTensorCreate(void *data, const int64_t *shape, int64_t rank, OM_DATA_TYPE type) {
  return omTensorCreateWithOwnership(data, shape, rank, type, false);
}

OMTensor *omTensorCreateEmpty(const int64_t *shape, int64_t rank, OM_DATA_TYPE type) {
  OMTensor *tensor = omTensorCreateWithOwnership(NULL, shape, rank, type, true);
  if (!tensor)
    return NULL;
  const int64_t bytes = omTensorGetBufferSize(tensor);
  tensor->allocated = tensor->data = malloc(bytes > 0 ? bytes : 1);
  if (tensor->data)
    return tensor;
  omTensorDestroy(tensor);
  return NULL;
}

void omTensorDestroy(OMTensor *tensor) {
  if (!tensor)
    return;
  if (tensor->owning)
    free(tensor->allocated);
  free(tensor->shape);
  free(tensor->strides);
  free(tensor);
}

void omTensorSetDataPtr(OMTensor *tensor, int64_t owning, void *allocated, void *data) {
  if (!tensor)
    return;
  if (tensor->owning && tensor->allocated != allocated)
    free(tensor->allocated);
  tensor->owning = owning;
  tensor->allocated = allocated;
  tensor->data = data ? data : allocated;
}

void omTensorSetShape(OMTensor *tensor, const int64_t *shape) {
  uint64_t stride = 1;
  for (int64_t axis = omTensorGetRank(tensor); axis-- > 0;) {
    tensor->shape[axis] = shape[axis];
    tensor->strides[axis] = (int64_t)stride;
    stride *= shape[axis];
  }
}

void omTensorSetStrides(OMTensor *tensor, const int64_t *strides) {
  for (int64_t axis = 0; axis < omTensorGetRank(tensor); ++axis)
    tensor->strides[axis] = strides[axis];
}

void omTensorSetStridesWithPyArrayStrides(OMTensor *tensor, const int64_t *bytes) {
  const int64_t each = getDataTypeSize(omTensorGetDataType(tensor));
  for (int64_t axis = 0; each > 0 && axis < tensor->rank; ++axis)
    tensor->strides[axis] = bytes[axis] / each;
}

void omTensorSetDataType(OMTensor *tensor, OM_DATA_TYPE type) {
  if (tensor)
    tensor->type = type;
}

void *omTensorGetAllocatedPtr(const OMTensor *tensor) { return tensor ? tensor->allocated : NULL; }

void *omTensorGetDataPtr(const OMTensor *tensor) { return tensor ? tensor->data : NULL; }
const int64_t *omTensorGetShape(const OMTensor *tensor) { return tensor ? tensor->shape : NULL; }
const int64_t *omTensorGetStrides(const OMTensor *tensor) {
  return tensor ? tensor->strides : NULL;
}
int64_t omTensorGetRank(const OMTensor *tensor) { return tensor ? tensor->rank : 0; }
OM_DATA_TYPE omTensorGetDataType(const OMTensor *tensor) {
  return tensor ? tensor->type : ONNX_TYPE_UNDEFINED;
}
int64_t omTensorGetNumElems(const OMTensor *tensor) {
  return tensor ? totalOf(1, tensor->shape, tensor->rank) : 0;
}
int64_t omTensorGetBufferSize(const OMTensor *tensor) {
  return tensor ? totalOf(getDataTypeSize(tensor->type), tensor->shape, tensor->rank) : 0;
}
int64_t omTensorGetOwning(const OMTensor *tensor) { return tensor && tensor->owning; }
void omTensorSetOwning(OMTensor *tensor, int64_t owning) {
  if (tensor)
    tensor->owning = owning;
}

OMTensorList *omTensorListCreate(OMTensor **tensors, int64_t count) {
  if (count < 0 || (count > 0 && !tensors))
    return invalid();
  OMTensorList *list = malloc(sizeof(OMTensorList));
  if (!list)
    return NULL;
  *list = (OMTensorList){calloc((size_t)count + 1, sizeof(OMTensor *)), count, false};
  if (!list->tensors) {
    free(list);
    return NULL;
  }
  for (int64_t index = 0; index < count; ++index)
    list->tensors[index] = tensors[index];
  return list;
}

void omTensorListDestroy(OMTensorList *list) {
  for (int64_t index = 0; list && index < list->size; ++index) {
    // One tensor may be given for several inputs.
    int64_t last = list->size - 1;
    while (list->tensors[last] != list->tensors[index])
      --last;
    if (last == index)
      omTensorDestroy(list->tensors[index]);
  }
  omTensorListDestroyShallow(list);
}

void omTensorListDestroyShallow(OMTensorList *list) {
  if (list)
    free(list->tensors);
  free(list);
}
int64_t omTensorListGetSize(const OMTensorList *list) { return list ? list->size : 0; }
OMTensor *omTensorListGetOmtByIndex(const OMTensorList *list, int64_t index) {
  return index >= 0 && index < omTensorListGetSize(list) ? list->tensors[index] : NULL;
}
OMTensor **omTensorListGetOmtArray(const OMTensorList *list) { return list ? list->tensors : NULL; }
