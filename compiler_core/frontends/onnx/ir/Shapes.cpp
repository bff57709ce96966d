#include "compiler_core/frontends/onnx/ir/Shapes.h"

#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/sizes/SizeForm.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/SizeNames.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace stairwell::onnx {

struct Shapes::Facts {
  std::optional<Shape> shape;
  Type elementType;
  std::optional<Shape> contents;
  /// Leaves that read the tensor, made on demand where the contents are unknown.
  std::optional<Shape> elements;
  std::optional<Size> index;
};

namespace {

std::optional<int64_t> smallCount(ArrayRef<Size> shape) {
  std::optional<int64_t> count = product(shape).constant();
  return count >= 0 && count <= Shapes::largestContents && constantsOf(shape) ? count
                                                                              : std::nullopt;
}

Size simpler(Size a, Size b) {
  auto cost = [](Size size) { return std::pair(size.dependsOnData(), ancestryOf(size).weight); };
  return cost(b) < cost(a) ? b : a;
}

bool hasTooManyElements(ArrayRef<Size> shape) {
  uint64_t count = 1;
  for (Size size : shape)
    count = llvm::SaturatingMultiply<uint64_t>(count, std::max<int64_t>(size.extent(), 1));
  return count > largestSize;
}

/// Whether inputs of a modest size could bring that about: by their values, or through huge
/// factors.
bool mayHaveTooManyElements(ArrayRef<Size> shape) {
  uint64_t scale = 1;
  for (Size size : shape) {
    if (ancestryOf(size).readsElements)
      return true;
    uint64_t largest = 1;
    for (const Term &term : termsOf(size))
      largest = std::max(largest, llvm::AbsoluteValue(term.coefficient));
    scale = llvm::SaturatingMultiply(scale, largest);
  }
  return scale > UINT32_MAX;
}

/// The check at run time, where a product that wraps around would make a buffer too small.
Size hasFewEnoughElements(ArrayRef<Size> shape) {
  Size fits = 1, room = largestSize;
  for (Size size : shape) {
    fits = both(fits, isLessEqual(size, room));
    room = floorDiv(room, maxOf(size, 1));
  }
  return fits;
}

} // namespace

Shapes::Shapes(FunctionOpInterface function)
    : function(function), current(function), table(std::make_unique<SizeTable>()) {
  if (!function.isExternal())
    describeArguments();
  current = nullptr;
}

Shapes::~Shapes() = default;

void Shapes::describeArguments() {
  llvm::StringMap<Size> named;
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<RankedTensorType>(argument.getType());
    if (!type)
      continue;
    unsigned number = argument.getArgNumber();
    std::string input = inputName(function, number);
    auto names = sizeNames(function.getArgAttrOfType<StringAttr>(number, "onnx.dim_params"));
    Shape shape(type.getShape().begin(), type.getShape().end());
    for (auto [axis, size] : llvm::enumerate(shape)) {
      if (!type.isDynamicDim(axis))
        continue;
      StringRef name = names.lookup(axis);
      std::string label =
          name.empty() ? llvm::formatv("{0}.shape[{1}]", input, axis).str() : name.str();
      size = table->leaf(AtomKind::Dim, argument, axis, label, /*dependsOnData=*/false);
      if (name.empty())
        continue;
      Size first = named.try_emplace(name, size).first->second;
      require(isEqual(first, size),
              llvm::formatv("axis {0} of input '{1}' is the size '{2}', which is given two "
                            "different values",
                            axis, input, name));
      size = first;
    }
    (void)set(argument, shape, type.getElementType());
  }
}

Shapes::Facts &Shapes::resetFacts(Value value) {
  return *(facts[value] = storage.emplace_back(std::make_unique<Facts>()).get());
}

Shapes::Facts &Shapes::factsOf(Value value) {
  if (Facts *known = facts.lookup(value))
    return *known;
  Facts &fresh = resetFacts(value);
  if (!value)
    return fresh;
  fresh.elementType = getElementTypeOrSelf(value.getType());
  if (auto type = dyn_cast<RankedTensorType>(value.getType())) {
    fresh.shape.emplace();
    for (auto [axis, extent] : llvm::enumerate(type.getShape()))
      fresh.shape->push_back(type.isDynamicDim(axis) ? runTimeSize(value, axis) : extent);
  }
  return fresh;
}

LogicalResult Shapes::inferBlock(Block &block) {
  return success(llvm::all_of(block, [&](Operation &op) { return succeeded(infer(&op)); }));
}

LogicalResult Shapes::infer(Operation *op) {
  llvm::SaveAndRestore running(current, op);
  llvm::SaveAndRestore asked(unreadable, Value());
  requirements.erase(op);
  for (Value result : op->getResults())
    facts.erase(result);
  if (failed(applyRule(op)))
    return failure();
  for (Value result : op->getResults())
    if (failed(reconcile(result)))
      return failure();
  // In a branch that is never taken, sizes that cannot fit do no harm.
  for (const Requirement &requirement : requirementsOf(op))
    if (requirement.condition == 0 && alwaysRuns(op))
      return fail() << requirement.message;
  return success();
}

bool Shapes::knowsOperands(Operation *op) {
  return llvm::all_of(op->getOperands(), [&](Value operand) {
    if (isa<SeqType>(operand.getType()))
      return isComputable(innermostType(operand.getType()));
    return !isa<TensorType>(operand.getType()) ||
           (hasRank(operand) && isComputable(elementTypeOf(operand)));
  });
}

LogicalResult Shapes::applyRule(Operation *op) {
  auto rule = dyn_cast<ShapeRule>(op);
  if (rule && op->getNumOperands() < rule.signature().operands)
    return fail() << "needs " << rule.signature().operands << " operands";
  if (rule && knowsOperands(op)) {
    if (failed(rule.inferShapes(*this)))
      return failure();
  } else if (op->getName().getDialectNamespace() == OnnxDialect::getDialectNamespace()) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(inferBlock(block)))
          return failure();
  }
  if (!rule)
    return inferKernelOp(op, *this);
  if (isa<CustomOp>(op))
    return success();

  // A declared type is not believed without the rule, which alone can check and compute it.
  for (Value result : op->getResults()) {
    if (!isa<TensorType>(result.getType()) || facts.contains(result))
      continue;
    if (unreadable)
      return fail() << "needs a list of at most " << largestContents << " signed integers, not "
                    << typeOf(unreadable);
    resetFacts(result).elementType = getElementTypeOrSelf(result);
  }
  return success();
}

/// Where the IR says more than the rule found, that becomes a requirement.
LogicalResult Shapes::reconcile(Value result) {
  Facts *found = facts.lookup(result);
  if (!found || !found->shape)
    return success();
  Shape &shape = *found->shape;
  if (std::ssize(shape) > largestRank)
    return fail() << "the result's rank, " << shape.size() << ", is over the limit of "
                  << largestRank;
  for (Size &size : shape) {
    if (Size fits = isLessEqual(0, size); fits != 1)
      require(fits, "the result's shape " + toString(shape) + " has a negative size");
    if (size.constant())
      size = maxOf(size, 0);
  }
  if (hasTooManyElements(shape))
    return fail() << "the result's shape " << toString(shape) << " has too many elements";
  // Requirements are checked before the op runs, when its result's own sizes do not yet exist.
  Shape given(shape);
  llvm::erase_if(given, [&](Size size) { return isRunTimeSizeOf(size, result); });
  if (mayHaveTooManyElements(given))
    require(hasFewEnoughElements(given), "the result has too many elements");
  auto declared = dyn_cast<RankedTensorType>(result.getType());
  if (!declared)
    return success();
  if (declared.getElementType() != found->elementType ||
      failed(verifyCompatibleShape(declared.getShape(), extentsOf(shape))))
    return fail() << "the result is " << typeOf(result) << ", but is declared as " << declared;
  for (auto [size, extent] : llvm::zip(shape, declared.getShape())) {
    if (ShapedType::isStatic(extent) && !isRunTimeSizeOf(size, result))
      size = requireEqual(size, extent, "the result's size and its declared size");
  }
  return success();
}

bool Shapes::alwaysRuns(Operation *op) const {
  return op == function || op->getParentOp() == function;
}

void Shapes::refineTypes(Operation *root) {
  auto refine = [&](Value value) {
    if (facts.contains(value))
      value.setType(typeOf(value));
  };
  root->walk([&](Operation *op) {
    llvm::for_each(op->getResults(), refine);
    for (Region &region : op->getRegions())
      if (!region.empty())
        llvm::for_each(region.getArguments(), refine);
  });
}

void Shapes::notifyReplaced(Value from, Value to) {
  table->redirect(from, to);
  facts.erase(from);
}

bool Shapes::hasRank(Value tensor) { return factsOf(tensor).shape.has_value(); }

ArrayRef<Size> Shapes::shapeOf(Value tensor) {
  const std::optional<Shape> &shape = factsOf(tensor).shape;
  return shape ? ArrayRef<Size>(*shape) : ArrayRef<Size>();
}

Type Shapes::elementTypeOf(Value tensor) { return factsOf(tensor).elementType; }

Type Shapes::typeOf(Value value) {
  if (!isa<TensorType>(value.getType()) || !hasRank(value))
    return value.getType();
  return RankedTensorType::get(extentsOf(shapeOf(value)), elementTypeOf(value));
}

std::optional<ArrayRef<Size>> Shapes::contentsOf(Value tensor) {
  const std::optional<Shape> &contents = factsOf(tensor).contents;
  return contents ? std::optional(ArrayRef<Size>(*contents)) : std::nullopt;
}

std::optional<ArrayRef<Size>> Shapes::elementsOf(Value tensor) {
  if (isAbsent(tensor))
    return ArrayRef<Size>();
  Facts &known = factsOf(tensor);
  if (known.contents)
    return ArrayRef<Size>(*known.contents);
  if (!known.elements) {
    std::optional<int64_t> count = known.shape ? smallCount(*known.shape) : std::nullopt;
    // An empty tensor that stands for an absent list may be of any type.
    if (!count ||
        (count > 0 && (!known.elementType.isSignlessInteger() || known.elementType.isInteger(1)))) {
      if (known.shape && constantsOf(*known.shape))
        unreadable = tensor;
      return std::nullopt;
    }
    known.elements.emplace();
    for (int64_t index = 0; index < *count; ++index)
      known.elements->push_back(
          table->leaf(AtomKind::Element, tensor, index, "?", /*dependsOnData=*/true));
  }
  return ArrayRef<Size>(*known.elements);
}

std::optional<SmallVector<int64_t>> Shapes::integersOf(Value tensor) {
  std::optional<ArrayRef<Size>> elements = elementsOf(tensor);
  return elements ? constantsOf(*elements) : std::nullopt;
}

std::optional<Size> Shapes::indexOf(Value index) { return factsOf(index).index; }

void Shapes::setIndex(Value index, Size size) { resetFacts(index).index = size; }

ArrayRef<Requirement> Shapes::requirementsOf(Operation *op) const {
  auto found = requirements.find(op);
  return found == requirements.end() ? ArrayRef<Requirement>() : ArrayRef(found->second);
}

LogicalResult Shapes::set(Value value, ArrayRef<Size> shape, Type elementType) {
  if (isAbsent(value))
    return success();
  if (!elementType)
    elementType = elementTypeOf(current->getOperand(0));
  resetFacts(value) = {.shape = Shape(shape), .elementType = elementType};
  return success();
}

void Shapes::setContents(Value value, ArrayRef<Size> contents) {
  Facts &known = factsOf(value);
  Type type = known.elementType;
  if (!known.shape || smallCount(*known.shape) != int64_t(contents.size()) ||
      !(type.isSignlessInteger(64) || type.isSignlessInteger(32) || type.isSignlessInteger(1)))
    return;
  Shape stored(contents);
  for (Size &size : stored) {
    if (type.isInteger(1))
      size = isNot(isEqual(size, 0));
    else if (type.isInteger(32) && size.constant())
      size = int32_t(*size.constant());
    else if (type.isInteger(32) && ancestryOf(size).readsElements)
      return;
    else if (type.isInteger(32))
      require(both(isLessEqual(INT32_MIN, size), isLessEqual(size, INT32_MAX)),
              "a size does not fit in 32 bits");
  }
  known.contents = std::move(stored);
}

Size Shapes::runTimeSize(Value value, unsigned axis) {
  return table->leaf(AtomKind::Dim, value, axis, "?", /*dependsOnData=*/true);
}

void Shapes::require(Size condition, const Twine &message) {
  if (condition == 1 || !current)
    return;
  requirements[current].push_back({condition, message.str()});
  // Such a requirement is checked at the function's entry, so all code may rely on it.
  const Atom *order = asAtom(condition, AtomKind::LessEqual);
  if (order && !condition.dependsOnData() && alwaysRuns(current))
    table->assumeNonNegative(order->operands[1] - order->operands[0]);
}

Size Shapes::requireEqual(Size a, Size b, const Twine &what) {
  if (a != b)
    require(isEqual(a, b), what + " differ: " + a.str() + " and " + b.str());
  return simpler(a, b);
}

Shape Shapes::broadcast(ArrayRef<Size> a, ArrayRef<Size> b) {
  Shape result(a.size() < b.size() ? b : a);
  for (auto [size, x, y] : llvm::zip(llvm::reverse(result), llvm::reverse(a), llvm::reverse(b))) {
    if (x == y || x == 1 || y == 1) {
      size = x == 1 ? y : x;
      continue;
    }
    bool xStretches = mayStretch(x, y), yStretches = mayStretch(y, x);
    // A size that is never the larger, such as that of a slice of a table, does not decide the
    // result. That refuses only 0 against 1.
    if (xStretches && yStretches) {
      xStretches = isLessEqual(y, x) != 1;
      yStretches = isLessEqual(x, y) != 1;
    }
    Size fits = either(isEqual(x, y),
                       either(xStretches ? isEqual(x, 1) : 0, yStretches ? isEqual(y, 1) : 0));
    require(fits, "the shapes " + toString(a) + " and " + toString(b) + " do not broadcast");
    if (xStretches != yStretches) {
      size = xStretches ? y : x;
    } else if (xStretches) {
      size = broadcastOf(x, y);
    } else {
      size = simpler(x, y);
    }
  }
  return result;
}

FailureOr<unsigned> Shapes::axis(int64_t axis, size_t rank) {
  if (axis < -int64_t(rank) || axis >= int64_t(rank))
    return fail() << "axis " << axis << " is out of range for rank " << rank;
  return unsigned(axis < 0 ? axis + rank : axis);
}

FailureOr<SmallVector<unsigned>> Shapes::axes(ArrayRef<int64_t> axes, size_t rank) {
  SmallVector<unsigned> checked;
  for (int64_t given : axes) {
    FailureOr<unsigned> position = axis(given, rank);
    if (failed(position))
      return failure();
    if (llvm::is_contained(checked, *position))
      return fail() << "axis " << *position << " is given twice";
    checked.push_back(*position);
  }
  return checked;
}

LogicalResult Shapes::checkTypes(ValueRange operands, Accepts accepts) {
  Type common;
  for (Value operand : operands) {
    if (isAbsent(operand))
      continue;
    Type type = elementTypeOf(operand);
    if (common && type != common)
      return fail() << "the operands' element types differ: " << common << " and " << type;
    common = type;
  }
  if (!common)
    return fail() << "needs an operand";
  bool isAccepted =
      accepts == Accepts::Anything ||
      (accepts == Accepts::Numbers ? !common.isInteger(1)
                                   : common.isInteger() == (accepts == Accepts::Integers));
  if (isComputable(common) && (accepts == Accepts::Bits || (isAccepted && !isSmall(common))))
    return success();
  return fail() << "does not take elements of type " << common;
}

LogicalResult Shapes::checkIndexType(Value indices) {
  Type type = elementTypeOf(indices);
  if (type.isSignlessInteger(32) || type.isSignlessInteger(64))
    return success();
  return fail() << "the indices must be i32 or i64, not " << type;
}

InFlightDiagnostic Shapes::fail() { return emitNodeError(current); }

} // namespace stairwell::onnx
