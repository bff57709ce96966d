#pragma once

#include "compiler_core/records/PassCatalog.pb.h"
#include "compiler_core/records/Store.pb.h"
#include "compiler_core/support/errors/Observer.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// Who runs passes: this process, or an outside tool. Keys, the reuse of finished stages and their
/// warnings are the `StageWriter`'s business, and the same for all.
class Engine {
public:
  virtual ~Engine() = default;

  virtual records::PassCatalog listPasses() = 0;

  /// Runs a step on the stage `before`. `made` has its key and its place already. The engine says
  /// what kind of stage it is, whether it changed and what it can do, and puts its module or its
  /// text in the store. It adds a table of origins if it knows them; otherwise they are found by
  /// comparing the texts. If it sets the stage's `step`, a `Replay` finds its rewrites and remarks.
  virtual llvm::Error run(const records::Step &step, const records::StoredStage &before,
                          records::StoredStage &made, Observer &observer) = 0;
};

} // namespace stairwell
