// Does what onnx-mlir's ExecutionSession does: it finds the functions by the library's name, and
// makes and frees tensors by itself, in the layout that its own copy of the runtime has.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  void *allocated, *aligned;
  int64_t offset, *shape, *strides, rank;
  int type;
  int64_t owning;
} Tensor;

typedef struct {
  Tensor **tensors;
  int64_t size;
} List;

int main(void) {
  void *library = dlopen("./Twice.so", RTLD_LAZY | RTLD_GLOBAL);
  const char *const *(*queryEntries)(int64_t *) = dlsym(library, "omQueryEntryPoints_twice");
  const char *(*inputsOf)(const char *) = dlsym(library, "omInputSignature_twice");
  const char *(*outputsOf)(const char *) = dlsym(library, "omOutputSignature_twice");
  List *(*run)(List *) = dlsym(library, "run_main_graph_twice");
  if (!queryEntries || !inputsOf || !outputsOf || !run || !queryEntries(NULL)[0] ||
      !strstr(inputsOf("run_main_graph_twice"), "f32") || !outputsOf("run_main_graph_twice"))
    return 1;

  float values[] = {1, 2, 3, 4, 5, 6};
  Tensor input = {values, values, 0, (int64_t[]){2, 3}, (int64_t[]){3, 1}, 2, 1, 0};
  List *outputs = run(&(List){(Tensor *[]){&input}, 1});
  Tensor *output = outputs->tensors[0];
  printf("%d %dx%d %g", (int)outputs->size, (int)output->shape[0], (int)output->shape[1],
         ((float *)output->aligned)[5]);
  if (output->owning)
    free(output->allocated);
  free(output->shape);
  free(output->strides);
  free(output);
  free(outputs->tensors);
  free(outputs);
  return dlclose(library);
}
