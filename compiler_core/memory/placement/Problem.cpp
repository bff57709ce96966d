#include "compiler_core/memory/placement/Problem.h"

#include <algorithm>

namespace stairwell::memory {
namespace {

constexpr int64_t mostTabulatedConflicts = 2'000'000;

struct Event {
  int64_t time;
  bool isStart;
  int buffer;
  auto operator<=>(const Event &) const = default;
};

} // namespace

Problem::Problem(std::span<const Buffer> original) : buffers(original.begin(), original.end()) {
  std::vector<Event> events;
  for (int i = 0; i < count(); ++i) {
    events.push_back({buffers[i].lower, true, i});
    events.push_back({buffers[i].upper, false, i});
  }
  std::ranges::sort(events);

  int64_t liveBytes = 0, liveCount = 0, conflictCount = 0;
  bool growing = false;
  for (const Event &event : events) {
    Buffer &buffer = buffers[event.buffer];
    if (event.isStart) {
      buffer.lower = sectionCount();
      liveBytes += buffer.size;
      conflictCount += liveCount++;
    } else {
      if (growing)
        load.push_back(liveBytes);
      buffer.upper = sectionCount();
      lowerBound = std::max(lowerBound, liveBytes);
      liveBytes -= buffer.size;
      --liveCount;
    }
    growing = event.isStart;
  }

  isSparse = conflictCount <= mostTabulatedConflicts;
  if (!isSparse)
    return;
  buffersInSection.resize(load.size());
  conflicts.resize(buffers.size());
  for (const Event &event : events) {
    if (!event.isStart)
      continue;
    const Buffer &buffer = buffers[event.buffer];
    for (int other : buffersInSection[buffer.lower]) {
      conflicts[other].push_back(event.buffer);
      conflicts[event.buffer].push_back(other);
    }
    for (int64_t section = buffer.lower; section < buffer.upper; ++section)
      buffersInSection[section].push_back(event.buffer);
  }
}

int64_t Problem::height(std::span<const int64_t> offsets) const {
  int64_t top = 0;
  for (int i = 0; i < count(); ++i)
    top = std::max(top, offsets[i] + buffers[i].size);
  return top;
}

} // namespace stairwell::memory
