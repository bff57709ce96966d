#include "compiler_core/backend/runtime/Cpu.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define NAMED(name) "," name ",", "this CPU lacks " name ", which the model was compiled to use"

#ifdef __x86_64__
#include <cpuid.h>

enum Register { Eax, Ebx, Ecx, Edx };
/// The registers that the system must save for a feature to be of use, as bits of XCR0.
enum State { Plain = 0, Ymm = 0x6, Zmm = 0xe6, Apx = 0x80000 };

typedef struct {
  const char *name, *complaint;
  uint32_t leaf, subleaf;
  enum Register place;
  int bit;
  enum State state;
} Feature;

/// The most telling first.
static const Feature knownFeatures[] = {{NAMED("avx512f"), 7, 0, Ebx, 16, Zmm},
                                        {NAMED("avx2"), 7, 0, Ebx, 5, Ymm},
                                        {NAMED("avx"), 1, 0, Ecx, 28, Ymm},
                                        {NAMED("avx512bitalg"), 7, 0, Ecx, 12, Zmm},
                                        {NAMED("avx512bw"), 7, 0, Ebx, 30, Zmm},
                                        {NAMED("avx512cd"), 7, 0, Ebx, 28, Zmm},
                                        {NAMED("avx512dq"), 7, 0, Ebx, 17, Zmm},
                                        {NAMED("avx512fp16"), 7, 0, Edx, 23, Zmm},
                                        {NAMED("avx512ifma"), 7, 0, Ebx, 21, Zmm},
                                        {NAMED("avx512vbmi"), 7, 0, Ecx, 1, Zmm},
                                        {NAMED("avx512vbmi2"), 7, 0, Ecx, 6, Zmm},
                                        {NAMED("avx512vl"), 7, 0, Ebx, 31, Zmm},
                                        {NAMED("avx512vnni"), 7, 0, Ecx, 11, Zmm},
                                        {NAMED("avx512vpopcntdq"), 7, 0, Ecx, 14, Zmm},
                                        {NAMED("avxifma"), 7, 1, Eax, 23, Ymm},
                                        {NAMED("avxvnni"), 7, 1, Eax, 4, Ymm},
                                        {NAMED("avxvnniint16"), 7, 1, Edx, 10, Ymm},
                                        {NAMED("avxvnniint8"), 7, 1, Edx, 4, Ymm},
                                        {NAMED("egpr"), 7, 1, Edx, 21, Apx},
                                        {NAMED("fma"), 1, 0, Ecx, 12, Ymm},
                                        {NAMED("f16c"), 1, 0, Ecx, 29, Ymm},
                                        {NAMED("bmi"), 7, 0, Ebx, 3, Plain},
                                        {NAMED("bmi2"), 7, 0, Ebx, 8, Plain},
                                        {NAMED("gfni"), 7, 0, Ecx, 8, Plain},
                                        {NAMED("lzcnt"), 0x80000001, 0, Ecx, 5, Plain},
                                        {NAMED("movbe"), 1, 0, Ecx, 22, Plain},
                                        {NAMED("popcnt"), 1, 0, Ecx, 23, Plain},
                                        {NAMED("sse4.2"), 1, 0, Ecx, 20, Plain},
                                        {NAMED("sse4.1"), 1, 0, Ecx, 19, Plain},
                                        {NAMED("ssse3"), 1, 0, Ecx, 9, Plain},
                                        {NAMED("sse3"), 1, 0, Ecx, 0, Plain},
                                        {NAMED("tbm"), 0x80000001, 0, Ecx, 21, Plain}};

static bool hasBit(uint32_t leaf, uint32_t subleaf, enum Register place, int bit) {
  uint32_t words[4];
  return __get_cpuid_count(leaf, subleaf, &words[Eax], &words[Ebx], &words[Ecx], &words[Edx]) &&
         (words[place] >> bit & 1);
}

static bool isPresent(const Feature *feature) {
  enum { SystemSavesState = 27 };
  uint32_t saved = 0;
  if (hasBit(1, 0, Ecx, SystemSavesState))
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return (saved & feature->state) == feature->state &&
         hasBit(feature->leaf, feature->subleaf, feature->place, feature->bit);
}

#else
#include <sys/auxv.h>

typedef struct {
  const char *name, *complaint;
  unsigned long word;
  int bit;
} Feature;

static const Feature knownFeatures[] = {
    {NAMED("sve2"), AT_HWCAP2, 1},     {NAMED("sve"), AT_HWCAP, 22},
    {NAMED("bf16"), AT_HWCAP2, 14},    {NAMED("i8mm"), AT_HWCAP2, 13},
    {NAMED("dotprod"), AT_HWCAP, 20},  {NAMED("fp16fml"), AT_HWCAP, 23},
    {NAMED("fullfp16"), AT_HWCAP, 10}, {NAMED("complxnum"), AT_HWCAP, 14},
    {NAMED("fptoint"), AT_HWCAP2, 8},  {NAMED("lse"), AT_HWCAP, 8},
    {NAMED("mops"), AT_HWCAP2, 43},    {NAMED("cssc"), AT_HWCAP2, 34},
    {NAMED("rcpc"), AT_HWCAP, 15},     {NAMED("rdm"), AT_HWCAP, 12},
    {NAMED("sha3"), AT_HWCAP, 17}};

static bool isPresent(const Feature *feature) {
  return getauxval(feature->word) >> feature->bit & 1;
}
#endif

const char *stairwellCheckCpu(const char *features) {
  for (size_t index = 0; index < sizeof(knownFeatures) / sizeof(*knownFeatures); ++index)
    if (strstr(features, knownFeatures[index].name) && !isPresent(&knownFeatures[index]))
      return knownFeatures[index].complaint;
  return NULL;
}
