#pragma once

#include "compiler_core/import/dumps/PrintedOp.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace stairwell {

/// A program as far as the dumps so far have shown it.
class DumpedProgram {
public:
  enum class Effect { ReplacedAll, ReplacedPart, Added };

  struct Update {
    Effect effect;
    bool changed;
  };

  /// Puts a dumped op in the place of its earlier self. An op that has none goes at the end.
  Update update(PrintedOp op);

  std::string text() const;

private:
  PrintedOp *find(const PrintedOp &op) const;
  void setListed(PrintedOp &op, bool listed);

  PrintedOp module;
  std::deque<PrintedOp> added;
  /// Every op but `module`, by its key and by its symbol alone.
  llvm::StringMap<PrintedOp *> places;
};

} // namespace stairwell
