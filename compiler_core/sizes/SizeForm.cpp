#include "compiler_core/sizes/SizeForm.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace stairwell {
namespace {

constexpr unsigned largestWeight = 1 << 20;

/// Sizes saturate, since they cannot really grow so far; elements wrap around.
Bounds narrow(__int128 lowest, __int128 highest, bool wraps) {
  if (wraps && (lowest < INT64_MIN || highest > INT64_MAX))
    return {};
  auto clamp = [](__int128 value) {
    return int64_t(std::clamp<__int128>(value, INT64_MIN, INT64_MAX));
  };
  return {clamp(lowest), clamp(highest)};
}

Bounds add(Bounds a, Bounds b, bool wraps) {
  return narrow(__int128(a.lowest) + b.lowest, __int128(a.highest) + b.highest, wraps);
}

Bounds multiply(Bounds a, Bounds b, bool wraps) {
  auto [lowest, highest] =
      std::minmax({__int128(a.lowest) * b.lowest, __int128(a.lowest) * b.highest,
                   __int128(a.highest) * b.lowest, __int128(a.highest) * b.highest});
  return narrow(lowest, highest, wraps);
}

/// Graded lexicographic order, which polynomial division needs.
bool leads(const Term &a, const Term &b) {
  if (a.factors.size() != b.factors.size())
    return a.factors.size() > b.factors.size();
  return std::ranges::lexicographical_compare(a.factors, b.factors, {}, &Atom::id, &Atom::id);
}

Terms collectLikeTerms(Terms terms) {
  for (Term &term : terms)
    std::ranges::sort(term.factors, {}, &Atom::id);
  llvm::sort(terms, leads);
  Terms collected;
  for (Term &term : terms) {
    if (!collected.empty() && collected.back().factors == term.factors)
      collected.back().coefficient += uint64_t(term.coefficient);
    else
      collected.push_back(std::move(term));
  }
  llvm::erase_if(collected, [](const Term &term) { return term.coefficient == 0; });
  return collected;
}

int64_t idOf(Size size) { return size.variablePart() ? size.variablePart()->id : INT64_MAX; }

const Atom *onlyAtom(const Polynomial *polynomial) {
  if (!polynomial || polynomial->terms.size() != 1)
    return nullptr;
  const Term &term = polynomial->terms.front();
  return term.coefficient == 1 && term.factors.size() == 1 ? term.factors.front() : nullptr;
}

} // namespace

void Ancestry::include(const Ancestry &part) {
  dependsOnData |= part.dependsOnData;
  readsElements |= part.readsElements;
  weight = std::min(weight + part.weight, largestWeight);
}

Size SizeTable::leaf(AtomKind kind, Value source, unsigned position, std::string name,
                     bool dependsOnData) {
  bool isElement = kind == AtomKind::Element;
  Atom *atom = atoms
                   .emplace_back(new Atom{.kind = kind,
                                          .id = unsigned(atoms.size()),
                                          .source = source,
                                          .position = position,
                                          .name = std::move(name),
                                          .bounds = isElement ? Bounds{} : Bounds{0, largestSize},
                                          .ancestry = {dependsOnData, isElement, 1}})
                   .get();
  leaves[source].push_back(atom);
  return sum({{1, {atom}}});
}

Size SizeTable::atom(AtomKind kind, ArrayRef<Size> operands, Bounds bounds) {
  if (bounds.lowest == bounds.highest)
    return bounds.lowest;
  Key key{int64_t(kind)};
  Ancestry ancestry{.weight = 1};
  for (Size operand : operands) {
    key.append({idOf(operand), operand.constantPart()});
    ancestry.include(ancestryOf(operand));
  }
  const Atom *&known = operations[key];
  if (!known)
    known = atoms
                .emplace_back(new Atom{.kind = kind,
                                       .id = unsigned(atoms.size()),
                                       .operands = SmallVector<Size, 2>(operands),
                                       .bounds = bounds,
                                       .ancestry = ancestry})
                .get();
  return sum({{1, {known}}});
}

Size SizeTable::sum(Terms terms) {
  terms = collectLikeTerms(std::move(terms));
  int64_t offset = 0;
  if (!terms.empty() && terms.back().factors.empty())
    offset = terms.pop_back_val().coefficient;
  if (terms.empty())
    return offset;

  Key key;
  for (const Term &term : terms) {
    key.append({term.coefficient, int64_t(term.factors.size())});
    for (const Atom *factor : term.factors)
      key.push_back(factor->id);
  }
  auto [entry, isNew] = polynomials.try_emplace(std::move(key));
  Polynomial &polynomial = entry->second;
  if (isNew) {
    polynomial = {this, unsigned(polynomials.size()), std::move(terms), {0, 0}, {}};
    for (const Term &term : polynomial.terms) {
      Bounds bounds{term.coefficient, term.coefficient};
      for (const Atom *factor : term.factors) {
        polynomial.ancestry.include(factor->ancestry);
        bounds = multiply(bounds, factor->bounds, polynomial.ancestry.readsElements);
      }
      polynomial.bounds = add(polynomial.bounds, bounds, polynomial.ancestry.readsElements);
    }
  }
  return {offset, &polynomial};
}

void SizeTable::redirect(Value from, Value to) {
  SmallVector<Atom *> moved = leaves.lookup(from);
  leaves.erase(from);
  for (Atom *atom : moved) {
    atom->source = to;
    leaves[to].push_back(atom);
  }
}

void SizeTable::assumeNonNegative(Size size) {
  const Polynomial *polynomial = size.variablePart();
  if (!polynomial || size.constantPart() == INT64_MIN)
    return;
  int64_t lowest =
      std::clamp(-size.constantPart(), polynomial->bounds.lowest, polynomial->bounds.highest);
  polynomial->bounds.lowest = lowest;
  if (const Atom *atom = onlyAtom(polynomial))
    atoms[atom->id]->bounds.lowest = lowest;
}

Terms termsOf(Size size) {
  Terms terms = size.variablePart() ? size.variablePart()->terms : Terms();
  if (size.constantPart() != 0)
    terms.push_back({size.constantPart(), {}});
  return terms;
}

const Atom *asAtom(Size size, AtomKind kind) {
  const Atom *atom = size.constantPart() == 0 ? onlyAtom(size.variablePart()) : nullptr;
  return atom && atom->kind == kind ? atom : nullptr;
}

Bounds boundsOf(Size size) {
  Bounds offset{size.constantPart(), size.constantPart()};
  const Polynomial *polynomial = size.variablePart();
  return polynomial ? add(polynomial->bounds, offset, polynomial->ancestry.readsElements) : offset;
}

Ancestry ancestryOf(Size size) {
  return size.variablePart() ? size.variablePart()->ancestry : Ancestry();
}

SmallVector<const Atom *> atomsIn(Size size, function_ref<bool(const Atom &)> skipped) {
  llvm::SetVector<const Atom *> found;
  for (SmallVector<Size> pending{size}; !pending.empty();)
    for (const Term &term : termsOf(pending.pop_back_val()))
      for (const Atom *factor : term.factors)
        if (!skipped(*factor) && found.insert(factor))
          pending.append(factor->operands);
  SmallVector<const Atom *> atoms(found.getArrayRef());
  std::ranges::sort(atoms, {}, &Atom::id);
  return atoms;
}

SizeTable &tableOf(ArrayRef<Size> sizes) {
  return *std::ranges::find_if(sizes, &Size::variablePart)->variablePart()->table;
}

bool comesBefore(Size a, Size b) {
  return std::pair(idOf(a), a.constantPart()) < std::pair(idOf(b), b.constantPart());
}

bool isRunTimeSizeOf(Size size, mlir::Value value) {
  const Atom *leaf = asAtom(size, AtomKind::Dim);
  return leaf && leaf->source == value;
}

} // namespace stairwell
