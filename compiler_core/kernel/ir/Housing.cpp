#include "compiler_core/kernel/ir/Housing.h"

#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

bool canReadPart(Operation *member) {
  auto op = dyn_cast<FormulaOp>(member->getParentOp());
  if (!op || isa<GatherOp>(member) || !followsAnyStrides(op))
    return false;
  if (!Schedule::of(op.getScheduleAttr()).isProduct())
    return true;
  const Product product = llvm::cantFail(Product::of(Formula(op)));
  return member != product.right && !llvm::is_contained(product.coded, member);
}

} // namespace

bool followsAnyStrides(FormulaOp op) {
  // Transpositions and attention count on the strides of their own tensors.
  const ScheduleAttr schedule = op.getScheduleAttr();
  return schedule && schedule.getAlgorithm() != Algorithm::Transpose &&
         schedule.getAlgorithm() != Algorithm::Attention;
}

Housing::Housing(Block &block, const DenseSet<Operation *> &copying) {
  for (AssembleOp op : llvm::reverse(block.getOps<AssembleOp>())) {
    if (copying.contains(op))
      continue;
    const auto corners = op.getCorners();
    for (int64_t part : op.getInPlace())
      house(op, part, corners[part]);
  }
}

/// The result of a chain, for a tensor that it keeps.
Value Housing::outside(Value tensor) const {
  for (OpOperand &use : tensor.getUses())
    if (isa<KeepOp>(use.getOwner()))
      return use.getOwner()->getParentOp()->getResult(use.getOperandNumber());
  return tensor;
}

const Housing::Home *Housing::homeOf(Value tensor) const {
  auto found = homes.find(tensor);
  return found == homes.end() ? nullptr : &found->second;
}

Value Housing::wholeOf(Value tensor) const {
  if (isa<BandsOp>(tensor.getParentBlock()->getParentOp()))
    tensor = outside(tensor);
  const Home *home = homeOf(tensor);
  return home ? home->whole : tensor;
}

const char *Housing::obstacleIn(Value tensor, Value whole) const {
  constexpr const char *sharesBuffer = "one kernel would both read and write that buffer";
  auto isInWhole = [&](Value other) {
    return isa<TensorType>(other.getType()) && wholeOf(other) == whole;
  };
  for (Operation *user : tensor.getUsers()) {
    if (isa<AssembleOp, KeepOp>(user))
      continue;
    if (!canReadPart(user))
      return "another reader needs it in one piece";
    if (llvm::any_of(user->getParentOp()->getResults(), isInWhole))
      return sharesBuffer;
  }
  if (auto chain = tensor.getDefiningOp<BandsOp>())
    return obstacleIn(chain.getKept()[cast<OpResult>(tensor).getResultNumber()], whole);
  if (auto join = tensor.getDefiningOp<AssembleOp>(); join && !isa<BandsOp>(join->getParentOp()))
    return nullptr;
  auto producer = tensor.getDefiningOp<FormulaOp>();
  if (!producer || !followsAnyStrides(producer))
    return "no kernel that can write a part of a buffer computes it";
  for (Operation &member : producer.getBody())
    if (llvm::any_of(member.getOperands(), isInWhole))
      return sharesBuffer;
  return llvm::any_of(producer.getResults(), isInWhole) ? sharesBuffer : nullptr;
}

const char *Housing::house(AssembleOp op, unsigned part, ArrayRef<int64_t> corner) {
  Value tensor = op.getParts()[part];
  if (homeOf(tensor))
    return "it lies in another tensor already";
  if (tensor.getParentBlock() != op->getBlock())
    return "it is computed in another block";
  Home home{op.getResult(), SmallVector<int64_t, 4>(corner)};
  if (const Home *outer = homeOf(op.getResult())) {
    home.whole = outer->whole;
    for (auto [own, more] : llvm::zip(home.corner, outer->corner))
      own += more;
  }
  const char *obstacle = obstacleIn(tensor, home.whole);
  if (!obstacle)
    homes[tensor] = std::move(home);
  return obstacle;
}

} // namespace stairwell::kernel
