#include "views/memory/Plan.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

namespace stairwell {

Plan::Plan(records::MemoryPlan plan) : data(std::move(plan)), faulty(data.buffers_size()) {
  std::map<int64_t, int64_t> changes;
  std::map<int64_t, unsigned, std::greater<>> classes;
  highest = std::max(data.pool_bytes(), data.lower_bound_bytes());
  for (const Buffer &each : data.buffers()) {
    changes[each.lower()] += each.size();
    changes[each.upper()] -= each.size();
    classes[each.size()] = 0;
    highest = std::max(highest, each.offset() + each.size());
  }
  for (auto [step, change] : changes)
    curve.push_back({step, change + (curve.empty() ? 0 : curve.back().bytes)});
  if (!data.steps().empty()) {
    end = data.steps_size();
  } else if (!curve.empty()) {
    begin = curve.front().step;
    end = std::max(curve.back().step, begin + 1);
  }

  unsigned next = 0;
  for (auto &[size, number] : classes)
    number = next++;
  for (const Buffer &each : data.buffers())
    sizeClasses.push_back(classes[each.size()]);
  for (const records::MemoryPlan::Violation &violation : data.violations()) {
    faulty[violation.buffer()] = true;
    if (violation.kind() == records::MemoryPlan::Violation::OVERLAP)
      faulty[violation.other()] = true;
  }
}

int64_t Plan::liveBytesAt(int64_t step) const {
  const auto after = std::ranges::upper_bound(curve, step, {}, &Point::step);
  return after == curve.begin() ? 0 : std::prev(after)->bytes;
}

bool Plan::isAlive(int position, int64_t step) const {
  return buffer(position).lower() <= step && step < buffer(position).upper();
}

bool Plan::conflict(int a, int b) const {
  return a != b && std::max(buffer(a).lower(), buffer(b).lower()) <
                       std::min(buffer(a).upper(), buffer(b).upper());
}

std::vector<bool> Plan::usedBy(std::span<const int> ops) const {
  auto isOwn = [&](int position) {
    const records::MemoryPlan::Step &step = data.steps(position);
    const auto op = std::ranges::lower_bound(ops, step.op());
    return op != ops.end() && *op <= std::max(step.op(), step.last_op());
  };
  std::vector<bool> used;
  for (const Buffer &each : data.buffers())
    used.push_back(std::ranges::any_of(each.tensors(), [&](const auto &tensor) {
      return std::ranges::any_of(tensor.writers(), isOwn) ||
             std::ranges::any_of(tensor.readers(), isOwn);
    }));
  return used;
}

const NameShortener &Plan::shortener() const {
  if (names)
    return *names;
  QStringList all;
  for (const Buffer &each : data.buffers()) {
    all << QString::fromStdString(each.id());
    for (const records::MemoryPlan::Tensor &tensor : each.tensors())
      all << QString::fromStdString(tensor.name());
  }
  return names.emplace(all);
}

int Plan::find(const std::vector<int> &ops, const QStringList &nodes) const {
  if (ops.empty() && nodes.empty())
    return -1;
  auto firstWith = [&](auto matches) {
    for (int position = 0; position < count(); ++position)
      if (std::ranges::any_of(buffer(position).tensors(), matches))
        return position;
    return -1;
  };
  auto isPicked = [&](int step) {
    const auto op = std::ranges::lower_bound(ops, data.steps(step).op());
    return op != ops.end() && *op <= data.steps(step).last_op();
  };
  using Tensor = records::MemoryPlan::Tensor;
  auto isDefined = [&](const Tensor &each) { return std::ranges::binary_search(ops, each.op()); };
  auto isWritten = [&](const Tensor &each) {
    return std::ranges::any_of(each.writers(), isPicked);
  };
  auto isOfNodes = [&](const Tensor &each) {
    return std::ranges::any_of(each.nodes(), [&](const std::string &node) {
      return nodes.contains(QString::fromStdString(node));
    });
  };
  // A node makes views of what it reads too, so they count last.
  for (bool takesViews : {false, true})
    for (const auto &matches :
         std::array<std::function<bool(const Tensor &)>, 3>{isDefined, isWritten, isOfNodes})
      if (int found = firstWith([&](const Tensor &each) {
            return (takesViews || each.sharing() != Tensor::VIEW || !each.writers().empty()) &&
                   matches(each);
          });
          found >= 0)
        return found;
  return -1;
}

} // namespace stairwell
