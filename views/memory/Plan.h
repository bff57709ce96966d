#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"
#include "views/frame/NameShortener.h"

#include <QStringList>

#include <optional>
#include <span>
#include <vector>

namespace stairwell {

/// A memory plan, with the answers that its views need. Buffers are known by their position.
class Plan {
public:
  using Buffer = records::MemoryPlan::Buffer;
  /// The live bytes from one step until the next point.
  struct Point {
    int64_t step;
    int64_t bytes;
  };

  explicit Plan(records::MemoryPlan plan = {});

  const records::MemoryPlan &record() const { return data; }
  int count() const { return data.buffers_size(); }
  const Buffer &buffer(int position) const { return data.buffers(position); }

  int64_t firstStep() const { return begin; }
  int64_t endStep() const { return end; }
  /// The pool's size, or more if a buffer overruns it.
  int64_t top() const { return highest; }
  const std::vector<Point> &liveBytes() const { return curve; }
  int64_t liveBytesAt(int64_t step) const;

  bool isAlive(int position, int64_t step) const;
  /// Whether two different buffers are alive at some same step.
  bool conflict(int a, int b) const;
  bool isFaulty(int position) const { return faulty[position]; }
  /// Buffers of equal size have the same number.
  unsigned sizeClass(int position) const { return sizeClasses[position]; }

  /// The buffer that these ops, in ascending order, define or write; or else the one that holds a
  /// result of these nodes. -1 if there is none.
  int find(const std::vector<int> &ops, const QStringList &nodes) const;
  /// For each buffer, whether a step with any of these ops, in ascending order, reads or writes it.
  std::vector<bool> usedBy(std::span<const int> ops) const;
  const NameShortener &shortener() const;

private:
  mutable std::optional<NameShortener> names;
  records::MemoryPlan data;
  int64_t begin = 0, end = 1, highest = 0;
  std::vector<Point> curve;
  std::vector<bool> faulty;
  std::vector<unsigned> sizeClasses;
};

} // namespace stairwell
