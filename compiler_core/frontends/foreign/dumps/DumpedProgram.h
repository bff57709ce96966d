#pragma once

#include "compiler_core/frontends/foreign/dumps/PrintedOp.h"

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

  /// An op of the program, with the symbols of the ops around it, outermost first.
  struct Place {
    PrintedOp *op;
    llvm::SmallVector<llvm::StringRef, 2> within;
  };

  /// The ops that may be the earlier self of a dumped op, in order. A symbol is unique only in its
  /// own module, so there can be several; only then is `within` filled.
  std::vector<Place> namesakesOf(const PrintedOp &op);

  /// Puts a dumped op in the place of one of its namesakes. Past their number, it goes at the end.
  Update update(PrintedOp op, size_t namesake);

  std::string text() const;

private:
  void setListed(PrintedOp &op, bool listed);

  PrintedOp module;
  std::deque<PrintedOp> added;
  /// Every op but `module`, by its key and by its symbol alone.
  llvm::StringMap<llvm::SmallVector<PrintedOp *, 1>> places;
};

} // namespace stairwell
