// The tensors of onnx-mlir's C interface. Every exported model defines these functions, weakly.

#if !defined(STAIRWELL_OM_TENSOR_H) && !defined(ONNX_MLIR_OMTENSOR_H)
#define STAIRWELL_OM_TENSOR_H

// Callers that were written for onnx-mlir count on getting these too.
#ifdef __linux__
#include <malloc.h>
#endif
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define OMTENSOR_OWNING_DATA_PTR 1

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)
typedef enum {
  ONNX_TYPE_UNDEFINED = 0,
  ONNX_TYPE_FLOAT = 1,
  ONNX_TYPE_UINT8 = 2,
  ONNX_TYPE_INT8 = 3,
  ONNX_TYPE_UINT16 = 4,
  ONNX_TYPE_INT16 = 5,
  ONNX_TYPE_INT32 = 6,
  ONNX_TYPE_INT64 = 7,
  ONNX_TYPE_STRING = 8,
  ONNX_TYPE_BOOL = 9,
  ONNX_TYPE_FLOAT16 = 10,
  ONNX_TYPE_DOUBLE = 11,
  ONNX_TYPE_UINT32 = 12,
  ONNX_TYPE_UINT64 = 13,
  ONNX_TYPE_COMPLEX64 = 14,
  ONNX_TYPE_COMPLEX128 = 15,
  ONNX_TYPE_BFLOAT16 = 16,
  ONNX_TYPE_FLOAT8E4M3FN = 17,
  ONNX_TYPE_FLOAT8E4M3FNUZ = 18,
  ONNX_TYPE_FLOAT8E5M2 = 19,
  ONNX_TYPE_FLOAT8E5M2FNUZ = 20,
  // Each element of these is the low half of a byte.
  ONNX_TYPE_UINT4 = 21,
  ONNX_TYPE_INT4 = 22
} OM_DATA_TYPE;
// NOLINTEND(readability-identifier-naming)

// In bytes; 0 for a type that no model takes.
static inline int64_t getDataTypeSize(OM_DATA_TYPE type) {
  static const int8_t bytes[] = {0, 4, 1, 1, 2, 2, 4, 8, 0, 1, 2, 8,
                                 4, 8, 0, 0, 2, 1, 1, 1, 1, 1, 1};
  return (size_t)type < sizeof(bytes) ? bytes[type] : 0;
}

typedef struct OMTensor OMTensor;
typedef struct OMTensorList OMTensorList;

// The shape is copied. The data is row-major and is not copied; a tensor that owns it gives it to
// free(). These return NULL and set errno for a negative size, an unknown type, or lack of memory.
OMTensor *omTensorCreate(void *data, const int64_t *shape, int64_t rank, OM_DATA_TYPE type);
OMTensor *omTensorCreateWithOwnership(void *data, const int64_t *shape, int64_t rank,
                                      OM_DATA_TYPE type, int64_t owning);
OMTensor *omTensorCreateEmpty(const int64_t *shape, int64_t rank, OM_DATA_TYPE type);
// With no data and no type, and sizes of 0.
OMTensor *omTensorCreateUntyped(int64_t rank);
void omTensorDestroy(OMTensor *tensor);

// Asked about a null tensor or list, as a failed run returns, every function gives 0 or NULL.
void *omTensorGetDataPtr(const OMTensor *tensor);
const int64_t *omTensorGetShape(const OMTensor *tensor);
// In elements.
const int64_t *omTensorGetStrides(const OMTensor *tensor);
int64_t omTensorGetRank(const OMTensor *tensor);
OM_DATA_TYPE omTensorGetDataType(const OMTensor *tensor);
int64_t omTensorGetNumElems(const OMTensor *tensor);
// In bytes.
int64_t omTensorGetBufferSize(const OMTensor *tensor);
int64_t omTensorGetOwning(const OMTensor *tensor);
void omTensorSetOwning(OMTensor *tensor, int64_t owning);
void *omTensorGetAllocatedPtr(const OMTensor *tensor);

// It frees what it owned. `data` is where the elements start, if that is not at `allocated`.
void omTensorSetDataPtr(OMTensor *tensor, int64_t owning, void *allocated, void *data);
void omTensorSetDataType(OMTensor *tensor, OM_DATA_TYPE type);
// The rank stays, and the strides become row-major.
void omTensorSetShape(OMTensor *tensor, const int64_t *shape);
// In elements, or in bytes. A model copies an input that is not row-major.
void omTensorSetStrides(OMTensor *tensor, const int64_t *strides);
void omTensorSetStridesWithPyArrayStrides(OMTensor *tensor, const int64_t *bytes);

// To standard output. In the message, %t is the type, %s all but the data, %d the data, and %e the
// end. With none of these, all of the tensor follows it.
void omTensorPrint(const char *message, const OMTensor *tensor);

// The array is copied, and the list owns the tensors.
OMTensorList *omTensorListCreate(OMTensor **tensors, int64_t count);
void omTensorListDestroy(OMTensorList *list);
// Destroys the list but not its tensors.
void omTensorListDestroyShallow(OMTensorList *list);
int64_t omTensorListGetSize(const OMTensorList *list);
// NULL for an index out of range.
OMTensor *omTensorListGetOmtByIndex(const OMTensorList *list, int64_t index);
OMTensor **omTensorListGetOmtArray(const OMTensorList *list);

#ifdef __cplusplus
}
#endif

#endif
