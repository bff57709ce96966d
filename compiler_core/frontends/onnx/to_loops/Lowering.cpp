#include "compiler_core/frontends/onnx/to_loops/Lowering.h"

#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/sizes/SizeValues.h"
#include "compiler_core/support/ir/RewriteWatch.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace stairwell {

/// A block that is being lowered.
struct Lowering::Scope {
  Scope *parent;
  /// The buffers to free at its end, each with whether it still is to be.
  llvm::MapVector<Value, bool> owned;
  /// Buffers of known contents, which are dropped unless some op asks for them.
  SmallVector<Value> speculative;
  DenseSet<std::pair<const Polynomial *, int64_t>> checked;
};

namespace {

Value withoutViews(Value buffer) {
  while (auto view = buffer.getDefiningOp<krnl::ViewOp>())
    buffer = view.getSource();
  return buffer;
}

MemRefType bufferTypeOf(ArrayRef<Size> shape, Type elementType) {
  return MemRefType::get(extentsOf(shape), storageType(elementType));
}

LogicalResult checkLowerable(Operation *op, onnx::Shapes &shapes) {
  if (!LoweringTable::get().find(op)) {
    bool composite = onnx::signatureOf(op->getName()).has_value();
    return onnx::emitNodeError(op)
           << op->getName()
           << (composite ? " has no lowering of its own; run onnx-decompose first"
                         : " is not supported among onnx ops");
  }
  if (op->getNumRegions() > 0 && !llvm::all_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
    return onnx::emitNodeError(op) << "only tensors can leave its subgraphs";
  for (Value result : op->getResults())
    if (isa<TensorType>(result.getType()) && !shapes.hasRank(result))
      return onnx::emitNodeError(op)
             << "its axes or the rank of its result are not known until it runs; make the inputs "
                "that decide them constants, or fix their sizes";
  return success();
}

} // namespace

Lowering::Lowering(FunctionOpInterface function, onnx::Shapes &shapes, Block &entry)
    : builder(ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), &entry)), shapes(shapes),
      housing(function.front()), current(function),
      sizeValues(std::make_unique<SizeValues>(builder, entry,
                                              [this](Value tensor) { return buffer(tensor); })) {
  for (auto [tensor, argument] : llvm::zip(function.front().getArguments(), entry.getArguments()))
    bind(tensor, argument);
}

Lowering::~Lowering() = default;

Value Lowering::buffer(Value tensor) {
  Value found = buffers.lookup(tensor);
  if (found)
    requested.insert(found);
  return found;
}

MemRefType Lowering::bufferType(Value tensor) {
  return bufferTypeOf(shapeOf(tensor), shapes.elementTypeOf(tensor));
}

SmallVector<Value> Lowering::dynamicSizes(ArrayRef<Size> shape) {
  SmallVector<Value> sizes;
  // The pool is laid out at entry, also for branches whose sizes make sense only if they are taken.
  for (Size size : shape)
    if (!size.constant())
      sizes.push_back(sizeValue(size.dependsOnData() || !scope->parent ? size : maxOf(size, 0)));
  return sizes;
}

Value Lowering::allocateScratch(ArrayRef<Size> shape, Type elementType) {
  Value made =
      memref::AllocOp::create(builder, bufferTypeOf(shape, elementType), dynamicSizes(shape));
  own(made);
  return made;
}

Value Lowering::allocate(Value result) {
  return buffers[result] = allocateScratch(shapeOf(result), shapes.elementTypeOf(result));
}

Value Lowering::allocate(Value result, ValueRange sizes) {
  SmallVector<Value> operands;
  auto given = sizes.begin();
  for (Size size : shapeOf(result)) {
    if (isRunTimeSizeOf(size, result))
      operands.push_back(*given++);
    else
      operands.append(dynamicSizes(size));
  }
  Value made = memref::AllocOp::create(builder, bufferType(result), operands);
  own(made);
  return buffers[result] = made;
}

void Lowering::bind(Value tensor, Value buffer) { buffers[tensor] = buffer; }

void Lowering::own(Value buffer) { scope->owned[buffer] = true; }

Value Lowering::view(Value buffer, ArrayRef<Size> shape, Type elementType) {
  MemRefType type = bufferTypeOf(shape, elementType ? elementType : getElementTypeOrSelf(buffer));
  if (type == buffer.getType() && type.hasStaticShape())
    return buffer;
  return krnl::ViewOp::create(builder, type, withoutViews(buffer), dynamicSizes(shape));
}

void Lowering::copy(Value tensor, Value destination) {
  Size bytes = product(shapeOf(tensor)) * elementBytes(shapes.elementTypeOf(tensor));
  Value count = builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), sizeValue(bytes));
  krnl::MemcpyOp::create(builder, destination, withoutViews(buffer(tensor)), count);
}

Value Lowering::sizeValue(Size size) { return sizeValues->index(size); }

Value Lowering::conditionValue(Size condition) { return sizeValues->condition(condition); }

OpFoldResult Lowering::bound(Size size) {
  return size.constant() ? OpFoldResult(builder.getIndexAttr(*size.constant())) : sizeValue(size);
}

SmallVector<OpFoldResult> Lowering::bounds(ArrayRef<Size> sizes) {
  return llvm::to_vector(llvm::map_range(sizes, [&](Size size) { return bound(size); }));
}

void Lowering::require(Value ok, const Twine &message) {
  std::string subject = isa<FunctionOpInterface>(current) ? "" : onnx::describeNode(current) + ": ";
  krnl::RequireOp::create(builder, ok, builder.getStringAttr(subject + message));
}

void Lowering::check(Operation *op, const onnx::Requirement &requirement) {
  std::pair key(requirement.condition.variablePart(), requirement.condition.constantPart());
  for (Scope *outer = scope; outer; outer = outer->parent)
    if (outer->checked.contains(key))
      return;
  scope->checked.insert(key);
  llvm::SaveAndRestore subject(current, op);
  Location before = builder.getLoc();
  builder.setLoc(op->getLoc());
  require(conditionValue(requirement.condition), requirement.message);
  builder.setLoc(before);
}

void Lowering::checkRequirements(Operation *op) {
  for (const onnx::Requirement &requirement : shapes.requirementsOf(op))
    check(op, requirement);
}

void Lowering::checkAtEntry(Block &graph) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(sizeValues->prologueEnd());
  checkRequirements(graph.getParentOp());
  for (Operation &op : graph)
    for (const onnx::Requirement &requirement : shapes.requirementsOf(&op))
      if (!requirement.condition.dependsOnData())
        check(&op, requirement);
}

void Lowering::storeContents(Value tensor, ArrayRef<Size> contents) {
  Value made = allocate(tensor);
  scope->speculative.push_back(made);
  auto type = cast<MemRefType>(made.getType());
  for (auto [position, size] : llvm::enumerate(contents)) {
    SmallVector<Value> indices;
    for (int64_t index : delinearize(position, computeStrides(type.getShape())))
      indices.push_back(sizeValue(index));
    Value element =
        type.getElementType().isInteger(1)
            ? conditionValue(size)
            : builder.createOrFold<arith::IndexCastOp>(type.getElementType(), sizeValue(size));
    memref::StoreOp::create(builder, element, made, indices);
  }
}

LogicalResult Lowering::lower(Operation *op) {
  if (failed(checkLowerable(op, shapes)))
    return failure();
  llvm::SaveAndRestore subject(current, op);
  llvm::scope_exit restore([this, before = builder.getLoc()] { builder.setLoc(before); });
  builder.setLoc(op->getLoc());
  checkRequirements(op);
  if (op->getNumResults() == 1 && !isa<onnx::ConstantOp>(op)) {
    if (std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op->getResult(0))) {
      storeContents(op->getResult(0), *contents);
      return success();
    }
  }
  return (*LoweringTable::get().find(op))(op, *this);
}

/// Gives the allocation under a returned view the view's shape, so that nothing is copied. The
/// sizes of both must have been checked against each other at the function's entry.
bool Lowering::reshapeAllocation(Value allocation, Value tensor) {
  auto alloc = allocation.getDefiningOp<memref::AllocOp>();
  auto isInPrologue = [&](Value size) {
    Operation *source = size.getDefiningOp();
    return source && source->isBeforeInBlock(sizeValues->prologueEnd());
  };
  if (!alloc || scope->parent || !llvm::all_of(alloc.getDynamicSizes(), isInPrologue) ||
      std::ranges::any_of(shapeOf(tensor), &Size::dependsOnData) ||
      alloc.getType().getElementType() != bufferType(tensor).getElementType())
    return false;
  OpBuilder after(builder.getContext());
  after.setInsertionPointAfter(alloc);
  auto original =
      krnl::ViewOp::create(after, alloc.getLoc(), alloc.getType(), alloc, alloc.getDynamicSizes());
  allocation.replaceAllUsesExcept(original, original);
  alloc.getDynamicSizesMutable().assign(dynamicSizes(shapeOf(tensor)));
  allocation.setType(bufferType(tensor));
  return true;
}

Value Lowering::release(Value tensor) {
  Value held = buffer(tensor);
  if (!isa<TensorType>(tensor.getType()))
    return held;
  Value allocation = withoutViews(held);
  if (scope->owned.lookup(allocation) &&
      (held == allocation || reshapeAllocation(allocation, tensor))) {
    scope->owned[allocation] = false;
    return allocation;
  }
  // The copy is the work of the node that made the tensor, if one did.
  if (Operation *source = tensor.getDefiningOp())
    builder.setLoc(source->getLoc());
  Value fresh = memref::AllocOp::create(builder, bufferType(tensor), dynamicSizes(shapeOf(tensor)));
  copy(tensor, fresh);
  return fresh;
}

void Lowering::closeScope() {
  for (Value unread : scope->speculative) {
    if (requested.contains(unread))
      continue;
    scope->owned[unread] = false;
    for (Operation *store : llvm::make_early_inc_range(unread.getUsers()))
      store->erase();
  }
  for (auto [buffer, stillOwned] : llvm::reverse(scope->owned))
    if (stillOwned)
      memref::DeallocOp::create(builder, buffer.getLoc(), buffer);
}

FailureOr<SmallVector<Value>> Lowering::lowerBlock(Block &block) {
  Scope inner{.parent = scope};
  llvm::SaveAndRestore entered(scope, &inner);
  sizeValues->enterBlock();
  llvm::scope_exit leave([this, before = builder.getLoc()] {
    sizeValues->leaveBlock();
    builder.setLoc(before);
  });
  if (!inner.parent)
    checkAtEntry(block);
  for (Operation &op : block.without_terminator()) {
    std::string name =
        "Lower" + llvm::convertToCamelFromSnakeCase(op.getName().stripDialect(), true);
    RewriteStep step(name, &op);
    if (failed(lower(&op)))
      return failure();
    auto made = llvm::map_to_vector(
        op.getResults(), [&](Value own) { return buffers.lookup(housing.wholeOf(own)); });
    // Sizes and absent values become nothing of their own.
    if (!made.empty() && !made.front())
      step.cancel();
    else
      step.deferReplacement(&op, made);
  }
  SmallVector<Value> results;
  for (Value tensor : block.getTerminator()->getOperands()) {
    builder.setLoc(block.getTerminator()->getLoc());
    if (!buffers.lookup(tensor))
      return emitError(builder.getLoc(), "an absent value cannot be a result");
    results.push_back(release(tensor));
  }
  closeScope();
  return results;
}

} // namespace stairwell
