#pragma once

#include "compiler_core/sizes/Size.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace stairwell {
class SizeTable;
} // namespace stairwell

namespace stairwell::onnx {

/// What must hold at run time for an op's shapes to be right.
struct Requirement {
  Size condition;
  std::string message;
};

/// The element types that an op takes. Bools are Integers but not Numbers.
/// `Anything` has an order; only `Bits` takes the small types too.
enum class Accepts { Bits, Anything, Numbers, Integers, Floats };

/// The symbolic shapes of one function's tensors, and the contents of its small integer tensors.
/// It is built by running each op's shape rule once, in order. What it returns stays valid as long
/// as it lives.
class Shapes {
public:
  /// Tensors of more elements than this have no symbolic contents.
  static constexpr int64_t largestContents = 64;
  /// Twice what a file may state, since definitions split axes, and low enough that every shape has
  /// symbolic contents.
  static constexpr int64_t largestRank = largestContents;

  /// Knows only the arguments, until `inferBlock` or `infer` is called.
  explicit Shapes(mlir::FunctionOpInterface function);
  ~Shapes();

  /// Runs the rules. A failure has been reported, naming the node. The IR is not changed.
  mlir::LogicalResult inferBlock(mlir::Block &block);
  mlir::LogicalResult infer(mlir::Operation *op);
  /// Whether every tensor among the operands has a rank, and elements that can be compiled.
  bool knowsOperands(mlir::Operation *op);
  /// Writes what is known into the types of an op's results, and of everything in its regions.
  void refineTypes(mlir::Operation *op);
  /// To be told before `from` is replaced, since sizes may be read from it.
  void notifyReplaced(mlir::Value from, mlir::Value to);

  bool hasRank(mlir::Value tensor);
  /// Empty also for a value that has no rank or is absent.
  llvm::ArrayRef<Size> shapeOf(mlir::Value tensor);
  mlir::Type elementTypeOf(mlir::Value tensor);
  mlir::Type typeOf(mlir::Value value);
  /// The row-major elements of a small integer or bool tensor, where they are known.
  std::optional<llvm::ArrayRef<Size>> contentsOf(mlir::Value tensor);
  /// As `contentsOf`, but unknown elements are read at run time. None for an absent operand.
  std::optional<llvm::ArrayRef<Size>> elementsOf(mlir::Value tensor);
  /// Elements that decide axes or a rank. If they are not constants, the rule should return success
  /// without setting its results.
  std::optional<llvm::SmallVector<int64_t>> integersOf(mlir::Value tensor);

  /// What a value of type `index` is, if it is made of sizes.
  std::optional<Size> indexOf(mlir::Value index);

  /// Those of the function itself are that arguments' sizes of one name agree.
  llvm::ArrayRef<Requirement> requirementsOf(mlir::Operation *op) const;

  // The rest is for shape rules, and is about the op whose rule is running.

  /// Describes a result or a region's argument. The element type is by default that of operand 0.
  /// It always succeeds, so that a rule can end with it.
  mlir::LogicalResult set(mlir::Value value, llvm::ArrayRef<Size> shape,
                          mlir::Type elementType = {});
  /// After `set`. Ignored where the tensor is not small, or not of i64, i32 or i1.
  void setContents(mlir::Value value, llvm::ArrayRef<Size> contents);
  void setIndex(mlir::Value index, Size size);
  /// A size of `value` that is known only once the value has been computed.
  Size runTimeSize(mlir::Value value, unsigned axis);

  /// A condition that is false already is an error; an open one is checked at run time.
  void require(Size condition, const llvm::Twine &message);
  /// Returns the simpler of the two.
  Size requireEqual(Size a, Size b, const llvm::Twine &what);
  /// The shape that both broadcast to, with the requirement that they do.
  Shape broadcast(llvm::ArrayRef<Size> a, llvm::ArrayRef<Size> b);
  /// Counts a negative axis from the end, and reports one that is out of range.
  mlir::FailureOr<unsigned> axis(int64_t axis, size_t rank);
  /// Also reports an axis that is given twice.
  mlir::FailureOr<llvm::SmallVector<unsigned>> axes(llvm::ArrayRef<int64_t> axes, size_t rank);
  /// Checks that the operands which are present have one element type, of an accepted kind.
  mlir::LogicalResult checkTypes(mlir::ValueRange operands, Accepts accepts);
  mlir::LogicalResult checkIndexType(mlir::Value indices);
  /// Starts an error message that names the node: `return shapes.fail() << "..."`.
  mlir::InFlightDiagnostic fail();

private:
  struct Facts;
  Facts &factsOf(mlir::Value value);
  Facts &resetFacts(mlir::Value value);
  void describeArguments();
  mlir::LogicalResult applyRule(mlir::Operation *op);
  mlir::LogicalResult reconcile(mlir::Value result);
  bool alwaysRuns(mlir::Operation *op) const;

  mlir::FunctionOpInterface function;
  mlir::Operation *current;
  std::unique_ptr<SizeTable> table;
  std::vector<std::unique_ptr<Facts>> storage;
  llvm::DenseMap<mlir::Value, Facts *> facts;
  llvm::DenseMap<mlir::Operation *, std::vector<Requirement>> requirements;
  /// The operand that the running rule has asked for in vain, and that no run could make readable.
  mlir::Value unreadable;
};

/// The rule of formulas, and of the index arithmetic beside them. It leaves other ops alone.
mlir::LogicalResult inferKernelOp(mlir::Operation *op, Shapes &shapes);

/// The rule of every op with the Elementwise trait.
mlir::LogicalResult inferElementwise(mlir::Operation *op, Shapes &shapes, Accepts accepts);

} // namespace stairwell::onnx
