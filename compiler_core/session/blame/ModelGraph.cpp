#include "compiler_core/session/blame/ModelGraph.h"

#include "compiler_core/engine/Opening.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Integer tensors this small are shapes and axes, which must stay constants.
constexpr int64_t largestShapeTensor = 16;

bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

ElementsAttr constantOf(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->getName().getStringRef() == "onnx.Constant"
             ? op->getAttrOfType<ElementsAttr>("value")
             : ElementsAttr();
}

bool computes(Operation &op) {
  return llvm::any_of(op.getResults(),
                      [](Value result) { return isTensor(result) && !constantOf(result); });
}

SetVector<Value> valuesReadBy(Operation *op) {
  SetVector<Value> values(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), values);
  return values;
}

std::optional<records::Tensor> floatWeightOf(Value value) {
  ElementsAttr constant = constantOf(value);
  if (!constant || !constant.getElementType().isF32() || constant.getShapedType().getRank() == 0)
    return std::nullopt;
  records::Tensor tensor = zeroTensor(records::FLOAT32, constant.getShapedType().getShape());
  llvm::copy(ConstantBytes(constant).as(), tensor.mutable_data()->begin());
  return tensor;
}

} // namespace

llvm::Expected<ModelGraph> ModelGraph::open(const records::Recipe &recipe, Observer &observer) {
  if (recipe.has_tool())
    return badInput("a tool's passes cannot run on parts of a model");
  llvm::Expected<Source> source = openSource(recipe, observer);
  if (!source)
    return source.takeError();
  func::FuncOp entry = source->entry;
  if (!entry || !entry.getBody().hasOneBlock() ||
      !llvm::is_contained(dialectsIn(source->module.get()), "onnx"))
    return badInput("this needs an ONNX model, or MLIR in the onnx dialect");
  return ModelGraph(std::move(*source), entry);
}

ModelGraph::ModelGraph(Source source, func::FuncOp entry)
    : source(std::move(source)), entry(entry) {
  for (Operation &op : entry.front())
    if (computes(op))
      computing.push_back(&op);
  llvm::StringMap<std::vector<std::string>> unused = std::move(this->source.nodeOutputs);
  for (Value result : nodeResults()) {
    std::vector<std::string> &names = unused[nodeOf(result.getDefiningOp())];
    llvm::erase(names, "");
    if (!names.empty())
      tensorNames[result] = std::exchange(names.front(), "");
  }
}

std::string ModelGraph::nodeOf(Operation *op) {
  if (SmallVector<StringRef> names = nodeNames(op->getLoc()); !names.empty())
    return names.back().str();
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return llvm::formatv("{0}:{1}", op->getName().stripDialect(), place ? place.getLine() : 0);
}

std::string ModelGraph::nameOf(Value value) const {
  auto named = tensorNames.find(value);
  return named != tensorNames.end() ? named->second : nodeOf(value.getDefiningOp());
}

std::vector<Value> ModelGraph::nodeResults() const {
  std::vector<Value> results;
  for (Operation *op : computing) {
    auto isOfSameNode = [&](Operation *user) {
      return !user->hasTrait<OpTrait::IsTerminator>() && user->getLoc() == op->getLoc();
    };
    for (Value result : op->getResults())
      if (isTensor(result) &&
          (result.use_empty() || !llvm::all_of(result.getUsers(), isOfSameNode)))
        results.push_back(result);
  }
  return results;
}

void ModelGraph::setOutputs(ArrayRef<Value> outputs) {
  entry.front().getTerminator()->setOperands(outputs);
  entry.removeResAttrsAttr();
  entry.setFunctionType(FunctionType::get(entry.getContext(), entry.front().getArgumentTypes(),
                                          ValueRange(outputs).getTypes()));
}

llvm::Expected<Tensors> ModelGraph::evaluate(ArrayRef<Value> outputs,
                                             const records::Pipeline &pipeline,
                                             const records::Inputs &inputs) {
  // An edit needs the ops that it changed, though they come after all of `outputs`.
  SmallVector<Value> all;
  if (hasEdits(pipeline))
    llvm::append_range(all, entry.front().getTerminator()->getOperands());
  llvm::append_range(all, outputs);
  llvm::Expected<Tensors> values = isolate([&](Observer &observer) {
    setOutputs(all);
    return compileAndRun(takeModule(), pipeline, inputs, observer);
  });
  if (!values)
    return values;
  if (values->size() < all.size())
    return badInput("an edit has taken outputs away, so nothing can be probed");
  values->erase(values->begin(), values->end() - std::ssize(outputs));
  for (auto [tensor, output] : llvm::zip(*values, outputs))
    tensor.set_name(output.getDefiningOp() ? nameOf(output) : "input");
  return values;
}

llvm::Error ModelGraph::recordValues(const records::Inputs &inputs) {
  std::vector<Value> all;
  llvm::append_range(all, llvm::make_filter_range(entry.getArguments(), isTensor));
  for (Operation *op : computing)
    llvm::append_range(all, llvm::make_filter_range(op->getResults(), isTensor));
  llvm::Expected<Tensors> values = evaluate(all, records::Pipeline(), inputs);
  if (!values)
    return values.takeError();
  for (auto [value, tensor] : llvm::zip(all, *values))
    recorded[value] = std::move(tensor);
  return llvm::Error::success();
}

std::vector<Value> ModelGraph::sinksOf(const Part &part) const {
  DenseSet<Value> read;
  for (Operation *op : part.ops)
    read.insert_range(valuesReadBy(op));
  std::vector<Value> sinks;
  for (Operation *op : part.ops)
    for (Value result : op->getResults())
      if (isTensor(result) && !read.contains(result))
        sinks.push_back(result);
  return sinks;
}

Tensors ModelGraph::outputsOf(const Part &part) const {
  Tensors outputs;
  for (Value sink : sinksOf(part))
    outputs.push_back(recorded.lookup(sink));
  return outputs;
}

records::Inputs ModelGraph::cutDownTo(const Part &part) {
  auto *body = new Block;
  entry.getBody().push_front(body);
  OpBuilder builder = OpBuilder::atBlockEnd(body);
  IRMapping copies;
  records::Inputs inputs;

  auto addInput = [&](Value value, std::optional<records::Tensor> tensor) -> Value {
    auto type = cast<TensorType>(value.getType());
    if (tensor && !type.hasRank())
      type = type.clone(shapeOf(*tensor));
    if (tensor && type.getElementType().isSignlessInteger(64) &&
        elementCount(*tensor) <= largestShapeTensor) {
      type = type.clone(shapeOf(*tensor));
      auto fill = [&](MutableArrayRef<char> bytes) { llvm::copy(tensor->data(), bytes.begin()); };
      return builder
          .create(value.getLoc(), builder.getStringAttr("onnx.Constant"), {}, type,
                  builder.getNamedAttr("value", makeConstant(type, "sizes", fill)))
          ->getResult(0);
    }
    if (tensor) {
      tensor->set_name("input_" + std::to_string(body->getNumArguments()));
      *inputs.add_tensors() = std::move(*tensor);
    }
    return body->addArgument(type, entry.getLoc());
  };
  // Constants, and values that are no tensors and so cannot be inputs, come along with their users.
  std::function<void(Operation *)> copy = [&](Operation *op) {
    for (Value value : valuesReadBy(op)) {
      if (copies.contains(value))
        continue;
      if (auto weight = part.weightsAreInputs ? floatWeightOf(value) : std::nullopt)
        copies.map(value, addInput(value, weight));
      else if (recorded.contains(value))
        copies.map(value, addInput(value, recorded.at(value)));
      else if (isTensor(value) && !constantOf(value))
        copies.map(value, addInput(value, std::nullopt));
      else if (Operation *source = value.getDefiningOp())
        copy(source);
    }
    builder.clone(*op, copies);
  };
  llvm::for_each(part.ops, copy);

  auto outputs =
      llvm::map_to_vector(sinksOf(part), [&](Value sink) { return copies.lookup(sink); });
  func::ReturnOp::create(builder, entry.getLoc());
  entry.getBody().back().erase();
  setOutputs(outputs);
  entry.removeArgAttrsAttr();
  for (unsigned index = 0; index < entry.getNumArguments(); ++index)
    entry.setArgAttr(index, "onnx.name", builder.getStringAttr("input_" + Twine(index)));
  return inputs;
}

} // namespace stairwell
