#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/kernel/ir/Housing.h"
#include "compiler_core/kernel/transforms/memory/Footprint.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_ONNXCONCATINPLACE
#define GEN_PASS_DEF_ONNXCONCATINPLACE
#include "compiler_core/frontends/onnx/to_kernel/in_place/Pass.h.inc"

namespace {

using kernel::AssembleOp;
using kernel::Footprint;

/// The peak may grow by this part, since bands often take away what it is made of.
constexpr int64_t toleratedShare = 8;

bool hasPartsInMemory(onnx::ConcatOp op) {
  auto isPlain = [&](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.hasStaticShape() && tensor.getNumElements() > 0;
  };
  auto isComputed = [](Value part) {
    return isa_and_present<kernel::FormulaOp, AssembleOp>(part.getDefiningOp());
  };
  return isPlain(op.getType()) && llvm::all_of(op->getOperandTypes(), isPlain) &&
         llvm::any_of(op.getInputs(), isComputed);
}

/// Decides for one part after the other, and keeps count of the bytes alive.
class Planner {
public:
  explicit Planner(Block &graph) : footprint(graph), limit(footprint.peak()) {
    limit += limit / toleratedShare;
    for (int step : llvm::seq<int>(footprint.steps.size()))
      alive.push_back(footprint.bytesAt(step));
    for (const Footprint::Storage &storage : footprint.storages)
      spans[storage.tensor] = storage;
  }

  void decide(AssembleOp op) {
    RewriteStep step("ComputePartsInPlace", op);
    SmallVector<int64_t> inPlace;
    const auto corners = op.getCorners();
    for (unsigned part : llvm::reverse(llvm::seq<unsigned>(corners.size()))) {
      const Value tensor = op.getParts()[part];
      const char *obstacle = housing.house(op, part, corners[part]);
      if (!obstacle && !makeRoom(spans.at(tensor), spans.at(housing.wholeOf(tensor)))) {
        housing.evict(tensor);
        obstacle = "the whole buffer would then be alive through the peak";
      }
      const Reasons why(op.getLoc(), kernel::memoryTopic);
      if (obstacle) {
        why.declined("its part {0} is copied, since {1}", part + 1, obstacle);
        continue;
      }
      why.chose("its part {0}, of {1}, is computed in place", part + 1,
                sizeInWords(tensor.getType()));
      inPlace.insert(inPlace.begin(), part);
    }
    if (inPlace.empty())
      return step.cancel();
    op.setInPlace(inPlace);
  }

private:
  bool makeRoom(const Footprint::Storage &part, Footprint::Storage &whole) {
    const int lower = std::min(part.lower, whole.lower), upper = std::max(part.upper, whole.upper);
    auto changeAt = [&](int step) {
      auto bytesOf = [&](const Footprint::Storage &own) {
        return own.lower <= step && step < own.upper ? own.bytes : 0;
      };
      return whole.bytes - bytesOf(whole) - bytesOf(part);
    };
    if (llvm::any_of(llvm::seq(lower, upper),
                     [&](int step) { return alive[step] + changeAt(step) > limit; }))
      return false;
    for (int step : llvm::seq(lower, upper))
      alive[step] += changeAt(step);
    std::tie(whole.lower, whole.upper) = std::pair(lower, upper);
    return true;
  }

  const Footprint footprint;
  int64_t limit;
  std::vector<int64_t> alive;
  DenseMap<Value, Footprint::Storage> spans;
  kernel::Housing housing;
};

struct OnnxConcatInPlacePass : impl::OnnxConcatInPlaceBase<OnnxConcatInPlacePass> {
  void runOnOperation() override {
    for (FunctionOpInterface function : onnx::functionsIn(getOperation())) {
      if (!function.front().getOps<AssembleOp>().empty())
        continue;
      SmallVector<AssembleOp> joins;
      for (auto op : llvm::make_early_inc_range(function.front().getOps<onnx::ConcatOp>()))
        if (hasPartsInMemory(op))
          joins.push_back(replace(op));
      if (joins.empty())
        continue;
      Planner planner(function.front());
      for (AssembleOp join : llvm::reverse(joins))
        planner.decide(join);
    }
  }

  static AssembleOp replace(onnx::ConcatOp op) {
    RewriteStep step("ConcatToAssemble", op);
    IRRewriter rewriter(op);
    const int64_t rank = cast<ShapedType>(op.getType()).getRank();
    return rewriter.replaceOpWithNewOp<AssembleOp>(op, op.getType(), op.getInputs(),
                                                   ArrayRef((op.getAxis() + rank) % rank),
                                                   ArrayRef<int64_t>(), TypedAttr());
  }
};

} // namespace
} // namespace stairwell
