#pragma once

#include "compiler_core/sizes/Size.h"

#include <map>

// The normal form of a Size, for code that takes one apart.
//
// A Size is a constant plus a polynomial over atoms. An atom is a leaf (a tensor's size or element)
// or an operation that polynomials cannot express. Both are interned in a table, so that equality
// is a comparison of pointers. Each knows bounds on its value, by which comparisons are decided.
// Nothing here is complete: equal sizes may have different forms, which costs a run-time check.
namespace stairwell {

/// No tensor has a larger size, or more elements.
inline constexpr int64_t largestSize = int64_t(1) << 48;

struct Bounds {
  int64_t lowest = INT64_MIN, highest = INT64_MAX;
};

/// What atoms pass on to everything that is made of them.
struct Ancestry {
  bool dependsOnData = false;
  /// An element can be any integer, so that arithmetic on it may wrap around.
  bool readsElements = false;
  /// The number of atoms in it when written out, up to a limit.
  unsigned weight = 0;

  void include(const Ancestry &part);
};

enum class AtomKind {
  Dim,
  Element,
  FloorDiv,
  Min,
  Max,
  Broadcast,
  Equal,
  LessEqual,
  Select,
  Product
};

struct Atom {
  AtomKind kind;
  unsigned id;
  llvm::SmallVector<Size, 2> operands;
  /// Of a leaf: the tensor, the axis or row-major index in it, and what people call it.
  mlir::Value source;
  unsigned position = 0;
  std::string name;
  Bounds bounds;
  Ancestry ancestry;
};

struct Term {
  int64_t coefficient;
  /// Sorted by id. Empty only for a constant term.
  llvm::SmallVector<const Atom *, 2> factors;
};
using Terms = llvm::SmallVector<Term, 4>;

class SizeTable;

struct Polynomial {
  SizeTable *table;
  unsigned id;
  /// Highest degree first, without the constant term.
  Terms terms;
  mutable Bounds bounds;
  Ancestry ancestry;
};

class SizeTable {
public:
  /// Always a new atom.
  Size leaf(AtomKind kind, mlir::Value source, unsigned position, std::string name,
            bool dependsOnData);
  Size atom(AtomKind kind, llvm::ArrayRef<Size> operands, Bounds bounds);
  /// The terms may be in any order, and may repeat.
  Size sum(Terms terms);

  /// Makes the leaves that read `from` read `to`.
  void redirect(mlir::Value from, mlir::Value to);
  /// Narrows bounds, for the rest of the table's life.
  void assumeNonNegative(Size size);

private:
  using Key = llvm::SmallVector<int64_t, 8>;

  std::vector<std::unique_ptr<Atom>> atoms;
  std::map<Key, const Atom *> operations;
  std::map<Key, Polynomial> polynomials;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<Atom *>> leaves;
};

/// With the constant term last, unless it is 0.
Terms termsOf(Size size);
/// Null unless the size is exactly one atom, of this kind.
const Atom *asAtom(Size size, AtomKind kind);
/// Whether the size is one of the value's own, known only once that has been computed.
bool isRunTimeSizeOf(Size size, mlir::Value value);
Bounds boundsOf(Size size);
/// Whether it is 0 or 1.
bool isCondition(Size size);
Ancestry ancestryOf(Size size);
/// The atoms in a size, each after those that it is made of, leaving out all below a `skipped` one.
/// Formulas can be as deep as a model is long: handling them in this order keeps recursion shallow.
llvm::SmallVector<const Atom *> atomsIn(Size size, llvm::function_ref<bool(const Atom &)> skipped);
/// That of the first size which is not a constant.
SizeTable &tableOf(llvm::ArrayRef<Size> sizes);
/// An order that does not depend on addresses. Constants come last.
bool comesBefore(Size a, Size b);

} // namespace stairwell
