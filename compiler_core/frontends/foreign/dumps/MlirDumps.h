#pragma once

#include "compiler_core/frontends/foreign/dumps/DumpedProgram.h"
#include "compiler_core/frontends/foreign/dumps/Namesakes.h"

namespace stairwell {

/// Makes stages of the dumps of MLIR's pass manager, which come in order.
class MlirDumps {
public:
  /// `dumps` should reach to the next dump of a module, since namesakes are told from them all.
  void list(llvm::ArrayRef<HeadedDump> dumps, std::vector<records::StoredStage> &stages);

  /// Once the log has dumps of functions, aliases are written out as they are in those.
  void lookAhead(llvm::ArrayRef<HeadedDump> dumps);

  /// The pass of the last header if that is a "before" dump, whose result the log lacks.
  std::string unfinishedPass() const { return previous && previous->before ? previous->pass : ""; }

private:
  bool update(llvm::ArrayRef<HeadedDump> dumps, size_t position);
  std::optional<records::StoredStage> stageOf(const HeadedDump &dump);

  DumpedProgram program;
  NamesakeChooser chooser;
  bool inlinesAliases = false;
  std::optional<DumpHeader> previous, previousOfModule;
  llvm::StringMap<std::optional<DumpHeader>> previousOfOp;

  /// Of the last dump that held an op.
  records::Dump last;
  std::string lastFolder, lastOp;
  DumpedProgram::Update lastUpdate{};
  bool hasNamesakes = false;
};

} // namespace stairwell
