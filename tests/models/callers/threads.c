// Counts the threads of a model under several limits, after fork(), inside another OpenMP team, and
// once the library is closed. Each run must give the same bytes.

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int (*runInto)(const float *, float *, void *);
static float expected[10];

static int countThreads(void) {
  int count = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *task; (task = readdir(tasks));)
    count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

static void classify(float *output) {
  float image[28 * 28];
  for (int pixel = 0; pixel < 28 * 28; ++pixel)
    image[pixel] = (float)(pixel % 7) / 7;
  void *workspace = malloc(8 << 20);
  if (runInto(image, output, workspace) != 0)
    _exit(2);
  free(workspace);
}

static void runAndCompare(void) {
  float output[10];
  classify(output);
  for (int digit = 0; digit < 10; ++digit)
    if (output[digit] != expected[digit])
      _exit(3);
}

int main(void) {
  void *library = dlopen("./classifier.so", RTLD_NOW);
  int (*setThreads)(int) = dlsym(library, "run_main_graph_set_threads");
  runInto = dlsym(library, "run_main_graph_into");
  setThreads(1);
  classify(expected);
  for (int wanted = 1; wanted <= 5; wanted += 2) {
    const int granted = setThreads(wanted);
    runAndCompare();
    printf("%d:%d ", granted, countThreads());
  }

  int status = 0;
  if (fork() == 0) {
    runAndCompare();
    _exit(countThreads() == 4 ? 0 : 4);
  }
  if (wait(&status) < 0 || status != 0)
    return 5;

#pragma omp parallel for num_threads(2)
  for (int run = 0; run < 20; ++run)
    runAndCompare();
  dlclose(library);
  // A thread that has been joined stays in the list for a moment.
  for (int waits = 0; countThreads() > 2 && waits < 500; ++waits)
    usleep(10000);
  printf("closed:%d", countThreads());
  return 0;
}
