// Prints one core's f32 GFLOP/s on multiply-adds that wait for nothing.
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX__)
#define LANES 8
#else
#define LANES 4
#endif
#define CHAINS 12
#define STEPS 5000000

typedef float Vector __attribute__((vector_size(LANES * sizeof(float))));

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(void) {
  volatile float seed = 0.5f;
  double best = 0;
  for (int round = 0; round < 200; ++round) {
    float factor = seed;
    Vector sums[CHAINS];
    for (int chain = 0; chain < CHAINS; ++chain)
      sums[chain] = (Vector){factor + chain};
    double start = now();
    for (int step = 0; step < STEPS; ++step)
#pragma unroll
      for (int chain = 0; chain < CHAINS; ++chain)
        sums[chain] = sums[chain] * factor + factor;
    for (int chain = 0; chain < CHAINS; ++chain) {
      volatile Vector kept = sums[chain];
      (void)kept;
    }
    double rate = 2e-9 * LANES * CHAINS * STEPS / (now() - start);
    best = rate > best ? rate : best;
  }
  printf("%.1f\n", best);
}
