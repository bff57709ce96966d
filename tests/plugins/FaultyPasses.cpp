// Passes with the faults that blame and reduce must find, and the window must survive. Each strikes
// the first op that it can of the ONNX node that its option `node` names, or of any node.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <csignal>
#include <unistd.h>

using namespace mlir;

namespace {

template <typename Fault>
struct FaultyPass : PassWrapper<FaultyPass<Fault>, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultyPass)

  FaultyPass() = default;
  FaultyPass(const FaultyPass &other) : PassWrapper<FaultyPass, OperationPass<>>(other) {}

  StringRef getArgument() const override { return Fault::name; }

  void runOnOperation() override {
    this->getOperation()->template walk<WalkOrder::PreOrder>([&](Operation *op) {
      return isOfNode(op) && Fault::strike(op) ? WalkResult::interrupt() : WalkResult::advance();
    });
  }

  bool isOfNode(Operation *op) const {
    auto findNode = [&](Location part) {
      auto named = dyn_cast<NameLoc>(part);
      return named && named.getName() == node ? WalkResult::interrupt() : WalkResult::advance();
    };
    return node.empty() || op->getLoc()->walk(findNode).wasInterrupted();
  }

  Pass::Option<std::string> node{*this, "node"};
};

struct SwapOperands {
  static constexpr StringLiteral name = "fault-swap-operands";
  static bool strike(Operation *op) {
    if (!llvm::is_contained({"Sub", "Div", "subf", "divf", "fsub", "fdiv"},
                            op->getName().stripDialect()))
      return false;
    op->setOperands(ValueRange{op->getOperand(1), op->getOperand(0)});
    return true;
  }
};

struct ShortenLoop {
  static constexpr StringLiteral name = "fault-shorten-loop";
  static bool strike(Operation *op) {
    auto loop = dyn_cast<affine::AffineForOp>(op);
    if (!loop || !loop.hasConstantUpperBound() ||
        loop.getConstantUpperBound() <= loop.getStepAsInt())
      return false;
    loop.setConstantUpperBound(loop.getConstantUpperBound() - loop.getStepAsInt());
    return true;
  }
};

struct OverlapPool {
  static constexpr StringLiteral name = "fault-overlap-pool";
  static bool strike(Operation *op) {
    if (op->getName().getStringRef() == "krnl.getref") {
      OpBuilder builder(op);
      op->setOperand(1, arith::ConstantIntOp::create(builder, op->getLoc(), 0, 64));
    }
    return false;
  }
};

struct Crash {
  static constexpr StringLiteral name = "fault-crash";
  static bool strike(Operation *) { return std::raise(SIGSEGV); }
};

struct Hang {
  static constexpr StringLiteral name = "fault-hang";
  static bool strike(Operation *) { return pause(); }
};

/// Takes 16 GB of addresses and no real memory, so it fails only under a limit.
struct Hoard {
  static constexpr StringLiteral name = "fault-hoard";
  static bool strike(Operation *) {
    static std::array<std::unique_ptr<char[]>, 256> hoard;
    for (auto &piece : hoard)
      piece = std::make_unique_for_overwrite<char[]>(size_t{64} << 20);
    return true;
  }
};

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "FaultyPasses", "1", [] {
            PassRegistration<FaultyPass<SwapOperands>>();
            PassRegistration<FaultyPass<ShortenLoop>>();
            PassRegistration<FaultyPass<OverlapPool>>();
            PassRegistration<FaultyPass<Crash>>();
            PassRegistration<FaultyPass<Hang>>();
            PassRegistration<FaultyPass<Hoard>>();
          }};
}
