#include "compiler_core/backend/runtime/OmTensor.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

// Models in one program share one copy of these functions, whichever release exported them. So
// models use tensors only through the functions, never through these fields.
struct OMTensor {
  void *data;
  int64_t rank;
  int64_t elements;
  OM_DATA_TYPE type;
  bool owning;
  int64_t shapeThenStrides[];
};

struct OMTensorList {
  int64_t size;
  OMTensor *tensors[];
};

static int64_t elementBytes(OM_DATA_TYPE type) {
  switch (type) {
  case ONNX_TYPE_BOOL:
  case ONNX_TYPE_INT8:
  case ONNX_TYPE_UINT8:
  case ONNX_TYPE_FLOAT8E4M3FN:
  case ONNX_TYPE_FLOAT8E4M3FNUZ:
  case ONNX_TYPE_FLOAT8E5M2:
  case ONNX_TYPE_FLOAT8E5M2FNUZ:
  case ONNX_TYPE_UINT4:
  case ONNX_TYPE_INT4:
    return 1;
  case ONNX_TYPE_INT16:
  case ONNX_TYPE_UINT16:
  case ONNX_TYPE_FLOAT16:
  case ONNX_TYPE_BFLOAT16:
    return 2;
  case ONNX_TYPE_INT32:
  case ONNX_TYPE_UINT32:
  case ONNX_TYPE_FLOAT:
    return 4;
  case ONNX_TYPE_INT64:
  case ONNX_TYPE_UINT64:
  case ONNX_TYPE_DOUBLE:
    return 8;
  default:
    return 0;
  }
}

static void *invalid(void) {
  errno = EINVAL;
  return NULL;
}

OMTensor *omTensorCreateWithOwnership(void *data, const int64_t *shape, int64_t rank,
                                      OM_DATA_TYPE type, int64_t owning) {
  int64_t bytes = elementBytes(type);
  if (bytes == 0 || rank < 0 || (rank > 0 && !shape))
    return invalid();
  for (int64_t axis = rank - 1; axis >= 0; --axis)
    if (shape[axis] < 0 || __builtin_mul_overflow(bytes, shape[axis], &bytes))
      return invalid();
  OMTensor *tensor = malloc(sizeof(OMTensor) + 2 * rank * sizeof(int64_t));
  if (!tensor)
    return NULL;
  *tensor = (OMTensor){.data = data, .rank = rank, .elements = 1, .type = type, .owning = owning};
  for (int64_t axis = rank - 1; axis >= 0; --axis) {
    tensor->shapeThenStrides[axis] = shape[axis];
    tensor->shapeThenStrides[rank + axis] = tensor->elements;
    tensor->elements *= shape[axis];
  }
  return tensor;
}

OMTensor *omTensorCreate(void *data, const int64_t *shape, int64_t rank, OM_DATA_TYPE type) {
  return omTensorCreateWithOwnership(data, shape, rank, type, false);
}

OMTensor *omTensorCreateEmpty(const int64_t *shape, int64_t rank, OM_DATA_TYPE type) {
  OMTensor *tensor = omTensorCreateWithOwnership(NULL, shape, rank, type, true);
  if (!tensor)
    return NULL;
  tensor->data = malloc(tensor->elements > 0 ? omTensorGetBufferSize(tensor) : 1);
  if (tensor->data)
    return tensor;
  free(tensor);
  return NULL;
}

void omTensorDestroy(OMTensor *tensor) {
  if (tensor && tensor->owning)
    free(tensor->data);
  free(tensor);
}

void *omTensorGetDataPtr(const OMTensor *tensor) { return tensor ? tensor->data : NULL; }
const int64_t *omTensorGetShape(const OMTensor *tensor) {
  return tensor ? tensor->shapeThenStrides : NULL;
}
const int64_t *omTensorGetStrides(const OMTensor *tensor) {
  return tensor ? tensor->shapeThenStrides + tensor->rank : NULL;
}
int64_t omTensorGetRank(const OMTensor *tensor) { return tensor ? tensor->rank : 0; }
OM_DATA_TYPE omTensorGetDataType(const OMTensor *tensor) {
  return tensor ? tensor->type : ONNX_TYPE_UNDEFINED;
}
int64_t omTensorGetNumElems(const OMTensor *tensor) { return tensor ? tensor->elements : 0; }
int64_t omTensorGetBufferSize(const OMTensor *tensor) {
  return tensor ? tensor->elements * elementBytes(tensor->type) : 0;
}
int64_t omTensorGetOwning(const OMTensor *tensor) { return tensor && tensor->owning; }
void omTensorSetOwning(OMTensor *tensor, int64_t owning) {
  if (tensor)
    tensor->owning = owning;
}

OMTensorList *omTensorListCreate(OMTensor **tensors, int64_t count) {
  if (count < 0 || (count > 0 && !tensors))
    return invalid();
  OMTensorList *list = malloc(sizeof(OMTensorList) + count * sizeof(OMTensor *));
  if (!list)
    return NULL;
  list->size = count;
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
  free(list);
}

void omTensorListDestroyShallow(OMTensorList *list) { free(list); }
int64_t omTensorListGetSize(const OMTensorList *list) { return list ? list->size : 0; }
OMTensor *omTensorListGetOmtByIndex(const OMTensorList *list, int64_t index) {
  return index >= 0 && index < omTensorListGetSize(list) ? list->tensors[index] : NULL;
}
OMTensor **omTensorListGetOmtArray(const OMTensorList *list) {
  return list ? (OMTensor **)list->tensors : NULL;
}
