#pragma once

#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/support/ir/Tokens.h"

namespace stairwell {

/// A place in a program's source, with the name that its compiler gave it. Either may be missing.
struct SourcePlace {
  llvm::StringRef name;
  llvm::StringRef file;
  /// From 1; 0 if it is not known.
  int32_t line = 0, column = 0;

  bool operator<(const SourcePlace &other) const {
    return std::tie(line, column, name, file) <
           std::tie(other.line, other.column, other.name, other.file);
  }
};

/// Reads printed locations. A fused one has several places; of a call site, only the callee counts.
class LocationReader {
public:
  explicit LocationReader(const Sketch &sketch) : sketch(sketch) {}

  llvm::SmallVector<SourcePlace, 1> placesOf(const Sketch::Op &op) { return placesIn(op.location); }
  llvm::SmallVector<SourcePlace, 1> placesIn(llvm::StringRef location);

private:
  using Places = llvm::SmallVector<SourcePlace, 1>;

  Places read(Tokens &tokens, size_t depth);
  Places readAlias(llvm::StringRef alias, size_t depth);

  const Sketch &sketch;
  llvm::StringMap<Places> known;
};

/// The text as it would have been printed without locations. `keptLines` gets the new number of
/// each line. Without it, every line keeps its number.
std::string withoutLocations(llvm::StringRef text, const Sketch &sketch,
                             std::vector<int32_t> *keptLines = nullptr);

} // namespace stairwell
