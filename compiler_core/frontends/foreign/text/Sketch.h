#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <vector>

namespace stairwell {

/// What can be told of MLIR text without its dialects. Any text gives one, and what is not
/// understood is left out. Every `StringRef` points into the text. Lines count from 0.
struct Sketch {
  struct Value {
    llvm::StringRef name;
    /// Empty if the syntax does not say.
    llvm::StringRef type;
  };

  struct Use {
    llvm::StringRef name;
    unsigned result = 0;
    /// It may as well name an argument of the op's regions. Then this is its type.
    llvm::StringRef type;
    /// It surely does, as in `%i = 0`.
    bool isBound = false;
  };

  struct Block {
    llvm::StringRef label;
    llvm::SmallVector<Value, 0> arguments;
    /// Positions in `ops`.
    std::vector<int32_t> ops;
  };
  using Region = std::vector<Block>;

  struct Op {
    /// As it is written, so perhaps without its dialect.
    llvm::StringRef name;
    bool isGeneric = false;
    int32_t firstLine = 0, lastLine = 0;
    /// The results `%0:2` are two values of one name.
    llvm::SmallVector<Value, 1> results;
    llvm::SmallVector<Use, 2> uses;
    llvm::SmallVector<llvm::StringRef, 0> successors;
    llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>, 0> attributes;
    /// The one that it defines, and the first that it uses, without sigil and quotes.
    llvm::StringRef symbol, reference;
    llvm::StringRef visibility;
    /// `loc(...)`, or empty.
    llvm::StringRef location;
    std::vector<Region> regions;
  };

  static Sketch of(llvm::StringRef text);

  /// In the order of the text.
  std::vector<Op> ops;
  /// The outermost ops.
  Block top;
  /// The values of `#map` and `!type`.
  llvm::StringMap<llvm::StringRef> aliases;
  /// Those of ops and arguments, in order.
  std::vector<llvm::StringRef> locations;
  /// Whole lines such as `#loc1 = loc(...)`.
  std::vector<llvm::StringRef> locationAliases;
};

} // namespace stairwell
