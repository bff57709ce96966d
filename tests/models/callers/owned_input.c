// Counts on the header for malloc, and asks about the outputs before it checks for any.

#include "digits.h"

OMTensorList *run_main_graph(OMTensorList *);

static int64_t countOutputs(int64_t side) {
  int64_t shape[] = {1, 1, side, side};
  float *image = malloc(side * side * sizeof(float));
  for (int64_t index = 0; index < side * side; ++index)
    image[index] = 0;
  OMTensor *input =
      omTensorCreateWithOwnership(image, shape, 4, ONNX_TYPE_FLOAT, OMTENSOR_OWNING_DATA_PTR);
  OMTensorList *inputs = omTensorListCreate(&input, 1);
  OMTensorList *outputs = run_main_graph(inputs);
  int64_t count =
      omTensorListGetSize(outputs) + omTensorGetNumElems(omTensorListGetOmtByIndex(outputs, 0));
  omTensorListDestroy(inputs);
  omTensorListDestroy(outputs);
  return count;
}

int main(void) { return countOutputs(28) == 1 + 10 && countOutputs(3) == 0 ? 0 : 1; }
