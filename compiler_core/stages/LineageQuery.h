#pragma once

#include "compiler_core/records/Lineage.pb.h"
#include "compiler_core/stages/StageReader.h"
#include "compiler_core/stages/TextOrigins.h"

namespace stairwell {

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

  Store &store;
  StageReader &reader;
  llvm::StringMap<records::Origins> tables;
  /// Of the request in hand, by stage key.
  llvm::StringMap<records::RelatedOps> related;
  const records::StoredStage *root = nullptr;
};

} // namespace stairwell
