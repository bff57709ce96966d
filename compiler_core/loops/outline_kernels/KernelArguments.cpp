#include "compiler_core/loops/outline_kernels/KernelArguments.h"

#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/loops/ir/ContractionOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell {
namespace {

using krnl::BufferAccess;

struct BufferUses {
  SmallVector<const BufferAccess *> loads;
  SmallVector<const BufferAccess *> stores;
  bool isContracted = false;
};

std::optional<SmallVector<Value>> dynamicSizesOf(Value buffer) {
  if (cast<MemRefType>(buffer.getType()).hasStaticShape())
    return SmallVector<Value>();
  if (auto allocation = buffer.getDefiningOp<memref::AllocOp>())
    return SmallVector<Value>(allocation.getDynamicSizes());
  if (auto view = buffer.getDefiningOp<krnl::ViewOp>())
    return SmallVector<Value>(view.getDynamicSizes());
  return std::nullopt;
}

bool storesEachElementOnce(const BufferAccess &store, Operation *nest) {
  if (store.op->getParentOp() != nest)
    return false;
  auto loops = dyn_cast<krnl::IterateOp>(nest);
  return !loops || llvm::all_of(llvm::enumerate(loops.getInductionVars()), [&](auto loop) {
    return isOneInteger(loops.getUpperBounds()[loop.index()]) ||
           krnl::iterationsAreIndependent(store, loop.value());
  });
}

/// Whether each element of `source` is last read just before `store` writes the same element.
bool mayOverwrite(const BufferAccess &store, Value source, const BufferUses &uses) {
  if (uses.isContracted || !uses.stores.empty() || source.getType() != store.buffer.getType() ||
      !dynamicSizesOf(source) || dynamicSizesOf(source) != dynamicSizesOf(store.buffer))
    return false;
  return llvm::all_of(uses.loads, [&](const BufferAccess *load) {
    return load->op->getBlock() == store.op->getBlock() && load->op->isBeforeInBlock(store.op) &&
           llvm::all_of(llvm::seq(store.rank()),
                        [&](unsigned dim) { return load->hasSameIndex(store, dim); });
  });
}

} // namespace

std::optional<SmallVector<DictionaryAttr>> describeArguments(Operation *nest,
                                                             ArrayRef<Value> arguments) {
  SmallVector<BufferAccess> accesses = krnl::accessesIn(nest);
  llvm::SmallDenseMap<Value, BufferUses> uses;
  for (const BufferAccess &access : accesses)
    (access.writes ? uses[access.buffer].stores : uses[access.buffer].loads).push_back(&access);
  nest->walk([&](krnl::ContractOp contraction) {
    for (Value operand : {contraction.getLhs(), contraction.getRhs()})
      uses[operand].isContracted = true;
  });

  auto hasAlias = [&](Value buffer) {
    return llvm::any_of(arguments, [&](Value other) {
      return other != buffer && krnl::underlyingBuffer(other) == krnl::underlyingBuffer(buffer);
    });
  };

  Builder builder(nest->getContext());
  SmallVector<DictionaryAttr> descriptions;
  for (Value argument : arguments) {
    NamedAttrList attributes;
    BufferUses own = uses.lookup(argument);
    if (!own.stores.empty() && hasAlias(argument))
      return std::nullopt;
    bool isRead = !own.loads.empty() || own.isContracted;
    if (isa<MemRefType>(argument.getType()))
      attributes.set(krnl::accessAttrName, builder.getStringAttr(own.stores.empty() ? "read"
                                                                 : isRead           ? "readwrite"
                                                                                    : "write"));
    SmallVector<int64_t> overwritable;
    if (!isRead && own.stores.size() == 1 && storesEachElementOnce(*own.stores[0], nest))
      for (auto [position, source] : llvm::enumerate(arguments))
        if (mayOverwrite(*own.stores[0], source, uses.lookup(source)) && !hasAlias(source))
          overwritable.push_back(position);
    if (!overwritable.empty())
      attributes.set(krnl::inPlaceAttrName, builder.getDenseI64ArrayAttr(overwritable));
    descriptions.push_back(attributes.getDictionary(nest->getContext()));
  }
  return descriptions;
}

} // namespace stairwell
