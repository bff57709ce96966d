#pragma once

#include "compiler_core/records/Lineage.pb.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// Those of an op, in the stage before.
llvm::ArrayRef<int32_t> parentsOf(const records::Origins &origins, int32_t op);

/// For each op of `right`, the op of `left` that the diff pairs it with, if any.
records::Origins originsByDiff(const PrintedStage &left, const PrintedStage &right);

/// Answers lineage requests from the stages' tables of origins, which it keeps once read.
class LineageQuery {
public:
  LineageQuery(Store &store, StageReader &reader) : store(store), reader(reader) {}

  llvm::Expected<records::Lineage> answer(const records::LineageRequest &request);

  /// Empty for the input, and for a stage that changed nothing.
  const records::Origins &originsOf(const records::StoredStage &stage);

private:
  /// Ascending op ids.
  using Ops = std::vector<int32_t>;

  const records::RelatedOps &relate(const records::StoredStage &stage);
  void walkBack(const records::StoredStage &stage, Ops ops);
  records::Origins compareTexts(llvm::StringRef before, llvm::StringRef after);

  Store &store;
  StageReader &reader;
  llvm::StringMap<records::Origins> tables;
  /// Of the request in hand, by stage key.
  llvm::StringMap<records::RelatedOps> related;
  const records::StoredStage *root = nullptr;
  bool comparesFarStages = false;
};

} // namespace stairwell
