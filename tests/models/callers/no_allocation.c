// Linked with --wrap for each allocating function, so that the model's calls of them come here.

#include "digits.h"

#include <stdio.h>
#include <stdlib.h>

void refuseAllocation(void) { abort(); }

int main(void) {
  static float image[28 * 28], probabilities[10];
  static char workspace[RUN_MAIN_GRAPH_WORKSPACE_BYTES];
  if (fread(image, sizeof(image), 1, stdin) != 1 ||
      run_main_graph_into(image, probabilities, workspace))
    return 1;
  for (int digit = 0; digit < 10; ++digit)
    printf("%g\n", probabilities[digit]);
  return 0;
}
