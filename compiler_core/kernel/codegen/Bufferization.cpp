#include "compiler_core/kernel/codegen/Emitters.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/loops/ir/KrnlDialect.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace stairwell::kernel {
namespace {

MemRefType contiguousType(Value tensor) {
  auto type = cast<ShapedType>(tensor.getType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

/// The ops in a formula only read, and go when their formula is lowered.
template <typename Op>
struct Reader : BufferizableOpInterface::ExternalModel<Reader<Op>, Op> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &, const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &, const AnalysisState &) const {
    return false;
  }
  AliasingValueList getAliasingValues(Operation *, OpOperand &, const AnalysisState &) const {
    return {};
  }
  LogicalResult bufferize(Operation *, RewriterBase &, const BufferizationOptions &,
                          BufferizationState &) const {
    return success();
  }
};

struct UpstreamBuffers : Buffers {
  /// `op` is a formula, or a chain of them.
  explicit UpstreamBuffers(Operation *op, RewriterBase &rewriter)
      : op(op), formula(dyn_cast<FormulaOp>(op)), rewriter(rewriter) {}

  Value bufferOf(Value tensor) override { return buffers.at(tensor); }
  Value allocate(OpResult result) override { return buffers.at(result); }
  Value scalarOf(Value outside) override { return outside; }

  Value index(int64_t value) override {
    OpBuilder atStart = OpBuilder::atBlockBegin(op->getBlock(), rewriter.getListener());
    Value &constant = constants[value];
    if (!constant)
      constant = arith::ConstantIndexOp::create(atStart, op->getLoc(), value);
    return constant;
  }

  LogicalResult findOperands(const BufferizationOptions &options, BufferizationState &state) {
    SetVector<Value> used;
    getUsedValuesDefinedAbove(op->getRegions(), used);
    for (Value operand : used) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      if (getElementTypeOrSelf(operand).isUnsignedInteger())
        return op->emitOpError("can read unsigned elements only among onnx ops");
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (succeeded(buffer) && buffer->getType() != contiguousType(operand))
        buffer = castOrReallocMemRefValue(rewriter, *buffer, contiguousType(operand), options);
      if (failed(buffer))
        return failure();
      buffers[operand] = *buffer;
    }
    return success();
  }

  /// Whether the formula can write its one result into `buffer` while it reads its operands.
  bool canOverwrite(Value buffer) {
    auto isOwnMemory = [](Value each) {
      auto function = dyn_cast<func::FuncOp>(each.getParentBlock()->getParentOp());
      return each.getDefiningOp()
                 ? isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(each.getDefiningOp())
                 : function && function.isPublic() && each.getParentBlock()->isEntryBlock();
    };
    auto ownerOf = [&](Value tensor) {
      auto view = tensor.getDefiningOp<ToTensorOp>();
      return krnl::underlyingBuffer(view ? view.getBuffer() : buffers.at(tensor));
    };
    Formula own(formula);
    bool storesLast = !formula.getScheduleAttr() || !formula.getScheduleAttr().getPark();
    for (Operation &member : formula.getBody())
      for (Value operand : member.getOperands()) {
        if (!isa<TensorType>(operand.getType()))
          continue;
        bool isInStep = isa<ReadOp>(member) && storesLast && own.innerDimsOf(0).empty() &&
                        buffers.at(operand).getType() == buffer.getType() &&
                        own.placeOf(&member).indices == own.resultPlace().indices;
        if (!isOwnMemory(ownerOf(operand)) || (ownerOf(operand) == buffer && !isInStep))
          return false;
      }
    return isOwnMemory(buffer) && !buffer.getDefiningOp<memref::GetGlobalOp>();
  }

  /// Spares the copy of a result that goes straight into a buffer.
  bool takeDestination() {
    auto copy = dyn_cast<MaterializeInDestinationOp>(op->getNextNode());
    if (!copy || !formula || formula->getNumResults() != 1 || !formula->hasOneUse() ||
        copy.getSource() != formula.getResult(0) ||
        copy.getDest().getType() != contiguousType(copy.getSource()) ||
        !canOverwrite(copy.getDest()))
      return false;
    buffers[copy.getSource()] = copy.getDest();
    rewriter.eraseOp(copy);
    return true;
  }

  LogicalResult allocateResults(const BufferizationOptions &options) {
    for (OpResult result : op->getResults()) {
      MemRefType type = contiguousType(result);
      if (type.getElementType().isUnsignedInteger())
        return op->emitOpError("can give unsigned elements only among onnx ops");
      SmallVector<Value> dynamic;
      const auto made =
          formula ? result : cast<OpResult>(cast<BandsOp>(op).getKept()[result.getResultNumber()]);
      for (auto [axis, size] :
           llvm::enumerate(sizesOf(cast<FormulaOp>(made.getOwner()), made.getResultNumber())))
        if (type.isDynamicDim(axis))
          dynamic.push_back(getValueOrCreateConstantIndexOp(rewriter, op->getLoc(), size));
      FailureOr<Value> buffer = options.createAlloc(rewriter, op->getLoc(), type, dynamic);
      if (failed(buffer))
        return failure();
      buffers[result] = *buffer;
    }
    return success();
  }

  Operation *op;
  FormulaOp formula;
  RewriterBase &rewriter;
  DenseMap<Value, Value> buffers;
  llvm::SmallDenseMap<int64_t, Value> constants;
};

template <typename Op>
struct Kernel : BufferizableOpInterface::ExternalModel<Kernel<Op>, Op> {
  bool bufferizesToAllocation(Operation *, Value) const { return true; }
  bool isWritable(Operation *, Value, const AnalysisState &) const { return true; }

  FailureOr<BufferLikeType> getBufferType(Operation *, Value result, const BufferizationOptions &,
                                          const BufferizationState &, SmallVector<Value> &) const {
    return cast<BufferLikeType>(contiguousType(result));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options, BufferizationState &state) const {
    // It goes with its chain.
    if (isa<BandsOp>(op->getParentOp()))
      return success();
    if (!op->getRegion(0).getOps<AssembleOp>().empty())
      return op->emitOpError("can hold a kernel.assemble only among onnx ops");
    UpstreamBuffers buffers(op, rewriter);
    if (failed(buffers.findOperands(options, state)) ||
        (!buffers.takeDestination() && failed(buffers.allocateResults(options))))
      return failure();
    ImplicitLocOpBuilder builder(op->getLoc(), rewriter);
    if (buffers.formula)
      emitKernel(buffers.formula, buffers, builder);
    else
      emitBands(cast<BandsOp>(op), buffers, builder);
    replaceOpWithBufferizedValues(rewriter, op,
                                  llvm::map_to_vector(op->getResults(), [&](Value result) {
                                    return buffers.bufferOf(result);
                                  }));
    return success();
  }
};

} // namespace

void registerBufferization(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, KernelDialect *) {
    context->loadDialect<krnl::KrnlDialect, memref::MemRefDialect, scf::SCFDialect,
                         vector::VectorDialect>();
    FormulaOp::attachInterface<Kernel<FormulaOp>>(*context);
    BandsOp::attachInterface<Kernel<BandsOp>>(*context);
    KeepOp::attachInterface<Reader<KeepOp>>(*context);
    ReadOp::attachInterface<Reader<ReadOp>>(*context);
    GatherOp::attachInterface<Reader<GatherOp>>(*context);
    WinogradInputOp::attachInterface<Reader<WinogradInputOp>>(*context);
    WinogradOutputOp::attachInterface<Reader<WinogradOutputOp>>(*context);
  });
}

} // namespace stairwell::kernel
