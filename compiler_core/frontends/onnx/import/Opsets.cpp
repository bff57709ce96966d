#include "compiler_core/frontends/onnx/import/Opsets.h"

#include "compiler_core/frontends/onnx/import/PendingOp.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"

using namespace mlir;

namespace stairwell {
namespace {

using Values = PendingOp::Values;
using Built = FailureOr<Values>;

Type elementTypeOf(Value tensor) { return onnx::innermostType(tensor.getType()); }

Value castTo(PendingOp &op, Value tensor, Type element) {
  if (!tensor || elementTypeOf(tensor) == element)
    return tensor;
  return op.add("Cast", tensor, op.builder.getNamedAttr("to", TypeAttr::get(element)), element);
}

Built attributesToOperands(PendingOp &op, ArrayRef<StringRef> names) {
  for (auto [index, name] : llvm::enumerate(names))
    op.moveToOperand(name, index + 1);
  return op.finish();
}

Built axesToOperand(PendingOp &op) { return attributesToOperands(op, {"axes"}); }

Built without(PendingOp &op, ArrayRef<StringRef> attributes) {
  for (StringRef name : attributes)
    op.take<Attribute>(name);
  return op.finish();
}

/// Before opset 7, the second operand lines up with the first from `axis` on, not at the end.
void alignAt(PendingOp &op, int64_t axis) {
  Value shape = op.shapeOf(op.operand(1));
  Value following = op.integers({-axis});
  if (axis >= 0)
    following = op.add("Add", {following, op.shapeOf(op.shapeOf(op.operand(0)))});
  Value missing = op.add("Max", {op.add("Sub", {following, op.shapeOf(shape)}), op.integers({0})});
  Value ones = op.add("Expand", {op.integers({1}), missing});
  op.setOperand(1, op.reshape(op.operand(1),
                              op.add("Concat", {shape, ones}, op.integerAttribute("axis", 0))));
}

Built binary(PendingOp &op) {
  bool broadcast = op.takeInteger("broadcast").value_or(0) != 0;
  std::optional<int64_t> axis = op.takeInteger("axis");
  if (broadcast && axis && op.operand(1))
    alignAt(op, *axis);
  return op.finish();
}

Built parametricRelu(PendingOp &op) {
  if (op.opset < 7 && op.operand(1))
    alignAt(op, 1);
  return op.finish();
}

/// Before opset 13, these work on all axes from `axis` on, as one.
Built softmaxFamily(PendingOp &op) {
  if (op.opset >= 13)
    return op.finish();
  int64_t axis = op.takeInteger("axis").value_or(1);
  Value input = op.operand(0);
  auto type = dyn_cast<RankedTensorType>(input.getType());
  bool lastOnly = axis == -1 || (type && axis == type.getRank() - 1);
  if (lastOnly || op.type() == "Softmax") {
    op.rename(lastOnly ? op.type() : "SoftmaxV11");
    op.state.attributes.append(op.integerAttribute("axis", axis));
    return op.finish();
  }
  Value matrix = op.add("Flatten", input, op.integerAttribute("axis", axis));
  return Values{op.reshape(op.add(op.type(), matrix), op.shapeOf(input))};
}

Built constant(PendingOp &op) {
  auto isValue = [](NamedAttribute given) {
    return given.getName().strref().starts_with("value") || given.getName() == "sparse_value";
  };
  if (llvm::count_if(op.state.attributes, isValue) > 1)
    return op.fail() << "the Constant has several values";
  for (StringRef name : {"value_float", "value_floats", "value_int", "value_ints"})
    if (Value value = op.takeAsConstant(name))
      return Values{value};
  for (StringRef name : {"value", "sparse_value"}) {
    if (auto value = op.take<ElementsAttr>(name))
      return Values{op.constant(value)};
    if (auto type = op.take<TypeAttr>(name)) {
      op.state.types = {type.getValue()};
      return op.finishAsCustom();
    }
  }
  if (!op.state.attributes.get("value_string") && !op.state.attributes.get("value_strings"))
    return op.fail() << "the Constant has no value";
  op.state.types = {UnrankedTensorType::get(op.builder.getType<onnx::StringType>())};
  return op.finishAsCustom();
}

Built conversion(PendingOp &op) {
  if (std::optional<int64_t> number = op.takeInteger("to")) {
    Type type = onnx::elementTypeNumbered(*number, op.builder.getContext());
    if (!type)
      return op.fail() << "the element type " << *number << " is not one of ONNX's";
    op.state.addAttribute("to", TypeAttr::get(type));
  }
  // It is about float8e8m0 only.
  return without(op, {"round_mode"});
}

Built clip(PendingOp &op) {
  for (auto [index, name] : {std::pair(1, "min"), std::pair(2, "max")})
    if (Value bound = op.takeAsConstant(name))
      op.setOperand(index, castTo(op, bound, elementTypeOf(op.operand(0))));
  return op.finish();
}

Built pad(PendingOp &op) {
  if (Value value = op.takeAsConstant("value"))
    op.setOperand(2, castTo(op, value, elementTypeOf(op.operand(0))));
  return attributesToOperands(op, {"pads"});
}

Built topK(PendingOp &op) {
  if (std::optional<int64_t> count = op.takeInteger("k"))
    op.setOperand(1, op.integers({*count}));
  return op.finish();
}

Built dropout(PendingOp &op) {
  // Before opset 12 a model cannot say that it is being trained.
  op.take<Attribute>("is_test");
  op.take<Attribute>("ratio");
  if (op.opset >= 10 || !op.hasResult(1))
    return op.finish();
  op.state.types[1] = UnrankedTensorType::get(op.builder.getI1Type());
  Built results = op.finish();
  if (succeeded(results))
    (*results)[1] = castTo(op, (*results)[1], elementTypeOf(op.operand(0)));
  return results;
}

/// For an op whose further results are all absent.
Built withOneResult(PendingOp &op, StringRef opType) {
  size_t count = op.state.types.size();
  op.rename(opType);
  op.state.types.resize(1);
  Built results = op.finish();
  while (succeeded(results) && results->size() < count)
    results->push_back(buildNoValue(op.builder, op.state.location));
  return results;
}

Built maxPool(PendingOp &op) {
  return op.hasResult(1) ? op.finish() : withOneResult(op, "MaxPoolSingleOut");
}

Built batchNormalization(PendingOp &op) {
  op.take<Attribute>("is_test");
  // The shape of the statistics tells the same.
  op.take<Attribute>("spatial");
  bool statistics = op.hasResult(1) || op.hasResult(2);
  int64_t training = op.takeInteger("training_mode").value_or(0);
  if (training != 0 && training != 1)
    return op.fail() << "training_mode must be 0 or 1";
  if (training == 0 && !statistics)
    return withOneResult(op, "BatchNormalizationInferenceMode");
  // The saved statistics of opsets before 14 were never defined.
  return op.state.types.size() > 3 ? op.finishAsCustom() : op.finish();
}

/// Before opset 21, scale and bias have one value for each group, not for each channel.
Built groupNormalization(PendingOp &op) {
  if (op.opset >= 21 || op.state.operands.size() != 3)
    return op.finish();
  std::optional<int64_t> groups = op.takeInteger("num_groups");
  if (!groups)
    return op.finish();
  Value input = op.operand(0);
  op.setOperand(0, op.add("Reshape", {input, op.integers({0, *groups, -1})}));
  op.state.types = {op.operand(0).getType()};
  op.rename("InstanceNormalization");
  Built results = op.finish();
  return failed(results) ? results : Values{op.reshape(results->front(), op.shapeOf(input))};
}

Built resize(PendingOp &op) {
  if (op.type() == "Resize" && op.opset >= 11)
    return op.finish();
  op.moveToOperand("scales", 1);
  if (Value height = op.takeAsConstant("height_scale")) {
    Value width = op.takeAsConstant("width_scale");
    if (!width)
      return op.fail() << "Upsample lacks the attribute 'width_scale'";
    auto ones = DenseElementsAttr::get(RankedTensorType::get({2}, op.builder.getF32Type()), 1.0F);
    Value one = op.integers({1});
    op.setOperand(1, op.add("Concat",
                            {op.constant(ones), op.reshape(height, one), op.reshape(width, one)},
                            op.integerAttribute("axis", 0)));
  }
  if (op.state.attributes.get("mode") == op.builder.getStringAttr("bilinear"))
    op.setText("mode", "linear");
  op.state.operands = {op.operand(0), Value(), op.operand(1)};
  op.setText("coordinate_transformation_mode", "asymmetric");
  op.setText("nearest_mode", op.type() == "Upsample" ? "floor" : "ceil_if_shrinking");
  op.rename("Resize");
  return op.finish();
}

Built gridSample(PendingOp &op) {
  if (auto mode = op.take<StringAttr>("mode"))
    op.setText("mode", mode.getValue().substr(mode.getValue().starts_with("bi") ? 2 : 0));
  return op.finish();
}

Built roiAlign(PendingOp &op) {
  if (op.opset < 16)
    op.setText("coordinate_transformation_mode", "output_half_pixel");
  return op.finish();
}

Built fourierTransform(PendingOp &op) {
  if (op.opset < 20 && !op.state.attributes.get("axis"))
    op.state.attributes.append(op.integerAttribute("axis", 1));
  op.moveToOperand("axis", 2);
  return op.finish();
}

/// The windows came with opset 25. As attributes of the op itself they would change its bytecode.
Built attention(PendingOp &op) {
  for (StringRef name : {"left_window_size", "right_window_size"}) {
    auto size = op.take<IntegerAttr>(name);
    if (size && size.getSInt() < -1)
      return op.fail() << name << " cannot be " << size.getSInt();
    if (size)
      op.state.addAttribute(("onnx." + name).str(), size);
  }
  return op.finish();
}

Built spaceToDepth(PendingOp &op) {
  bool isDefault = op.state.attributes.get("mode") == op.builder.getStringAttr("DCR");
  return isDefault ? without(op, {"mode"}) : op.finish();
}

/// In opset 8 every tensor of a Scan has a batch axis in front, so it is a Scan over Scans.
Built scan(PendingOp &op) {
  if (op.opset >= 9 || op.state.operands.empty())
    return op.finish();
  if (op.operand(0))
    return op.finishAsCustom();
  OperationState batches(op.state.location, "onnx.Scan");
  batches.addOperands(ArrayRef(op.state.operands).drop_front());
  batches.addTypes(op.state.types);
  batches.attributes.append(op.integerAttribute("num_scan_inputs", std::ssize(batches.operands)));
  {
    OpBuilder::InsertionGuard guard(op.builder);
    Block *body = op.builder.createBlock(batches.addRegion());
    op.state.operands.clear();
    for (Value operand : batches.operands)
      op.state.addOperands(
          body->addArgument(UnrankedTensorType::get(elementTypeOf(operand)), batches.location));
    if (auto directions = op.take<Attribute>("directions"))
      op.state.addAttribute("scan_input_directions", directions);
    Built results = op.finish();
    if (failed(results))
      return results;
    onnx::YieldOp::create(op.builder, batches.location, *results);
  }
  return Values(op.builder.create(batches)->getResults());
}

// An optional value that is made inside the graph is either the value or absent.

Built optional(PendingOp &op) {
  return Values{op.operand(0) ? op.operand(0) : buildNoValue(op.builder, op.state.location)};
}

Built optionalElement(PendingOp &op) {
  if (op.operand(0) && isa<onnx::OptType>(op.operand(0).getType()))
    return op.finishAsCustom();
  if (op.type() == "OptionalGetElement")
    return op.operand(0) ? Values{op.operand(0)} : op.finishAsCustom();
  auto type = RankedTensorType::get({}, op.builder.getI1Type());
  return Values{op.constant(DenseElementsAttr::get(type, static_cast<bool>(op.operand(0))))};
}

Built identity(PendingOp &op) {
  ArrayRef<Value> inputs = op.state.operands;
  return inputs.size() != 1 || isa<TensorType>(inputs[0].getType()) ? op.finish() : Values(inputs);
}

struct Upgrade {
  Built (*build)(PendingOp &);
  bool needsOperand = true;
};

const llvm::StringMap<Upgrade> &upgrades() {
  static const llvm::StringMap<Upgrade> table = [] {
    llvm::StringMap<Upgrade> table = {
        {"Attention", {attention}},
        {"BatchNormalization", {batchNormalization}},
        {"Clip", {clip}},
        {"Constant", {constant, false}},
        {"DFT", {fourierTransform}},
        {"Dropout", {dropout}},
        {"Gemm", {[](PendingOp &op) { return without(op, {"broadcast"}); }}},
        {"GridSample", {gridSample}},
        {"GroupNormalization", {groupNormalization}},
        {"Identity", {identity, false}},
        {"MaxPool", {maxPool}},
        {"Optional", {optional, false}},
        {"OptionalGetElement", {optionalElement, false}},
        {"OptionalHasElement", {optionalElement, false}},
        {"PRelu", {parametricRelu}},
        {"Pad", {pad}},
        {"Range", {[](PendingOp &op) { return without(op, {"stash_type"}); }}},
        {"Reshape", {[](PendingOp &op) { return attributesToOperands(op, {"shape"}); }}},
        {"RoiAlign", {roiAlign}},
        {"Scan", {scan, false}},
        {"Scatter", {[](PendingOp &op) { return op.rename("ScatterElements"), op.finish(); }}},
        // ONNX Runtime's name, which it writes in the default domain.
        {"SimplifiedLayerNormalization",
         {[](PendingOp &op) { return op.rename("RMSNormalization"), op.finish(); }}},
        {"Slice",
         {[](PendingOp &op) { return attributesToOperands(op, {"starts", "ends", "axes"}); }}},
        {"SpaceToDepth", {spaceToDepth}},
        {"Split", {[](PendingOp &op) { return attributesToOperands(op, {"split"}); }}},
        {"TopK", {topK}}};
    auto add = [&](std::initializer_list<StringRef> ops, Built (*build)(PendingOp &)) {
      for (StringRef op : ops)
        table[op] = {build};
    };
    add({"Add", "And", "Div", "Equal", "Greater", "Less", "Mul", "Or", "Pow", "Sub", "Xor"},
        binary);
    add({"BitCast", "Cast", "CastLike"}, conversion);
    add({"GRU", "LSTM", "RNN"}, [](PendingOp &op) { return without(op, {"output_sequence"}); });
    add({"Hardmax", "LogSoftmax", "Softmax"}, softmaxFamily);
    add({"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean",
         "ReduceMin", "ReduceProd", "ReduceSum", "ReduceSumSquare", "Squeeze", "Unsqueeze"},
        axesToOperand);
    add({"Resize", "Upsample"}, resize);
    return table;
  }();
  return table;
}

} // namespace

bool isSupportedOp(StringRef opType, MLIRContext *context) {
  // These are the dialect's own, and a file's node of such a name is something else.
  if (llvm::is_contained<StringRef>({"Check", "Custom", "Fused", "Index", "NoValue", "Require",
                                     "RunSeed", "Sizes", "UnpackSequence", "Words"},
                                    opType) ||
      llvm::any_of(std::array{"Block", "ChannelsLast", "Pack", "Winograd", "microsoft."},
                   [&](StringRef tuned) { return opType.starts_with(tuned); }))
    return false;
  auto name = RegisteredOperationName::lookup(("onnx." + opType).str(), context);
  return upgrades().contains(opType) || (name && onnx::signatureOf(*name));
}

bool isKnownInOpset(StringRef opType, int64_t opset) {
  // Other changes add types, attributes or their values, and so show in the nodes that use them.
  return opset <= (opType == "HammingWindow" ? 28 : lastKnownOpset);
}

Value buildNoValue(OpBuilder &builder, Location location) {
  return onnx::NoValueOp::create(builder, location, TypeRange(builder.getNoneType()), ValueRange(),
                                 builder.getNamedAttr("value", builder.getUnitAttr()));
}

FailureOr<SmallVector<Value>> buildFromOpset(OpBuilder &builder, OperationState &state,
                                             int64_t opset) {
  PendingOp op(builder, state, opset);
  auto upgrade = upgrades().find(op.type());
  if (upgrade == upgrades().end())
    return op.finish();
  StringRef opType = op.type();
  size_t resultCount = state.types.size();
  if (upgrade->second.needsOperand && !(op.operand(0) && isa<TensorType>(op.operand(0).getType())))
    return op.fail() << opType << " needs a tensor as its first input";
  Built results = resultCount > 0 ? upgrade->second.build(op) : op.finish();
  if (succeeded(results) && results->size() != resultCount)
    return op.fail() << opType << " cannot have " << resultCount << " outputs";
  return results;
}

LogicalResult replaceFromOpset(Operation *op, StringRef opType, int64_t opset) {
  OperationState state(op->getLoc(), ("onnx." + opType).str(), op->getOperands(),
                       op->getResultTypes(), op->getAttrDictionary().getValue());
  // An op that is not registered keeps what stood in <{...}> apart.
  if (!op->isRegistered())
    if (auto properties = dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute()))
      for (NamedAttribute attribute : properties)
        state.attributes.set(attribute.getName(), attribute.getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  OpBuilder builder(op);
  Built results = buildFromOpset(builder, state, opset);
  if (failed(results))
    return failure();
  // What reads a result, such as a return, was written for the type that it had.
  for (auto [old, value] : llvm::zip_equal(op->getResults(), *results))
    if (isa<UnrankedTensorType>(value.getType()) && value.use_empty())
      value.setType(old.getType());
  op->replaceAllUsesWith(*results);
  op->erase();
  return success();
}

} // namespace stairwell
