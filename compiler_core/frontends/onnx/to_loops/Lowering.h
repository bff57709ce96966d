#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"
#include "compiler_core/kernel/ir/Housing.h"

#include "mlir/IR/Builders.h"

namespace stairwell {

class Lowering;
class SizeValues;

/// Each op's lowering. A family adds its own in a function that LoweringTable.cpp calls.
class LoweringTable {
public:
  using Rule = std::function<mlir::LogicalResult(mlir::Operation *, Lowering &)>;

  /// The table of all families.
  static const LoweringTable &get();

  /// `lower` takes the op and the Lowering, and returns nothing or a LogicalResult.
  template <typename Op, typename Result>
  void add(Result (*lower)(Op, Lowering &)) {
    add(Op::getOperationName(), lower);
  }
  template <typename Op, typename Result>
  void add(llvm::StringRef name, Result (*lower)(Op, Lowering &)) {
    rules[name] = [lower](mlir::Operation *op, Lowering &lowering) {
      auto typed = [op] {
        if constexpr (std::is_pointer_v<Op>)
          return op;
        else
          return mlir::cast<Op>(op);
      }();
      if constexpr (std::is_void_v<Result>)
        return lower(typed, lowering), mlir::success();
      else
        return lower(typed, lowering);
    };
  }

  /// Null for an op that cannot be lowered.
  const Rule *find(mlir::Operation *op) const;

private:
  llvm::StringMap<Rule> rules;
};

/// The state of one function's lowering. The onnx ops stay as they are until all are lowered; the
/// new code goes into a new block, in order. An op's rule reads its operands' buffers and gives
/// each result one, by `allocate` or `bind`. Its requirements have been checked by then.
class Lowering {
public:
  /// Code goes at the end of `entry`, whose arguments are the buffers of the function's.
  Lowering(mlir::FunctionOpInterface function, onnx::Shapes &shapes, mlir::Block &entry);
  ~Lowering();

  /// At the place for new code, with the location of the op being lowered.
  mlir::ImplicitLocOpBuilder builder;
  onnx::Shapes &shapes;
  /// Of the function's own block. A tensor that lies in another has no `buffer`.
  const kernel::Housing housing;

  llvm::ArrayRef<Size> shapeOf(mlir::Value tensor) { return shapes.shapeOf(tensor); }
  /// Null for an absent operand.
  mlir::Value buffer(mlir::Value tensor);
  mlir::MemRefType bufferType(mlir::Value tensor);

  /// A new buffer for a result. It is freed at the end of the block, unless it is returned.
  mlir::Value allocate(mlir::Value result);
  /// The same for a result with `Shapes::runTimeSize`s, which `sizes` gives in order.
  mlir::Value allocate(mlir::Value result, mlir::ValueRange sizes);
  mlir::Value allocateScratch(llvm::ArrayRef<Size> shape, mlir::Type elementType);
  /// Says where a tensor is, without taking on the duty to free it.
  void bind(mlir::Value tensor, mlir::Value buffer);
  /// Takes on that duty, for a buffer that no `allocate` made (a result of control flow).
  void own(mlir::Value buffer);
  /// The bytes of `buffer` under another shape.
  mlir::Value view(mlir::Value buffer, llvm::ArrayRef<Size> shape, mlir::Type elementType = {});
  /// Copies a tensor's elements to the start of `destination`.
  void copy(mlir::Value tensor, mlir::Value destination);

  /// An index, made outside any loop nest: at the function's entry unless it depends on data.
  mlir::Value sizeValue(Size size);
  /// As `sizeValue`, but constants stay attributes.
  mlir::OpFoldResult bound(Size size);
  llvm::SmallVector<mlir::OpFoldResult> bounds(llvm::ArrayRef<Size> sizes);
  /// An i1.
  mlir::Value conditionValue(Size condition);

  /// Ends the run unless the i1 `ok` holds. The message is prefixed with the node's name.
  void require(mlir::Value ok, const llvm::Twine &message);
  /// Each condition is checked once.
  void checkRequirements(mlir::Operation *op);

  /// Lowers one op at the builder's place.
  mlir::LogicalResult lower(mlir::Operation *op);
  /// Lowers a block, whose arguments have been bound, at the builder's place. Returns a buffer for
  /// each operand of its terminator, which is the caller's to free; all others have been freed.
  mlir::FailureOr<llvm::SmallVector<mlir::Value>> lowerBlock(mlir::Block &block);

private:
  struct Scope;
  llvm::SmallVector<mlir::Value> dynamicSizes(llvm::ArrayRef<Size> shape);
  void check(mlir::Operation *op, const onnx::Requirement &requirement);
  void checkAtEntry(mlir::Block &graph);
  void storeContents(mlir::Value tensor, llvm::ArrayRef<Size> contents);
  bool reshapeAllocation(mlir::Value allocation, mlir::Value tensor);
  mlir::Value release(mlir::Value tensor);
  void closeScope();

  mlir::Operation *current;
  Scope *scope = nullptr;
  std::unique_ptr<SizeValues> sizeValues;
  llvm::DenseMap<mlir::Value, mlir::Value> buffers;
  llvm::DenseSet<mlir::Value> requested;
};

} // namespace stairwell
