#include "compiler_core/backend/runtime/OmTensor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *nameOf(OM_DATA_TYPE type) {
  static const char *const names[] = {
      "undefined",       "float",    "uint8_t",      "int8_t",         "uint16_t",
      "int16_t",         "int32_t",  "int64_t",      "const char *",   "_Bool",
      "_Float16",        "double",   "uint32_t",     "uint64_t",       "_Complex float",
      "_Complex double", "bfloat16", "float8e4m3fn", "float8e4m3fnuz", "float8e5m2",
      "float8e5m2fnuz",  "uint4",    "int4"};
  return names[(size_t)type < sizeof(names) / sizeof(*names) ? type : ONNX_TYPE_UNDEFINED];
}

/// A float of 8 bits shows as its byte.
static void printElement(const void *element, OM_DATA_TYPE type) {
  union {
    uint64_t bits;
    _Float16 half;
    float single;
    double wide;
  } value = {0};
  const int64_t bytes = getDataTypeSize(type);
  const int unused = 64 - (type == ONNX_TYPE_INT4 ? 4 : 8 * (int)bytes);
  memcpy(&value, element, bytes);
  if (type == ONNX_TYPE_BFLOAT16)
    value.bits <<= 16;
  if (type == ONNX_TYPE_FLOAT || type == ONNX_TYPE_BFLOAT16)
    printf("%f", value.single);
  else if (type == ONNX_TYPE_FLOAT16 || type == ONNX_TYPE_DOUBLE)
    printf("%f", type == ONNX_TYPE_DOUBLE ? value.wide : (float)value.half);
  else if (strncmp(nameOf(type), "int", 3) == 0)
    printf("%" PRId64, (int64_t)(value.bits << unused) >> unused);
  else
    printf("%" PRIu64, value.bits);
}

static void printElements(const OMTensor *tensor, const char *data, int64_t axis) {
  const OM_DATA_TYPE type = omTensorGetDataType(tensor);
  if (axis == omTensorGetRank(tensor)) {
    printElement(data, type);
    return;
  }
  putchar('[');
  for (int64_t index = 0; index < omTensorGetShape(tensor)[axis]; ++index) {
    fputs(index > 0 ? ", " : "", stdout);
    printElements(tensor, data + index * omTensorGetStrides(tensor)[axis] * getDataTypeSize(type),
                  axis + 1);
  }
  putchar(']');
}

static void printData(const OMTensor *tensor) {
  fputs("\tdata: (", stdout);
  if (omTensorGetDataPtr(tensor))
    printElements(tensor, omTensorGetDataPtr(tensor), 0);
  puts(")");
}

static void printType(const OMTensor *tensor) {
  for (int64_t axis = 0; axis < omTensorGetRank(tensor); ++axis)
    printf("%" PRId64 "x", omTensorGetShape(tensor)[axis]);
  fputs(nameOf(omTensorGetDataType(tensor)), stdout);
}

static void printPerAxis(const char *title, const int64_t *numbers, int64_t rank) {
  printf("\t%s: ", title);
  for (int64_t axis = 0; axis < rank; ++axis)
    printf("[%" PRId64 "]", numbers[axis]);
  putchar('\n');
}

static void printDescription(const OMTensor *tensor) {
  const int64_t rank = omTensorGetRank(tensor);
  printf("\trank = %" PRId64 "\n\tdataType = %s\n\tnumElems = %" PRId64 "\n", rank,
         nameOf(omTensorGetDataType(tensor)), omTensorGetNumElems(tensor));
  printPerAxis("shape", omTensorGetShape(tensor), rank);
  printPerAxis("strides", omTensorGetStrides(tensor), rank);
  fputs("\ttype: ", stdout);
  printType(tensor);
  putchar('\n');
}

void omTensorPrint(const char *message, const OMTensor *tensor) {
  bool hasShown = false;
  for (const char *next = message ? message : ""; *next; ++next) {
    if (*next != '%' || !next[1] || !strchr("tsde", next[1])) {
      putchar(*next);
      continue;
    }
    if (*++next == 'e')
      return;
    (*next == 't' ? printType : *next == 's' ? printDescription : printData)(tensor);
    hasShown = true;
  }
  if (!hasShown)
    omTensorPrint("\n%s%d\n", tensor);
}
