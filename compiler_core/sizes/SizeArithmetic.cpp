#include "compiler_core/sizes/SizeForm.h"

#include "mlir/IR/BuiltinTypeInterfaces.h"

#include <numeric>

using namespace mlir;

namespace stairwell {
namespace {

/// Past this, a product stays one atom: repeated squaring would otherwise explode.
constexpr size_t largestExpansion = 64;
constexpr size_t largestDegree = 16;

int64_t floorQuotient(int64_t a, int64_t b) {
  if (b == 0 || b == -1)
    return uint64_t(a) * uint64_t(b);
  return llvm::divideFloorSigned(a, b);
}

std::optional<Term> divideTerm(Term a, const Term &b) {
  if (a.coefficient == INT64_MIN || a.coefficient % b.coefficient != 0)
    return std::nullopt;
  a.coefficient /= b.coefficient;
  for (const Atom *factor : b.factors) {
    auto *found = llvm::find(a.factors, factor);
    if (found == a.factors.end())
      return std::nullopt;
    a.factors.erase(found);
  }
  return a;
}

/// Long division, where it leaves no remainder.
std::optional<Size> divideExactly(Size a, Size b) {
  if (a.constant() && b.constant()) {
    Size quotient = floorDiv(a, b);
    return quotient * b == a ? std::optional(quotient) : std::nullopt;
  }
  SizeTable &table = tableOf({a, b});
  Term leading = termsOf(b).front();
  Size quotient = 0;
  for (size_t step = 0; a != 0; ++step) {
    std::optional<Term> term = divideTerm(termsOf(a).front(), leading);
    if (!term || step == largestExpansion)
      return std::nullopt;
    Size part = table.sum({*term});
    quotient = quotient + part;
    a = a - part * b;
  }
  return quotient;
}

/// The largest term that divides every term of both.
Size commonFactor(Size a, Size b) {
  Terms terms = termsOf(a);
  terms.append(termsOf(b));
  Term common{0, {}};
  for (const Term &term : terms) {
    if (term.coefficient == INT64_MIN)
      return 1;
    common.coefficient = std::gcd(common.coefficient, term.coefficient);
  }
  for (const Atom *factor : terms.front().factors) {
    common.factors.push_back(factor);
    if (!llvm::all_of(terms,
                      [&](const Term &term) { return divideTerm(term, common).has_value(); }))
      common.factors.pop_back();
  }
  return tableOf({a, b}).sum({common});
}

/// Takes whole multiples out of the quotient, and merges it with a quotient inside.
Size divideByConstant(Size a, int64_t divisor) {
  SizeTable &table = tableOf(a);
  Terms whole, rest;
  for (const Term &term : a.variablePart()->terms) {
    if (std::optional<Term> quotient = divideTerm(term, {divisor, {}}))
      whole.push_back(*quotient);
    else
      rest.push_back(term);
  }
  Size outside = table.sum(whole) + floorQuotient(a.constantPart(), divisor);
  Size inside = table.sum(rest);
  if (inside == 0)
    return outside;
  int64_t offset = llvm::mod(a.constantPart(), divisor);
  if (const Atom *inner = asAtom(inside, AtomKind::FloorDiv)) {
    int64_t first = inner->operands[1].constant().value_or(0);
    if (first > 0 && first <= largestSize / divisor)
      return outside + floorDiv(inner->operands[0] + offset * first, first * divisor);
  }
  Bounds bounds = boundsOf(inside + offset);
  return outside + table.atom(AtomKind::FloorDiv, {inside + offset, divisor},
                              {floorQuotient(bounds.lowest, divisor),
                               floorQuotient(bounds.highest, divisor)});
}

} // namespace

int64_t Size::extent() const { return constant().value_or(ShapedType::kDynamic); }

bool Size::dependsOnData() const { return ancestryOf(*this).dependsOnData; }

Size operator+(Size a, Size b) {
  if (!a.variablePart() || !b.variablePart())
    return {int64_t(uint64_t(a.constantPart()) + b.constantPart()),
            a.variablePart() ? a.variablePart() : b.variablePart()};
  Terms terms = termsOf(a);
  terms.append(termsOf(b));
  return tableOf(a).sum(std::move(terms));
}

Size operator-(Size a, Size b) { return a + b * -1; }

Size operator*(Size a, Size b) {
  if (a.constant() && b.constant())
    return int64_t(uint64_t(a.constantPart()) * b.constantPart());
  if (a == 1 || b == 1)
    return a == 1 ? b : a;
  Terms left = termsOf(a), right = termsOf(b);
  if (!a.constant() && !b.constant() &&
      (left.size() * right.size() > largestExpansion ||
       left.front().factors.size() + right.front().factors.size() > largestDegree))
    return tableOf(a).atom(AtomKind::Product, {a, b}, {});
  Terms terms;
  for (const Term &first : left) {
    for (const Term &second : right) {
      terms.push_back({int64_t(uint64_t(first.coefficient) * second.coefficient), first.factors});
      terms.back().factors.append(second.factors);
    }
  }
  return tableOf({a, b}).sum(std::move(terms));
}

Size floorDiv(Size a, Size b) {
  if (a.constant() && b.constant())
    return floorQuotient(*a.constant(), *b.constant());
  if (a == 0 || b == 0)
    return 0;
  if (std::optional<Size> quotient = divideExactly(a, b))
    return *quotient;
  if (Size common = commonFactor(a, b); common != 1) {
    std::optional<Size> dividend = divideExactly(a, common), divisor = divideExactly(b, common);
    if (dividend && divisor)
      return floorDiv(*dividend, *divisor);
  }
  if (std::optional<int64_t> divisor = b.constant(); divisor > 0 && divisor <= largestSize)
    return divideByConstant(a, *divisor);
  bool natural = boundsOf(a).lowest >= 0 && boundsOf(b).lowest >= 0;
  return tableOf({a, b}).atom(AtomKind::FloorDiv, {a, b},
                              natural ? Bounds{0, boundsOf(a).highest} : Bounds{});
}

Size ceilDiv(Size a, Size b) {
  if (a.constant() && b.constant())
    return floorDiv(a, b) + (floorDiv(a, b) * b != a && b != 0);
  return boundsOf(b).lowest > 0 ? floorDiv(a - 1, b) + 1 : 0 - floorDiv(0 - a, b);
}

Size product(ArrayRef<Size> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Size(1), std::multiplies());
}

SmallVector<int64_t> extentsOf(ArrayRef<Size> shape) {
  return llvm::to_vector(llvm::map_range(shape, [](Size size) { return size.extent(); }));
}

std::optional<SmallVector<int64_t>> constantsOf(ArrayRef<Size> sizes) {
  if (std::ranges::any_of(sizes, &Size::variablePart))
    return std::nullopt;
  return extentsOf(sizes);
}

} // namespace stairwell
