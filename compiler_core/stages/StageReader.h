#pragma once

#include "compiler_core/records/StageText.pb.h"
#include "compiler_core/stages/Store.h"
#include "compiler_core/stages/text/ScannedText.h"
#include "compiler_core/support/ir/OpIds.h"

#include "mlir/IR/AsmState.h"

#include "compiler_core/stages/TextModule.h"
#include <list>

namespace stairwell {

/// A stage's module. Requests share it, so it must not be changed.
class LoadedStage {
public:
  explicit LoadedStage(OwnedModule owned) : module(std::move(owned)), ids(module.get()) {}
  explicit LoadedStage(TextModule text)
      : module(std::move(text.module)), ids(module.get()), lines(std::move(text.lines)),
        hasOwnLocations(text.hasOwnLocations), isSketch(text.isSketch) {}

  /// The names that its values are printed with.
  mlir::AsmState &printedNames() const;

  const OwnedModule module;
  const OpIds ids;
  /// For a stage that is text, as in `TextModule`.
  const std::vector<std::pair<int32_t, int32_t>> lines;
  const bool hasOwnLocations = false, isSketch = false;

private:
  mutable std::optional<mlir::AsmState> names;
};

/// A stage's text.
class PrintedStage {
public:
  PrintedStage(records::StageText record, Syntax syntax)
      : record(std::move(record)), syntax(syntax) {}

  const ScannedText &scanned() const;

  const records::StageText record;

private:
  Syntax syntax;
  mutable std::optional<ScannedText> scan;
};

/// Makes the module and the text of a stage on demand, and keeps the last few of each.
class StageReader {
public:
  explicit StageReader(Store &store) : store(store) {}

  /// A module of the caller's own, on which passes can run. Text must parse for this, though not
  /// for `load`.
  llvm::Expected<OwnedModule> read(llvm::StringRef key);
  /// The same for a stage that is text, with its lines.
  llvm::Expected<TextModule> parse(const records::StoredStage &stored);
  llvm::Expected<std::shared_ptr<const LoadedStage>> load(llvm::StringRef key);
  llvm::Expected<std::shared_ptr<const PrintedStage>> print(llvm::StringRef key);

  /// The text alone, which for a dump saves parsing it.
  llvm::Expected<std::string> plainText(llvm::StringRef key);

  /// For a stage that is text: the same with its weights.
  llvm::Expected<std::string> wholeText(llvm::StringRef key);

private:
  /// By content key, the last used first.
  template <typename T>
  using Recent = std::list<std::pair<std::string, std::shared_ptr<const T>>>;

  llvm::Expected<std::shared_ptr<LoadedStage>> loadAnew(const records::StoredStage &stored);
  std::string withWeights(const records::StoredStage &stored, llvm::StringRef text) const;
  records::ToolTrace traceOf(const records::StoredStage &stored) const;
  llvm::Expected<records::StageText> makeText(const records::StoredStage &stored);

  Store &store;
  Recent<LoadedStage> modules;
  Recent<PrintedStage> texts;
};

} // namespace stairwell
