#include "compiler_core/backend/runtime/Setup.h"

#include "compiler_core/backend/runtime/Cpu.h"
#include "compiler_core/backend/runtime/Team.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Threads that come here together all find the same, so there is no lock for fork() to copy.
static const Version *_Atomic chosenVersion;
static atomic_bool hasWeights, hasThreadCount;

static const Version *chooseVersion(const char **failure) {
  for (const Version *version = stairwellVersions; !chosenVersion && version->entry; ++version) {
    const char *complaint = stairwellCheckCpu(version->features);
    if (!complaint)
      chosenVersion = version;
    else if (!version[1].entry)
      *failure = complaint;
  }
  return chosenVersion;
}

const char *stairwellChosenCpu(void) {
  const char *failure = NULL;
  const Version *version = chooseVersion(&failure);
  return version ? version->cpu : NULL;
}

int stairwellSetThreads(int count) {
  cpu_set_t cores;
  if (count <= 0)
    count = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : INT_MAX;
  if (count > stairwellModel.threads)
    count = (int)stairwellModel.threads;
  stairwellLimitThreads(count);
  hasThreadCount = true;
  return count;
}

/// The file of weights in the folder of this library or program; empty if that is not known. The
/// loader's own record of it may be relative to a working folder that has changed since.
static void findOwnWeights(char path[PATH_MAX]) {
  const uintptr_t code = (uintptr_t)findOwnWeights;
  FILE *mappings = fopen("/proc/self/maps", "re");
  path[0] = '\0';
  for (char line[PATH_MAX]; mappings && !path[0] && fgets(line, sizeof(line), mappings);) {
    char *end = NULL;
    const char *file = strchr(line, '/');
    if (file && strtoumax(line, &end, 16) <= code && code < strtoumax(end + 1, NULL, 16))
      snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(line, '/') - file), file,
               stairwellWeightsName);
  }
  if (mappings)
    fclose(mappings);
}

static bool isOwnWeights(int file) {
  struct stat status;
  char header[WeightsHeaderBytes];
  return fstat(file, &status) == 0 && status.st_size == stairwellModel.weightBytes &&
         pread(file, header, sizeof(header), 0) == sizeof(header) &&
         memcmp(header, stairwellWeightsHeader, sizeof(header)) == 0;
}

const char *stairwellMapWeights(const char *path) {
  static _Thread_local char message[PATH_MAX + 128];
  if (stairwellModel.weightBytes == 0)
    return NULL;
  char beside[PATH_MAX];
  if (!path) {
    findOwnWeights(beside);
    path = beside[0] ? beside : stairwellWeightsName;
  }
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const bool isForeign = file >= 0 && !isOwnWeights(file);
  const bool isMapped = file >= 0 && !isForeign &&
                        mmap(stairwellWeights, stairwellModel.weightBytes, PROT_READ,
                             MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
  const int cause = isForeign ? EINVAL : errno;
  if (file >= 0)
    close(file);
  if (isMapped) {
    hasWeights = true;
    return NULL;
  }
  snprintf(message, sizeof(message), "the model's weights cannot be read from %s: %s", path,
           isForeign ? "that file is of another export, or is cut short" : strerror(cause));
  errno = cause;
  return message;
}

const Version *stairwellSetUp(const char **failure) {
  const Version *version = chooseVersion(failure);
  if (!version) {
    errno = ENOTSUP;
    return NULL;
  }
  if (!hasThreadCount)
    stairwellSetThreads(0);
  *failure = hasWeights ? NULL : stairwellMapWeights(NULL);
  return *failure ? NULL : version;
}
