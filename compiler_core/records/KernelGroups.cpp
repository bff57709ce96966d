#include "compiler_core/records/KernelGroups.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace stairwell {
namespace {

using Kernel = records::Profile::Kernel;

struct Member {
  int side, position;
  const Kernel *kernel;
};
/// What no grouping takes apart.
using Unit = std::vector<Member>;

void append(Unit &members, const records::Profile &profile, int side) {
  for (int position = 0; position < profile.kernels_size(); ++position)
    members.push_back({side, position, &profile.kernels(position)});
}

std::vector<std::string> sourcesOf(const Kernel &kernel) {
  if (!kernel.nodes().empty())
    return {kernel.nodes().begin(), kernel.nodes().end()};
  std::vector<std::string> sources;
  for (int line : kernel.lines())
    sources.push_back("line " + std::to_string(line));
  return sources.empty() ? std::vector{kernel.name()} : sources;
}

/// Kernels that share a source end up together, also by way of others.
std::vector<Unit> joinBySources(const Unit &members) {
  std::vector<size_t> leaders(members.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  auto leaderOf = [&](size_t member) {
    while (leaders[member] != member)
      member = leaders[member] = leaders[leaders[member]];
    return member;
  };
  std::map<std::string, size_t> firstWith;
  for (size_t member = 0; member < members.size(); ++member)
    for (const std::string &source : sourcesOf(*members[member].kernel)) {
      const size_t own = leaderOf(member);
      const size_t other = leaderOf(firstWith.try_emplace(source, member).first->second);
      leaders[std::max(own, other)] = std::min(own, other);
    }
  std::vector<Unit> units(members.size());
  for (size_t member = 0; member < members.size(); ++member)
    units[leaderOf(member)].push_back(members[member]);
  std::erase_if(units, [](const Unit &unit) { return unit.empty(); });
  return units;
}

/// Of the first side that has any, the kernel that does most.
const Kernel &mainKernelOf(const Unit &unit) {
  return *std::ranges::max(unit, {}, [](const Member &member) {
            return std::tuple(-member.side, member.kernel->flops(), member.kernel->bytes());
          }).kernel;
}

std::string nameOf(const Kernel &kernel, Grouping grouping) {
  if (grouping == Grouping::Op && !kernel.op().empty())
    return kernel.op();
  if (grouping == Grouping::Layer)
    return kernel.layer().empty() ? sourcesOf(kernel).front() : kernel.layer();
  return kernel.name();
}

void add(KernelGroup::Side &side, const Member &member) {
  const Kernel &kernel = *member.kernel;
  side.kernels.insert(std::ranges::upper_bound(side.kernels, member.position), member.position);
  side.ms += kernel.ms();
  side.calls += kernel.calls();
  auto sum = [](std::optional<double> total, bool isKnown, double more) {
    return total && isKnown ? std::optional(*total + more) : std::nullopt;
  };
  side.flops = sum(side.flops, kernel.has_flops(), kernel.flops());
  side.bytes = sum(side.bytes, kernel.has_bytes(), kernel.bytes());
}

std::vector<KernelGroup> group(const std::vector<Unit> &units, Grouping grouping) {
  std::vector<KernelGroup> groups;
  std::map<std::string, size_t> positions;
  std::set<std::pair<size_t, std::string>> listedNodes;
  for (const Unit &unit : units) {
    const Kernel &main = mainKernelOf(unit);
    const std::string name = nameOf(main, grouping);
    // Loop nests all have their op's name, but only calls of one function run the same code.
    const bool isAlone =
        grouping == Grouping::Call || (grouping == Grouping::Kernel && main.ops_size() < 2);
    const size_t position =
        isAlone ? groups.size() : positions.try_emplace(name, groups.size()).first->second;
    if (position == groups.size())
      groups.push_back({.name = name, .shapes = main.shapes()});
    KernelGroup &own = groups[position];
    if (own.shapes != main.shapes())
      own.shapes.clear();
    for (const Member &member : unit) {
      add(own.sides[member.side], member);
      for (const std::string &node : member.kernel->nodes())
        if (listedNodes.emplace(position, node).second)
          own.nodes.push_back(node);
    }
  }
  return groups;
}

} // namespace

std::vector<KernelGroup> groupKernels(const records::Profile &profile, Grouping grouping) {
  Unit members;
  append(members, profile, 0);
  std::vector<Unit> units;
  for (const Member &member : members)
    units.push_back({member});
  return group(units, grouping);
}

std::vector<KernelGroup> matchKernels(const records::Profile &a, const records::Profile &b,
                                      Grouping grouping) {
  Unit members;
  append(members, a, 0);
  append(members, b, 1);
  return group(joinBySources(members), grouping);
}

} // namespace stairwell
