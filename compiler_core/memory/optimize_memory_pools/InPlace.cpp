#include "compiler_core/memory/optimize_memory_pools/InPlace.h"

#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/memory/pooling/PoolLayout.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

using Operands = SmallVector<OpOperand *>;

Operands operandsAt(const Lifetime &buffer, int step) {
  Operands operands;
  for (const Access &access : buffer.accesses)
    if (access.step == step)
      operands.push_back(access.operand);
  return operands;
}

bool startsWithItsBuffer(OpOperand *operand) {
  Operation *op = operand->get().getDefiningOp();
  while (isa<krnl::ViewOp, memref::CastOp>(op))
    op = op->getOperand(0).getDefiningOp();
  return isa<krnl::GetRefOp>(op);
}

bool kernelAllows(func::CallOp call, OpOperand *write, const Operands &reads,
                  SymbolTableCollection &symbols) {
  auto kernel = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
  auto sources =
      kernel.getArgAttrOfType<DenseI64ArrayAttr>(write->getOperandNumber(), krnl::inPlaceAttrName);
  return sources && llvm::all_of(reads, [&](OpOperand *read) {
           return llvm::is_contained(sources.asArrayRef(), read->getOperandNumber());
         });
}

/// The indices of a load or store, with null for each that is not a plain value or a constant.
SmallVector<OpFoldResult> indicesOf(Operation *op) {
  const krnl::BufferAccess access = krnl::accessesIn(op).front();
  SmallVector<OpFoldResult> indices;
  for (AffineExpr index : access.map.getResults()) {
    OpFoldResult &plain = indices.emplace_back();
    if (auto dim = dyn_cast<AffineDimExpr>(index))
      plain = getAsOpFoldResult(access.operands[dim.getPosition()]);
    else if (auto symbol = dyn_cast<AffineSymbolExpr>(index))
      plain = getAsOpFoldResult(access.operands[access.map.getNumDims() + symbol.getPosition()]);
    else if (auto constant = dyn_cast<AffineConstantExpr>(index))
      plain = getAsIndexOpFoldResult(op->getContext(), constant.getValue());
  }
  return indices;
}

bool haveSameShape(Value a, Value b) {
  auto type = cast<MemRefType>(a.getType());
  return type == b.getType() && llvm::all_of(llvm::seq(type.getRank()), [&](int64_t axis) {
           return krnl::definedSize(a, axis) == krnl::definedSize(b, axis);
         });
}

/// Whether each iteration stores an element of its own, and reads only that element, before.
bool nestAllows(krnl::IterateOp nest, OpOperand *write, const Operands &reads) {
  Operation *store = write->getOwner();
  if (!isa<affine::AffineStoreOp, memref::StoreOp>(store) || store->getParentOp() != nest)
    return false;
  SmallVector<OpFoldResult> element = indicesOf(store);
  const OpFoldResult zero = getAsIndexOpFoldResult(nest.getContext(), 0);
  SmallVector<OpFoldResult> alwaysZero;
  for (auto [index, lower, upper] :
       llvm::zip(nest.getInductionVars(), nest.getLowerBounds(), nest.getUpperBounds())) {
    if (isConstantIntValue(lower, 0) && isConstantIntValue(upper, 1))
      alwaysZero.push_back(index);
    else if (!llvm::is_contained(element, OpFoldResult(index)))
      return false;
  }
  auto isPlain = [&](OpFoldResult index) {
    return index && (isa<Attribute>(index) ||
                     llvm::is_contained(nest.getInductionVars(), cast<Value>(index)));
  };
  auto isSame = [&](OpFoldResult stored, OpFoldResult loaded) {
    return stored == loaded || (loaded == zero && llvm::is_contained(alwaysZero, stored));
  };
  return llvm::all_of(element, isPlain) && llvm::all_of(reads, [&](OpOperand *read) {
           Operation *load = read->getOwner();
           return isa<affine::AffineLoadOp, memref::LoadOp>(load) && load->getParentOp() == nest &&
                  load->isBeforeInBlock(store) && haveSameShape(read->get(), write->get()) &&
                  llvm::equal(element, indicesOf(load), isSame);
         });
}

bool canTakeOver(const Lifetime &result, const Lifetime &input, Operation *step,
                 SymbolTableCollection &symbols) {
  const Operands writes = operandsAt(result, result.lower), reads = operandsAt(input, result.lower);
  if (writes.size() != 1 || !startsWithItsBuffer(writes[0]) ||
      !llvm::all_of(reads, startsWithItsBuffer))
    return false;
  if (auto call = dyn_cast<func::CallOp>(step))
    return kernelAllows(call, writes[0], reads, symbols);
  auto nest = dyn_cast<krnl::IterateOp>(step);
  return nest && nestAllows(nest, writes[0], reads);
}

/// Whether a view of the one could stand for the other.
bool areInterchangeable(const Lifetime &a, const Lifetime &b, ByteCounts &counts) {
  auto typeOf = [](const Lifetime &buffer) {
    return cast<MemRefType>(buffer.aliases[0].getType());
  };
  if (a.definition->getBlock() != b.definition->getBlock() ||
      typeOf(a).getElementType() != typeOf(b).getElementType() ||
      typeOf(a).hasStaticShape() != typeOf(b).hasStaticShape())
    return false;
  if (typeOf(a).hasStaticShape())
    return typeOf(a).getNumElements() == typeOf(b).getNumElements();
  return counts.alignedSizeOf(a.aliases[0]) == counts.alignedSizeOf(b.aliases[0]);
}

Reasons reasonsOf(const Lifetime &result) {
  auto call = dyn_cast<func::CallOp>(result.first);
  return {FusedLoc::get(result.first->getContext(),
                        {result.definition->getLoc(), result.first->getLoc()}),
          "memory", call ? call.getCallee() : ""};
}

/// `inputs` are those whose last use is the step, and that no other result has taken.
void explainOwnBuffer(const Lifetime &result, ArrayRef<const Lifetime *> inputs,
                      ByteCounts &counts) {
  Reasons why = reasonsOf(result);
  if (!why)
    return;
  auto sizeOf = [](const Lifetime *buffer) { return sizeInWords(buffer->aliases[0].getType()); };
  if (inputs.empty())
    why.declined("its result of {0} is not computed in place, since each input of its kernel is "
                 "needed later or is not in the pool",
                 sizeOf(&result));
  else if (llvm::none_of(inputs,
                         [&](auto *each) { return areInterchangeable(result, *each, counts); }))
    why.declined(
        "its result of {0} is not computed in place, since the inputs that end there differ in "
        "size or type: {1}",
        sizeOf(&result), llvm::join(llvm::map_range(inputs, sizeOf), ", "));
  else
    why.declined(
        "its result of {0} is not computed in place, since its kernel may read an element of "
        "the input after it has written that place",
        sizeOf(&result));
}

} // namespace

bool reuseInputsInPlace(ArrayRef<const Lifetime *> buffers, const Lifetimes &lifetimes,
                        ByteCounts &counts, SymbolTableCollection &symbols) {
  DenseMap<Operation *, SmallVector<const Lifetime *>> bornAt, dyingAt;
  for (const Lifetime *buffer : buffers) {
    if (buffer->first == buffer->last)
      continue;
    bornAt[buffer->first].push_back(buffer);
    dyingAt[buffer->last].push_back(buffer);
  }
  // The first buffer of the chain that each one belongs to.
  DenseMap<const Lifetime *, const Lifetime *> chains;
  for (Operation *step : lifetimes.steps()) {
    for (const Lifetime *result : bornAt.lookup(step)) {
      SmallVector<const Lifetime *> &inputs = dyingAt[step];
      auto *input = llvm::find_if(inputs, [&](const Lifetime *each) {
        return areInterchangeable(*result, *each, counts) &&
               canTakeOver(*result, *each, step, symbols);
      });
      if (input == inputs.end()) {
        explainOwnBuffer(*result, inputs, counts);
        continue;
      }
      if (Reasons why = reasonsOf(*result))
        why.chose("its result of {0} is computed in place, over an input that is not needed again",
                  sizeInWords(result->aliases[0].getType()));
      const Lifetime *chain = chains.try_emplace(*input, *input).first->second;
      chains[result] = chain;
      inputs.erase(input);
    }
  }

  // A chain's buffer is the one that is defined first, since that dominates the others.
  DenseMap<const Lifetime *, Value> owners;
  for (const Lifetime *buffer : buffers) {
    if (!chains.contains(buffer))
      continue;
    auto getRef = cast<krnl::GetRefOp>(buffer->definition);
    const auto [owner, isFirst] = owners.try_emplace(chains.at(buffer), getRef);
    if (isFirst)
      continue;
    RewriteStep step("ComputeInPlace", getRef);
    OpBuilder builder(getRef);
    auto view = krnl::ViewOp::create(builder, getRef.getLoc(), getRef.getType(), owner->second,
                                     getRef.getDynamicSizes());
    view->setAttr(inPlaceAttribute, builder.getUnitAttr());
    getRef->replaceAllUsesWith(view);
    removeFromPool(getRef, counts.entrySizes());
  }
  return !chains.empty();
}

} // namespace stairwell::pooling
