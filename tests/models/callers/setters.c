// Builds a transposed input with the setters, prints it, and runs a model that doubles it.

#include "twice.h"

#include <stdio.h>

int main(void) {
  float columns[] = {1, 4, 2, 5, 3, 6};
  OMTensor *input = omTensorCreateUntyped(2);
  omTensorSetDataType(input, ONNX_TYPE_FLOAT);
  omTensorSetShape(input, (int64_t[]){2, 3});
  omTensorSetStridesWithPyArrayStrides(input, (int64_t[]){sizeof(float), 2 * sizeof(float)});
  omTensorSetDataPtr(input, 0, columns, NULL);
  omTensorPrint("in: %t%e unseen", input);

  OMTensorList *inputs = omTensorListCreate(&input, 1);
  OMTensorList *outputs = run_main_graph(inputs);
  omTensorPrint(", out:", omTensorListGetOmtByIndex(outputs, 0));
  omTensorListDestroy(outputs);

  omTensorSetStrides(input, (int64_t[]){0, -1});
  omTensorSetDataPtr(input, 0, columns, columns + 2);
  outputs = run_main_graph(inputs);
  omTensorPrint("%d", omTensorListGetOmtByIndex(outputs, 0));
  omTensorListDestroy(outputs);
  omTensorListDestroy(inputs);
  return 0;
}
