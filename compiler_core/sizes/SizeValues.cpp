#include "compiler_core/sizes/SizeValues.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using arith::CmpIPredicate;

namespace stairwell {

constexpr unsigned heaviestRecursion = 64;

SizeValues::SizeValues(ImplicitLocOpBuilder &builder, Block &entry, BufferOf bufferOf)
    : builder(builder), bufferOf(std::move(bufferOf)), places{Place{&entry}} {
  OpBuilder atEnd = OpBuilder::atBlockEnd(&entry);
  marker = UnrealizedConversionCastOp::create(atEnd, builder.getLoc(), builder.getIndexType(),
                                              ValueRange());
}

SizeValues::~SizeValues() { marker->erase(); }

void SizeValues::enterBlock() { places.push_back({builder.getInsertionBlock()}); }

void SizeValues::leaveBlock() { places.pop_back(); }

Value SizeValues::find(const Key &key) const {
  for (const Place &place : places)
    if (Value known = place.values.lookup(key))
      return known;
  return {};
}

void SizeValues::makeHeavyParts(Size size) {
  auto sizeOf = [&](const Atom &atom) { return tableOf(size).sum({{1, {&atom}}}); };
  auto isReady = [&](const Atom &atom) {
    return atom.ancestry.weight <= heaviestRecursion ||
           find({sizeOf(atom).variablePart(), 0, false});
  };
  for (const Atom *atom : atomsIn(size, isReady))
    if (sizeOf(*atom) != size)
      index(sizeOf(*atom));
}

Value SizeValues::made(Size size, bool asCondition,
                       function_ref<Value(ImplicitLocOpBuilder &)> make) {
  Key key{size.variablePart(), size.constantPart(), asCondition};
  if (Value known = find(key))
    return known;
  makeHeavyParts(size);
  Place &place = size.dependsOnData() ? places.back() : places.front();
  ImplicitLocOpBuilder at(builder.getLoc(), builder);
  if (!size.dependsOnData())
    at.setInsertionPoint(marker);
  else if (at.getInsertionBlock() != place.block)
    at.setInsertionPoint(
        place.block->findAncestorOpInBlock(*at.getInsertionBlock()->getParentOp()));
  Value value = make(at);
  return place.values[key] = value;
}

Value SizeValues::index(Size size) {
  return made(size, false, [&](ImplicitLocOpBuilder &at) { return buildSum(at, size); });
}

Value SizeValues::condition(Size size) {
  return made(size, true, [&](ImplicitLocOpBuilder &at) { return buildCondition(at, size); });
}

Value SizeValues::buildSum(ImplicitLocOpBuilder &at, Size size) {
  if (size.constant())
    return arith::ConstantIndexOp::create(at, *size.constant());
  SizeTable &table = tableOf(size);
  Terms terms = termsOf(size);
  Term last = terms.pop_back_val();
  if (!terms.empty()) {
    Value rest = index(table.sum(terms));
    if (last.coefficient < 0)
      return arith::SubIOp::create(at, rest, index(0 - table.sum({last})));
    return arith::AddIOp::create(at, rest, index(table.sum({last})));
  }
  if (last.coefficient == 1 && last.factors.size() == 1)
    return buildAtom(at, *last.factors.front());
  Size factor = last.coefficient != 1 ? Size(std::exchange(last.coefficient, 1))
                                      : table.sum({{1, {last.factors.pop_back_val()}}});
  Value rest = index(table.sum({last}));
  return arith::MulIOp::create(at, rest, index(factor));
}

Value SizeValues::buildAtom(ImplicitLocOpBuilder &at, const Atom &atom) {
  auto operand = [&](unsigned position) { return index(atom.operands[position]); };
  switch (atom.kind) {
  case AtomKind::Dim:
    return memref::DimOp::create(at, bufferOf(atom.source), index(atom.position));
  case AtomKind::Element: {
    Value buffer = bufferOf(atom.source);
    SmallVector<Value> indices;
    ArrayRef<int64_t> extents = cast<MemRefType>(buffer.getType()).getShape();
    for (int64_t position : delinearize(atom.position, computeStrides(extents)))
      indices.push_back(index(position));
    return arith::IndexCastOp::create(at, at.getIndexType(),
                                      memref::LoadOp::create(at, buffer, indices));
  }
  case AtomKind::FloorDiv:
    return buildQuotient(at, atom.operands[0], atom.operands[1]);
  case AtomKind::Min:
    return arith::MinSIOp::create(at, operand(0), operand(1));
  case AtomKind::Max:
    return arith::MaxSIOp::create(at, operand(0), operand(1));
  case AtomKind::Product:
    return arith::MulIOp::create(at, operand(0), operand(1));
  case AtomKind::Select:
    return arith::SelectOp::create(at, condition(atom.operands[0]), operand(1), operand(2));
  case AtomKind::Broadcast: {
    Value result = operand(0);
    for (Size member : llvm::drop_begin(atom.operands)) {
      Value isOne = arith::CmpIOp::create(at, CmpIPredicate::eq, result, index(1));
      result = arith::SelectOp::create(at, isOne, index(member), result);
    }
    return result;
  }
  case AtomKind::Equal:
  case AtomKind::LessEqual:
    Value holds = condition(tableOf(atom.operands).sum({{1, {&atom}}}));
    return arith::SelectOp::create(at, holds, index(1), index(0));
  }
  llvm_unreachable("every kind of atom is handled");
}

Value SizeValues::buildQuotient(ImplicitLocOpBuilder &at, Size a, Size b) {
  Value dividend = index(a), divisor = index(b), zero = index(0), one = index(1);
  // In the prologue, bounds may rest on requirements that have not been checked yet.
  bool positive = boundsOf(b).lowest > 0 && (b.constant() || b.dependsOnData());
  if (positive && boundsOf(a).lowest >= 0)
    return arith::DivSIOp::create(at, dividend, divisor);
  auto compare = [&](CmpIPredicate predicate, Value x, Value y) {
    return at.createOrFold<arith::CmpIOp>(predicate, x, y);
  };
  // Dividing by 0 or -1 may trap, and multiplying by them gives the same answer.
  Value traps = compare(CmpIPredicate::ule, at.createOrFold<arith::AddIOp>(divisor, one), one);
  Value safe = at.createOrFold<arith::SelectOp>(traps, one, divisor);
  Value truncated = arith::DivSIOp::create(at, dividend, safe);
  Value rest = arith::RemSIOp::create(at, dividend, safe);
  Value signsDiffer = compare(CmpIPredicate::slt, arith::XOrIOp::create(at, rest, safe), zero);
  Value roundedUp = arith::AndIOp::create(at, compare(CmpIPredicate::ne, rest, zero), signsDiffer);
  Value floored =
      arith::SelectOp::create(at, roundedUp, arith::SubIOp::create(at, truncated, one), truncated);
  return at.createOrFold<arith::SelectOp>(traps, arith::MulIOp::create(at, dividend, divisor),
                                          floored);
}

Value SizeValues::buildCondition(ImplicitLocOpBuilder &at, Size size) {
  if (size.constant())
    return arith::ConstantOp::create(at, at.getBoolAttr(size != 0));
  auto compare = [&](CmpIPredicate predicate, Size a, Size b) {
    Value left = index(a);
    return arith::CmpIOp::create(at, predicate, left, index(b));
  };
  if (const Atom *order = asAtom(size, AtomKind::LessEqual))
    return compare(CmpIPredicate::sle, order->operands[0], order->operands[1]);
  if (const Atom *equality = asAtom(size, AtomKind::Equal)) {
    if (equality->operands[1] == 0 && isCondition(equality->operands[0]))
      return arith::XOrIOp::create(at, condition(equality->operands[0]), condition(1));
    return compare(CmpIPredicate::eq, equality->operands[0], equality->operands[1]);
  }
  if (const Atom *all = asAtom(size, AtomKind::Min);
      all && llvm::all_of(all->operands, isCondition))
    return arith::AndIOp::create(at, condition(all->operands[0]), condition(all->operands[1]));
  if (const Atom *any = asAtom(size, AtomKind::Max);
      any && llvm::all_of(any->operands, isCondition))
    return arith::OrIOp::create(at, condition(any->operands[0]), condition(any->operands[1]));
  return compare(CmpIPredicate::ne, size, 0);
}

} // namespace stairwell
