// Calls two exported models from several threads, with good and bad inputs.

#include "lookup.h"
#include "sum.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { Threads = 4, Repeats = 20, Columns = 3 };

static OMTensorList *add(int64_t leftRows, int64_t rightRows, OM_DATA_TYPE type) {
  OMTensor *inputs[2];
  for (int side = 0; side < 2; ++side) {
    int64_t shape[] = {side ? rightRows : leftRows, Columns};
    inputs[side] = omTensorCreateEmpty(shape, 2, type);
    float *values = omTensorGetDataPtr(inputs[side]);
    for (int64_t index = 0; index < omTensorGetNumElems(inputs[side]); ++index)
      values[index] = (float)index;
  }
  OMTensorList *list = omTensorListCreate(inputs, 2);
  OMTensorList *outputs = sum_run_main_graph(list);
  omTensorListDestroy(list);
  return outputs;
}

static void checkSum(int64_t rows) {
  OMTensorList *outputs = add(1, rows, ONNX_TYPE_FLOAT);
  assert(outputs && !sum_run_main_graph_error() && omTensorListGetSize(outputs) == 2);
  OMTensor *sum = omTensorListGetOmtByIndex(outputs, 0);
  assert(omTensorGetRank(sum) == 2 && omTensorGetDataType(sum) == ONNX_TYPE_FLOAT);
  assert(omTensorGetShape(sum)[0] == rows && omTensorGetStrides(sum)[0] == Columns);
  assert(omTensorGetBufferSize(sum) == rows * Columns * 4);
  const float *values = omTensorGetDataPtr(sum);
  for (int64_t index = 0; index < rows * Columns; ++index)
    assert(values[index] == (float)(index + index % Columns));
  // The second output is an input, which is gone by now.
  assert(((float *)omTensorGetDataPtr(omTensorListGetOmtByIndex(outputs, 1)))[2] == 2);
  assert(!omTensorListGetOmtByIndex(outputs, 2));
  omTensorListDestroy(outputs);
}

static void checkRefusals(void) {
  errno = 0;
  assert(!add(2, 4, ONNX_TYPE_FLOAT) && errno == EINVAL);
  assert(strstr(sum_run_main_graph_error(), "Add_0"));
  assert(!add(1, 1, ONNX_TYPE_INT32) && strstr(sum_run_main_graph_error(), "element type"));
  assert(!sum_run_main_graph(NULL) && errno == EINVAL);
}

static void checkLookup(void) {
  char *workspace = malloc(LOOKUP_RUN_MAIN_GRAPH_WORKSPACE_BYTES + 1);
  int64_t positions[] = {7, -1};
  float found[2];
  assert(lookup_run_main_graph_into(positions, found, workspace + 1) == 0);
  assert(found[0] == 7 && found[1] == 999);
  positions[1] = 1000;
  assert(lookup_run_main_graph_into(positions, found, workspace) == EINVAL);
  assert(strstr(lookup_run_main_graph_error(), "Gather_0"));
  assert(lookup_run_main_graph_into(NULL, found, workspace) == EINVAL);
  free(workspace);
}

static void *checkAll(void *unused) {
  for (int64_t repeat = 0; repeat < Repeats; ++repeat) {
    checkSum(repeat * repeat * 200);
    checkRefusals();
    checkLookup();
  }
  return unused;
}

int main(void) {
  pthread_t threads[Threads];
  for (int index = 0; index < Threads; ++index)
    pthread_create(&threads[index], NULL, checkAll, NULL);
  for (int index = 0; index < Threads; ++index)
    pthread_join(threads[index], NULL);
  return 0;
}
