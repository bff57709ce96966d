#include "compiler_core/queries/memory/AllocationReader.h"

#include "compiler_core/memory/pooling/Pools.h"
#include "compiler_core/queries/memory/PlanFigures.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/PrintedType.h"
#include <llvm/Support/CheckedArithmetic.h>
#include <mlir/IR/BuiltinTypes.h>

using namespace mlir;

namespace stairwell {

namespace {

using records::MemoryPlan;

StringRef nameOfOp(Operation *op) { return op->getName().getStringRef(); }
bool isAllocation(Operation *op) {
  return nameOfOp(op) == "memref.alloc" && op->getNumResults() == 1;
}
bool isBuffer(Value value) { return isa<BaseMemRefType>(value.getType()); }

bool touchesContents(Operation *op) {
  return !is_contained({"memref.dealloc", "memref.dim", "memref.rank"}, nameOfOp(op)) &&
         !(nameOfOp(op).starts_with("memref.") && llvm::any_of(op->getResults(), isBuffer));
}

bool isBranch(Operation *op) {
  return nameOfOp(op).ends_with(".if") || nameOfOp(op).ends_with("switch");
}

Operation *functionAround(Operation *op) {
  do
    op = op->getParentOp();
  while (op->getParentOp() && !op->hasAttr("sym_name"));
  return op;
}

std::optional<int64_t> bytesOf(Type type) {
  if (type.isIndex())
    return 8;
  if (type.isIntOrFloat())
    return llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * *bytesOf(complex.getElementType());
  auto shaped = dyn_cast<ShapedType>(type);
  std::optional<int64_t> bytes =
      shaped && shaped.hasStaticShape() ? bytesOf(shaped.getElementType()) : std::nullopt;
  for (int64_t size : bytes ? shaped.getShape() : ArrayRef<int64_t>())
    bytes = bytes ? llvm::checkedMul(*bytes, size) : std::nullopt;
  // So that sums of them cannot overflow.
  return bytes && *bytes < int64_t{1} << 44 ? bytes : std::nullopt;
}

class AllocationReader {
public:
  AllocationReader(const OpIds &ids, Operation *function, ArrayRef<Operation *> allocations)
      : ids(ids), function(function) {
    for (Operation *allocation : allocations)
      for (Operation *around = allocation->getParentOp();
           opened.insert(around).second && around != function;)
        around = around->getParentOp();
    addSteps(function);
  }

  void add(Value buffer, const std::string &name) {
    MemoryPlan::Tensor tensor;
    tensor.set_name(name);
    tensor.set_type(spellingOf(buffer.getType()));
    tensor.set_op(ids.idOf(buffer.getDefiningOp()));
    for (StringRef node : nodeNames(buffer.getLoc()))
      tensor.add_nodes(node.str());
    const std::optional<int64_t> bytes = bytesOf(buffer.getType());
    if (!bytes) {
      MemoryPlan::Outsider &outsider = *plan.add_outsiders();
      *outsider.mutable_tensor() = tensor;
      auto shaped = dyn_cast<ShapedType>(buffer.getType());
      return outsider.set_reason(shaped && !shaped.hasStaticShape()
                                     ? MemoryPlan::Outsider::SIZE_FROM_DATA
                                     : MemoryPlan::Outsider::UNUSUAL_TYPE);
    }
    MemoryPlan::Buffer record;
    if (!follow(buffer, record, tensor))
      return plan.set_output_bytes(plan.output_bytes() + *bytes);
    const int namesakes = takenIds[name]++;
    record.set_id(namesakes ? name + "#" + std::to_string(namesakes + 1) : name);
    record.set_size(*bytes);
    record.set_offset(plan.pool_bytes());
    *record.add_tensors() = tensor;
    *plan.add_buffers() = record;
    plan.set_layout(MemoryPlan::SEPARATE);
    plan.set_pool_bytes(plan.pool_bytes() + *bytes);
    plan.set_no_reuse_bytes(plan.pool_bytes());
  }

  MemoryPlan plan;

private:
  void addSteps(Operation *op) {
    const int first = plan.steps_size();
    auto usesMemory = [](Operation *inner) {
      return touchesContents(inner) && llvm::any_of(inner->getOperands(), isBuffer)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    };
    if (opened.contains(op)) {
      for (Region &region : op->getRegions())
        for (Operation &inner : region.getOps())
          addSteps(&inner);
    } else if (!isReturn(op) && op->walk(usesMemory).wasInterrupted()) {
      MemoryPlan::Step &step = *plan.add_steps();
      step.set_op(ids.idOf(op));
      step.set_last_op(ids.lastIdIn(op));
      step.set_label(nameOfOp(op).str());
    }
    spans[op] = {first, plan.steps_size()};
  }

  bool isReturn(Operation *op) const {
    return op->getParentOp() == function && nameOfOp(op).ends_with("return");
  }

  /// False for a buffer that is returned.
  bool follow(Value buffer, MemoryPlan::Buffer &record, MemoryPlan::Tensor &tensor) const {
    int lower = INT32_MAX, upper = 0;
    SetVector<Value> aliases;
    aliases.insert(buffer);
    for (size_t next = 0; next < aliases.size(); ++next)
      for (Operation *user : Value(aliases[next]).getUsers()) {
        if (isReturn(user))
          return false;
        Operation *maker = nameOfOp(user).ends_with("yield") ? user->getParentOp() : user;
        aliases.insert_range(llvm::make_filter_range(maker->getResults(), isBuffer));
        if (!touchesContents(user))
          continue;
        Operation *step = user;
        while (!spans.contains(step))
          step = step->getParentOp();
        // What an op does to a buffer is not known, but the first must fill it.
        if (auto [first, end] = spans.at(step); first < end)
          tensor.add_readers(first);
        // Blocks may run in any order, and a loop may come round again.
        Operation *extent = step;
        for (Operation *around = step; !around->isAncestor(buffer.getDefiningOp());
             around = around->getParentOp())
          extent = around == step || !isBranch(around) ? around : extent;
        if (extent->getBlock() != buffer.getParentBlock() &&
            !buffer.getParentRegion()->hasOneBlock())
          extent = buffer.getParentRegion()->getParentOp();
        lower = std::min(lower, spans.at(extent).first);
        upper = std::max(upper, spans.at(extent).second);
      }
    auto &steps = *tensor.mutable_readers();
    llvm::sort(steps);
    steps.erase(llvm::unique(steps), steps.end());
    if (!steps.empty()) {
      tensor.add_writers(steps[0]);
      steps.erase(steps.begin());
    }
    record.set_lower(std::min(lower, upper));
    record.set_upper(upper);
    return true;
  }

  const OpIds &ids;
  Operation *function;
  /// Those that hold an allocation, and so are several steps.
  DenseSet<Operation *> opened;
  DenseMap<Operation *, std::pair<int, int>> spans;
  llvm::StringMap<int> takenIds;
};

} // namespace

records::MemoryPlan readAllocations(const OpIds &ids, StringRef function,
                                    function_ref<std::string(Value)> nameOf) {
  llvm::MapVector<Operation *, SmallVector<Operation *>> allocations;
  for (Operation *op : ids.ops())
    if (isAllocation(op))
      allocations[functionAround(op)].push_back(op);
  if (allocations.empty())
    return {};
  auto &[chosen, own] = *std::ranges::max_element(allocations, {}, [&](const auto &entry) {
    auto name = entry.first->template getAttrOfType<StringAttr>("sym_name");
    return std::pair(name && name == function, entry.second.size());
  });
  AllocationReader reader(ids, chosen, own);
  for (Operation *allocation : own)
    reader.add(allocation->getResult(0), nameOf(allocation->getResult(0)));
  findPeak(reader.plan, pooling::poolAlignment);
  return reader.plan;
}

} // namespace stairwell
