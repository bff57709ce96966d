#include "compiler_core/queries/memory/PlanReader.h"

#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/memory/pooling/PoolLayout.h"
#include "compiler_core/queries/memory/PlanFigures.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace stairwell {
namespace {

using pooling::Lifetime;
using records::MemoryPlan;

bool isReturned(const Lifetime &buffer) {
  return llvm::any_of(buffer.aliases, [](Value alias) {
    return llvm::any_of(alias.getUsers(), llvm::IsaPred<func::ReturnOp>);
  });
}

/// The buffer itself, or the result that took it over, of which `alias` is a view.
Value holderOf(Value alias, const Lifetime &buffer) {
  while (alias != buffer.aliases.front() &&
         !alias.getDefiningOp()->hasAttr(pooling::inPlaceAttribute))
    alias = alias.getDefiningOp<ViewLikeOpInterface>().getViewSource();
  return alias;
}

MemoryPlan::Outsider::Reason reasonFor(std::optional<pooling::Obstacle> obstacle) {
  if (!obstacle)
    return MemoryPlan::Outsider::NOT_POOLED;
  switch (*obstacle) {
  case pooling::Obstacle::SizeFromData:
    return MemoryPlan::Outsider::SIZE_FROM_DATA;
  case pooling::Obstacle::Escapes:
    return MemoryPlan::Outsider::LEAVES_ITS_BLOCK;
  case pooling::Obstacle::InLoopNest:
    return MemoryPlan::Outsider::IN_LOOP_NEST;
  case pooling::Obstacle::UnusualType:
    break;
  }
  return MemoryPlan::Outsider::UNUSUAL_TYPE;
}

class PlanReader {
public:
  PlanReader(func::FuncOp function, const OpIds &ids, const pooling::SizeChoice &sizes,
             function_ref<std::string(Value)> nameOf)
      : function(function), ids(ids), nameOf(nameOf), lifetimes(function),
        evaluator(function, sizes), entry(function) {}

  llvm::Expected<MemoryPlan> read() {
    for (const auto &[name, value] : evaluator.sizes()) {
      MemoryPlan::Size &size = *plan.add_sizes();
      size.set_name(name);
      size.set_value(value);
    }
    for (Operation *op : lifetimes.steps())
      *plan.add_steps() = stepOf(op);

    // In the order of their births, which is the order in which people look for them.
    SmallVector<const Lifetime *> buffers(llvm::make_pointer_range(lifetimes.buffers()));
    std::ranges::sort(buffers, {},
                      [](const Lifetime *each) { return std::pair(each->lower, each); });
    hasPools = !pooling::getRefsIn(function).empty();
    for (const Lifetime *buffer : buffers)
      if (llvm::Error error = isReturned(*buffer) ? llvm::Error::success() : add(*buffer))
        return error;
    layOutPools();
    findPeak(plan, pooling::poolAlignment);
    addChains();
    addTotals();
    return std::move(plan);
  }

private:
  MemoryPlan::Step stepOf(Operation *op) const {
    MemoryPlan::Step step;
    step.set_op(ids.idOf(op));
    step.set_last_op(ids.lastIdIn(op));
    const SmallVector<StringRef> nodes = nodeNames(op->getLoc());
    step.set_label(nodes.empty() ? op->getName().getStringRef().str() : llvm::join(nodes, ", "));
    return step;
  }

  Type typeAtTheseSizes(Value value) {
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !evaluator.bytesOf(value))
      return value.getType();
    return type.clone(llvm::map_to_vector(
        llvm::seq(type.getRank()), [&](int64_t axis) { return *evaluator.sizeOf(value, axis); }));
  }

  MemoryPlan::Tensor tensorOf(Value value, const Lifetime &buffer) {
    MemoryPlan::Tensor tensor;
    for (StringRef node : nodeNames(value.getLoc()))
      tensor.add_nodes(node.str());
    // Of fused nodes, the last gives the result.
    tensor.set_name(tensor.nodes().empty() ? nameOf(value) : *tensor.nodes().rbegin());
    llvm::raw_string_ostream(*tensor.mutable_type()) << typeAtTheseSizes(value);
    tensor.set_op(ids.idOf(value.getDefiningOp()));
    for (const pooling::Access &access : buffer.accesses) {
      if (access.operand->get() != value)
        continue;
      auto note = [&](google::protobuf::RepeatedField<int32_t> &steps) {
        if (steps.empty() || *steps.rbegin() != access.step)
          steps.Add(access.step);
      };
      const pooling::AccessKind kind = pooling::kindOf(*access.operand, symbols);
      if (kind.reads)
        note(*tensor.mutable_readers());
      if (kind.writes)
        note(*tensor.mutable_writers());
    }
    return tensor;
  }

  void addTensors(MemoryPlan::Buffer &record, const Lifetime &buffer) {
    llvm::MapVector<Value, SmallVector<Value>> views;
    for (const pooling::Access &access : buffer.accesses)
      views[holderOf(access.operand->get(), buffer)];
    for (Value alias : buffer.aliases)
      views[holderOf(alias, buffer)].push_back(alias);
    for (const auto &[holder, aliases] : views) {
      plan.set_no_reuse_bytes(plan.no_reuse_bytes() + record.size());
      for (Value alias : aliases) {
        MemoryPlan::Tensor &tensor = *record.add_tensors() = tensorOf(alias, buffer);
        if (record.tensors_size() > 1)
          tensor.set_sharing(alias == holder ? MemoryPlan::Tensor::IN_PLACE
                                             : MemoryPlan::Tensor::VIEW);
      }
    }
  }

  llvm::Error add(const Lifetime &buffer) {
    Value value = buffer.aliases.front();
    auto getRef = dyn_cast<krnl::GetRefOp>(buffer.definition);
    const std::optional<pooling::Obstacle> obstacle = pooling::obstacleTo(buffer, entry);
    const std::optional<int64_t> size = evaluator.bytesOf(value);
    const std::optional<int64_t> offset = getRef ? evaluator.valueOf(getRef.getOffset()) : 0;
    if (!size && !obstacle && !evaluator.sizes().empty())
      return llvm::createStringError("at these sizes, '" + tensorOf(value, buffer).name() +
                                     "' would have a negative or an enormous size");
    if (!size || !offset || (!getRef && (hasPools || obstacle))) {
      MemoryPlan::Outsider &outsider = *plan.add_outsiders();
      *outsider.mutable_tensor() = tensorOf(value, buffer);
      outsider.set_reason(reasonFor(obstacle));
      return llvm::Error::success();
    }

    pools[getRef ? Value(getRef.getPool()) : value].push_back(plan.buffers_size());
    MemoryPlan::Buffer &record = *plan.add_buffers();
    record.set_size(*size);
    record.set_offset(*offset);
    record.set_lower(buffer.lower);
    record.set_upper(buffer.upper);
    addTensors(record, buffer);
    if (buffer.last && buffer.last != lifetimes.steps()[buffer.upper - 1])
      *record.mutable_kept_by_loop() = stepOf(buffer.last);
    const std::string &name = record.tensors(0).name();
    record.set_id(name);
    while (!takenIds.insert(record.id()).second)
      record.set_id(name + "#" + std::to_string(++repeats[name] + 1));
    return llvm::Error::success();
  }

  /// Checks each pool, and draws them one above the other.
  void layOutPools() {
    for (const auto &[pool, members] : pools) {
      int64_t top = 0;
      for (int member : members)
        top = std::max(top, plan.buffers(member).offset() + plan.buffers(member).size());
      const int64_t bytes = evaluator.bytesOf(pool).value_or(top);
      addViolations(plan, members, bytes, pooling::poolAlignment);
      for (int member : members)
        plan.mutable_buffers(member)->set_offset(plan.pool_bytes() + plan.buffers(member).offset());
      plan.set_pool_bytes(plan.pool_bytes() + bytes);
    }
    if (pools.empty())
      return;
    plan.set_layout(!hasPools          ? MemoryPlan::SEPARATE
                    : pools.size() > 1 ? MemoryPlan::POOL_EACH
                                       : MemoryPlan::ONE_POOL);
    Value pool = pools.front().first;
    StringAttr strategy;
    if (Operation *alloc = pool.getDefiningOp())
      strategy = alloc->getAttrOfType<StringAttr>(pooling::strategyAttribute);
    else if (auto argument = cast<BlockArgument>(pool); argument.getOwner() == &function.front())
      strategy = function.getArgAttrOfType<StringAttr>(argument.getArgNumber(),
                                                       pooling::strategyAttribute);
    if (strategy)
      plan.set_strategy(strategy.str());
  }

  void addChains() {
    for (auto [position, op] : llvm::enumerate(lifetimes.steps())) {
      auto rounds = dyn_cast<scf::ForOp>(op->getParentOp());
      auto rows = rounds ? rounds->getAttrOfType<IntegerAttr>(krnl::bandsAttrName) : nullptr;
      if (!rows)
        continue;
      if (position == 0 || lifetimes.steps()[position - 1]->getParentOp() != rounds) {
        MemoryPlan::Chain &chain = *plan.add_chains();
        chain.set_lower(position);
        chain.set_rows(rows.getInt());
        chain.set_rounds(evaluator.valueOf(rounds.getUpperBound()).value_or(0) -
                         evaluator.valueOf(rounds.getLowerBound()).value_or(0));
      }
      plan.mutable_chains()->rbegin()->set_upper(position + 1);
    }
  }

  /// A product's tile gets its buffer when it is expanded.
  int64_t stackBytesOf(func::FuncOp kernel) {
    int64_t bytes = 0;
    kernel.walk([&](Operation *op) {
      if (isa<memref::AllocaOp>(op))
        bytes += evaluator.bytesOf(op->getResult(0)).value_or(0);
      if (auto product = dyn_cast<krnl::ContractOp>(op))
        bytes += product.getTileRows() * product.getPanelWidth() *
                 llvm::divideCeil(product.getLhs().getType().getElementTypeBitWidth(), 8);
    });
    return bytes;
  }

  void addTotals() {
    for (auto kernel : ids.module().getOps<func::FuncOp>())
      plan.set_stack_bytes(std::max(plan.stack_bytes(), stackBytesOf(kernel)));
    if (std::optional<int64_t> budget = krnl::memoryBudgetOf(function))
      plan.set_budget(*budget);
    for (BlockArgument argument : function.getArguments())
      if (!function.getArgAttr(argument.getArgNumber(), krnl::poolAttrName))
        plan.set_input_bytes(plan.input_bytes() + evaluator.bytesOf(argument).value_or(0));

    DenseSet<Attribute> weights;
    auto count = [&](Attribute identity, Value weight) {
      if (weights.insert(identity).second)
        plan.set_weight_bytes(plan.weight_bytes() + evaluator.bytesOf(weight).value_or(0));
    };
    ids.module().walk([&](krnl::GlobalOp global) { count(global.getValue(), global); });
    ids.module().walk([&](memref::GetGlobalOp global) { count(global.getNameAttr(), global); });

    int64_t outputBytes = 0;
    for (Value result : function.back().getTerminator()->getOperands()) {
      const std::optional<int64_t> bytes = evaluator.bytesOf(result);
      if (!bytes)
        return;
      outputBytes += *bytes;
    }
    plan.set_output_bytes(outputBytes);
  }

  func::FuncOp function;
  const OpIds &ids;
  function_ref<std::string(Value)> nameOf;
  const pooling::Lifetimes lifetimes;
  pooling::SizeEvaluator evaluator;
  pooling::EntrySizes entry;
  SymbolTableCollection symbols;
  bool hasPools = false;
  /// The positions of each pool's buffers. Before there are pools, each buffer is its own.
  llvm::MapVector<Value, SmallVector<int>> pools;
  llvm::StringSet<> takenIds;
  llvm::StringMap<int> repeats;
  MemoryPlan plan;
};

} // namespace

func::FuncOp functionWithBuffers(ModuleOp module) {
  func::FuncOp best;
  int bestRank = -1;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() || function->hasAttr(krnl::sizesPoolAttrName) ||
        function->hasAttr(krnl::kernelAttrName))
      continue;
    int rank = 0;
    function.walk([&](Operation *op) {
      rank = std::max(rank, isa<krnl::GetRefOp>(op) ? 2 : isa<memref::AllocOp>(op));
    });
    rank = 2 * rank + function.isPublic();
    if (rank > bestRank) {
      best = function;
      bestRank = rank;
    }
  }
  return best;
}

llvm::Expected<MemoryPlan> readMemoryPlan(func::FuncOp function, const OpIds &ids,
                                          const pooling::SizeChoice &sizes,
                                          function_ref<std::string(Value)> nameOf) {
  return PlanReader(function, ids, sizes, nameOf).read();
}

} // namespace stairwell
