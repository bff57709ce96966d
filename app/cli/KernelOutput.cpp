#include "app/cli/KernelOutput.h"

#include "app/cli/Invocation.h"

namespace stairwell {
namespace {

std::vector<std::string> groupingNames() { return {"call", "kernel", "op", "layer"}; }

} // namespace

void addGrouping(Options &options, std::string &value) {
  options.add("--group", value, "What a row stands for (default: call)");
  options.allowOnly(groupingNames());
}

Grouping groupingNamed(llvm::StringRef name) {
  const std::vector<std::string> names = groupingNames();
  return static_cast<Grouping>(llvm::find(names, name) - names.begin());
}

std::string labelOf(const KernelGroup &group) {
  std::string label = group.name;
  if (!group.shapes.empty())
    label += "  [" + group.shapes + "]";
  if (!group.nodes.empty())
    label += "  " + firstFew(llvm::to_vector_of<llvm::StringRef>(group.nodes));
  return label;
}

} // namespace stairwell
