#pragma once

#include "compiler_core/frontends/foreign/dumps/LogFile.h"
#include <llvm/ADT/StringMap.h>

namespace stairwell {

/// Makes stages of the dumps of `-print-after-all`, `-print-before-all` and `-print-changed`.
class LlvmDumps {
public:
  void list(const HeadedDump &dump, std::vector<records::StoredStage> &stages);

private:
  /// The hash of the last text of each function and loop, and under "" of the rest of the module.
  llvm::StringMap<uint64_t> hashes;
  std::optional<DumpHeader> previous;
  records::Dump last;
};

/// The module after these dumps, of which only the first may be of a whole module.
std::string assembleLlvm(llvm::ArrayRef<std::string> dumps);

} // namespace stairwell
