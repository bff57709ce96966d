#pragma once

#include "mlir/IR/Value.h"
#include "llvm/ADT/SmallVector.h"

namespace stairwell {

struct Atom;
struct Polynomial;

/// A symbolic 64-bit integer, in a normal form: sizes that the rules of arithmetic make equal
/// compare equal. One that is not a constant lives as long as the `SizeTable` that it is in.
/// A condition is a Size that is 0 or 1.
class Size {
public:
  Size(int64_t constant = 0) : offset(constant) {}
  Size(int64_t offset, const Polynomial *polynomial) : offset(offset), polynomial(polynomial) {}

  std::optional<int64_t> constant() const {
    return polynomial ? std::nullopt : std::optional(offset);
  }
  /// The constant, or `ShapedType::kDynamic`.
  int64_t extent() const;
  /// Whether it cannot be computed from the sizes of the function's arguments.
  bool dependsOnData() const;
  /// For people: "batch * sequence".
  std::string str() const;

  /// Provably the same. `!=` therefore means "not known to be the same".
  bool operator==(const Size &) const = default;

  /// The parts of the normal form; see SizeForm.h.
  int64_t constantPart() const { return offset; }
  const Polynomial *variablePart() const { return polynomial; }

private:
  int64_t offset;
  const Polynomial *polynomial = nullptr;
};

using Shape = llvm::SmallVector<Size, 4>;

Size operator+(Size a, Size b);
Size operator-(Size a, Size b);
Size operator*(Size a, Size b);
/// Exact where `b` divides `a` as a polynomial. Division by 0 gives 0.
Size floorDiv(Size a, Size b);
Size ceilDiv(Size a, Size b);
Size minOf(Size a, Size b);
Size maxOf(Size a, Size b);
Size product(llvm::ArrayRef<Size> sizes);
/// `b` if `a` is 1, otherwise `a`. It does not check that they broadcast.
Size broadcastOf(Size a, Size b);
Size select(Size condition, Size ifTrue, Size ifFalse);

Size isEqual(Size a, Size b);
Size isLessEqual(Size a, Size b);
inline Size isNot(Size condition) { return isEqual(condition, 0); }
inline Size isLess(Size a, Size b) { return isNot(isLessEqual(b, a)); }
inline Size both(Size a, Size b) { return minOf(a, b); }
inline Size either(Size a, Size b) { return maxOf(a, b); }

/// Whether an operand's `size` may be 1 at run time while the `result` it is broadcast to is not.
bool mayStretch(Size size, Size result);

/// Each size's `extent()`.
llvm::SmallVector<int64_t> extentsOf(llvm::ArrayRef<Size> shape);
/// Nothing unless all are constants.
std::optional<llvm::SmallVector<int64_t>> constantsOf(llvm::ArrayRef<Size> sizes);
/// For people: "[batch, 3]".
std::string toString(llvm::ArrayRef<Size> shape);

} // namespace stairwell
