#pragma once

#include "app/cli/Command.h"
#include "compiler_core/records/KernelGroups.h"

namespace stairwell {

/// `--group`, whose value is for `groupingNamed`.
void addGrouping(Options &options, std::string &value);
Grouping groupingNamed(llvm::StringRef name);

/// Its name, its shapes and its first nodes.
std::string labelOf(const KernelGroup &group);

} // namespace stairwell
