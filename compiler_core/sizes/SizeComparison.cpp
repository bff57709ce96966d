// Comparisons of sizes, and the operations that choose between sizes.
//
// To prove a <= b, show that b - a is not negative. If its bounds do not settle that, replace one
// atom that chooses (min, max, select, broadcast) by each of its alternatives in turn. The depth is
// small and fixed: it is enough for clamped slices, such as min(past + n, 1024) - past <= n.

#include "compiler_core/sizes/SizeForm.h"

using namespace mlir;

namespace stairwell {
namespace {

constexpr int proofDepth = 4;
constexpr Bounds conditionBounds{0, 1};

bool provablyNonNegative(Size size, int depth);

/// Whether `size` is not negative with `alternative` in the place of the linear term's atom.
bool holdsWith(Size size, const Term &term, Size alternative, int depth) {
  Size without = size - tableOf(size).sum({term});
  return provablyNonNegative(without + alternative * term.coefficient, depth - 1);
}

bool provablyNonNegative(Size size, int depth) {
  if (boundsOf(size).lowest >= 0)
    return true;
  if (depth == 0 || boundsOf(size).highest < 0)
    return false;
  const Term *favourable = nullptr;
  for (const Term &term : size.variablePart()->terms) {
    if (term.factors.size() != 1)
      continue;
    const Atom &atom = *term.factors.front();
    auto holds = [&](Size alternative) { return holdsWith(size, term, alternative, depth); };
    AtomKind lowering = term.coefficient > 0 ? AtomKind::Min : AtomKind::Max;
    if (atom.kind == lowering || atom.kind == AtomKind::Broadcast)
      return llvm::all_of(ArrayRef(atom.operands), holds);
    if (atom.kind == AtomKind::Select)
      return llvm::all_of(ArrayRef(atom.operands).drop_front(), holds);
    if (atom.kind == AtomKind::Min || atom.kind == AtomKind::Max)
      favourable = &term;
    if (atom.kind == AtomKind::FloorDiv && term.coefficient < 0 &&
        boundsOf(atom.operands[0]).lowest >= 0 && boundsOf(atom.operands[1]).lowest >= 0 &&
        holds(atom.operands[0]))
      return true;
  }
  // Such an atom is at least as good as each of its alternatives, so one of them suffices.
  return favourable && llvm::any_of(favourable->factors.front()->operands, [&](Size alternative) {
           return holdsWith(size, *favourable, alternative, depth);
         });
}

/// a + gap <= b
bool provablyAtMost(Size a, Size b, int64_t gap = 0) {
  if (a == b)
    return gap == 0;
  if (__int128(boundsOf(a).highest) + gap <= boundsOf(b).lowest)
    return true;
  auto mayWrap = [](Size size) {
    return ancestryOf(size).readsElements || !llvm::isInt<62>(size.constantPart());
  };
  return !mayWrap(a) && !mayWrap(b) && provablyNonNegative(b - a - gap, proofDepth);
}

Bounds hull(Bounds a, Bounds b) {
  return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest)};
}

Size commutative(AtomKind kind, Size a, Size b, Bounds bounds) {
  if (comesBefore(b, a))
    std::swap(a, b);
  return tableOf({a, b}).atom(kind, {a, b}, bounds);
}

Shape broadcastMembers(Size size) {
  const Atom *atom = asAtom(size, AtomKind::Broadcast);
  return atom ? Shape(ArrayRef(atom->operands)) : Shape{size};
}

/// `x`, where the size is min(x, c) with c above 1: the two are 1 together.
Size withoutCeiling(Size size) {
  const Atom *atom = asAtom(size, AtomKind::Min);
  return atom && atom->operands[1].constant() > 1 ? atom->operands[0] : size;
}

} // namespace

bool isCondition(Size size) { return boundsOf(size).lowest >= 0 && boundsOf(size).highest <= 1; }

Size minOf(Size a, Size b) {
  if (provablyAtMost(a, b))
    return a;
  if (provablyAtMost(b, a))
    return b;
  Bounds x = boundsOf(a), y = boundsOf(b);
  return commutative(AtomKind::Min, a, b,
                     {std::min(x.lowest, y.lowest), std::min(x.highest, y.highest)});
}

Size maxOf(Size a, Size b) {
  if (provablyAtMost(b, a))
    return a;
  if (provablyAtMost(a, b))
    return b;
  Bounds x = boundsOf(a), y = boundsOf(b);
  return commutative(AtomKind::Max, a, b,
                     {std::max(x.lowest, y.lowest), std::max(x.highest, y.highest)});
}

Size broadcastOf(Size a, Size b) {
  if (a == b || b == 1 || isEqual(a, 1) == 0)
    return a;
  if (a == 1 || isEqual(b, 1) == 0)
    return b;
  // As a set, so that adding a residual again gives the same size again.
  Shape members = broadcastMembers(a);
  members.append(broadcastMembers(b));
  llvm::sort(members, comesBefore);
  members.erase(llvm::unique(members), members.end());
  return tableOf(members).atom(AtomKind::Broadcast, members, hull(boundsOf(a), boundsOf(b)));
}

Size select(Size condition, Size ifTrue, Size ifFalse) {
  if (condition.constant() || ifTrue == ifFalse)
    return condition == 0 ? ifFalse : ifTrue;
  return tableOf(condition).atom(AtomKind::Select, {condition, ifTrue, ifFalse},
                                 hull(boundsOf(ifTrue), boundsOf(ifFalse)));
}

Size isEqual(Size a, Size b) {
  if (a == b || (a.constant() && b.constant()))
    return a == b;
  if (a.constant())
    std::swap(a, b);
  if (provablyAtMost(a, b, 1) || provablyAtMost(b, a, 1))
    return 0;
  if (provablyAtMost(a, b) && provablyAtMost(b, a))
    return 1;
  if (b == 1 && isCondition(a))
    return a;
  if (const Atom *negation = asAtom(a, AtomKind::Equal);
      negation && b == 0 && negation->operands[1] == 0 && isCondition(negation->operands[0]))
    return negation->operands[0];
  return commutative(AtomKind::Equal, a, b, conditionBounds);
}

Size isLessEqual(Size a, Size b) {
  if (provablyAtMost(a, b))
    return 1;
  if (provablyAtMost(b, a, 1))
    return 0;
  return tableOf({a, b}).atom(AtomKind::LessEqual, {a, b}, conditionBounds);
}

bool mayStretch(Size size, Size result) {
  if (result == 1 || isEqual(size, result) == 1 || isEqual(size, 1) == 0)
    return false;
  Shape members = broadcastMembers(withoutCeiling(size));
  return !llvm::all_of(broadcastMembers(withoutCeiling(result)),
                       [&](Size member) { return llvm::is_contained(members, member); });
}

} // namespace stairwell
