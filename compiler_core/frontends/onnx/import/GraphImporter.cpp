#include "compiler_core/frontends/onnx/import/GraphImporter.h"

#include "compiler_core/frontends/onnx/import/Domains.h"
#include "compiler_core/frontends/onnx/import/ModelLimits.h"
#include "compiler_core/frontends/onnx/import/NewerFields.h"
#include "compiler_core/frontends/onnx/import/Opsets.h"
#include "compiler_core/frontends/onnx/import/ValueTypes.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSet.h"

#include <variant>

using namespace mlir;
using llvm::Expected;
using llvm::StringMap;

namespace stairwell {
namespace {

using Opsets = google::protobuf::RepeatedPtrField<::onnx::OperatorSetIdProto>;
using Arguments = StringMap<const ::onnx::AttributeProto *>;

bool isDefaultDomain(StringRef domain) { return Domain::named(domain) == &Domain::standard(); }

/// Of several, the highest counts.
int64_t defaultOpset(const Opsets &opsets, int64_t fallback) {
  std::optional<int64_t> highest;
  for (const auto &opset : opsets)
    if (isDefaultDomain(opset.domain()))
      highest = std::max(highest.value_or(opset.version()), opset.version());
  return highest.value_or(fallback);
}

llvm::StringSet<> initializedNames(const ::onnx::GraphProto &graph) {
  llvm::StringSet<> names;
  for (const auto &initializer : graph.initializer())
    names.insert(initializer.name());
  for (const auto &initializer : graph.sparse_initializer())
    names.insert(initializer.values().name());
  return names;
}

/// The inputs of a subgraph that its node gives values. IR version 3 lists initializers too.
SmallVector<const ::onnx::ValueInfoProto *> fedInputs(const ::onnx::GraphProto &graph,
                                                      const OperationState &node, int64_t opset) {
  StringRef op = node.name.stripDialect();
  int64_t operands = std::ssize(node.operands);
  int64_t fed = op == "If"     ? 0
                : op == "Loop" ? std::max<int64_t>(operands, 2)
                               : operands - (op == "Scan" && opset < 9);
  int64_t surplus = graph.input_size() - fed;
  llvm::StringSet<> initialized = initializedNames(graph);
  SmallVector<const ::onnx::ValueInfoProto *> inputs;
  for (const ::onnx::ValueInfoProto &input : llvm::reverse(graph.input()))
    if (!initialized.contains(input.name()) || surplus-- <= 0)
      inputs.push_back(&input);
  return llvm::to_vector(llvm::reverse(inputs));
}

LogicalResult report(Location location, llvm::Error error) {
  return emitError(location, llvm::toString(std::move(error)));
}

/// What an attribute stands for inside a function that was called with `arguments`; null if it
/// refers to one that was not given.
const ::onnx::AttributeProto *resolve(const ::onnx::AttributeProto &attribute,
                                      const Arguments *arguments) {
  if (attribute.ref_attr_name().empty())
    return &attribute;
  return arguments ? arguments->lookup(attribute.ref_attr_name()) : nullptr;
}

/// Subgraphs may leave their inputs untyped, so these types come from the op's operands.
Type regionArgumentType(const OperationState &node, unsigned index, unsigned count) {
  StringRef op = node.name.stripDialect();
  Builder b(node.getContext());
  if (op == "Loop" && index < 2)
    return RankedTensorType::get({}, index == 0 ? b.getI64Type() : b.getI1Type());
  if (count > node.operands.size() || !llvm::is_contained({"Loop", "Scan", "SequenceMap"}, op))
    return {};
  Type type = unranked(ArrayRef(node.operands).take_back(count)[index].getType());
  auto sequence = dyn_cast<onnx::SeqType>(type);
  return op == "SequenceMap" && sequence ? sequence.getElementType() : type;
}

} // namespace

/// A graph or a function's body, while it is being imported.
struct GraphImporter::Scope {
  OpBuilder builder;
  int64_t opset = 0;
  /// The graph whose values this one may read too.
  Scope *outer = nullptr;
  /// The attributes of the call that this is in.
  const Arguments *arguments = nullptr;
  int depth = 0;
  /// Starts the names of nodes that have none.
  std::string prefix;
  StringMap<Value> values;
  StringMap<std::variant<const ::onnx::TensorProto *, const ::onnx::SparseTensorProto *>>
      initializers;
  StringMap<const ::onnx::TypeProto *> statedTypes;
};

GraphImporter::GraphImporter(const ModelFile &file, ImportedModel &imported)
    : model(file.model), imported(imported), context(imported.module->getContext()),
      nowhere(UnknownLoc::get(context)), tensors(file, *context, imported.mappedWeights),
      functions(model) {}

LogicalResult GraphImporter::importMainGraph() {
  const ::onnx::GraphProto &graph = model.graph();
  auto builder = OpBuilder::atBlockEnd(imported.module->getBody());
  auto function =
      func::FuncOp::create(builder, nowhere, "main_graph", builder.getFunctionType({}, {}));
  Block *entry = function.addEntryBlock();
  Scope scope{.builder = OpBuilder::atBlockEnd(entry),
              .opset = defaultOpset(model.opset_import(), 0)};

  llvm::StringSet<> constants = initializedNames(graph);
  SmallVector<DictionaryAttr> inputNames;
  for (const ::onnx::ValueInfoProto &input : graph.input()) {
    if (constants.contains(input.name()))
      continue;
    Expected<Type> type = importType(input.type(), context);
    if (!type)
      return report(nowhere, withPlace("input '" + input.name() + "'", type.takeError()));
    if (!scope.values.try_emplace(input.name(), entry->addArgument(*type, nowhere)).second)
      return emitError(nowhere) << "two inputs have the name '" << input.name() << "'";
    inputNames.push_back(namesOf(input, context));
  }

  FailureOr<Values> outputs = importGraph(graph, scope);
  if (failed(outputs))
    return failure();
  if (outputs->empty())
    return emitError(nowhere, "the graph has no outputs");
  for (const ::onnx::ValueInfoProto &input : graph.input())
    if (constants.contains(input.name()))
      if (auto type = llvm::expectedToOptional(importType(input.type(), context)))
        imported.defaultedInputs.push_back(
            {*type, namesOf(input, context), scope.values.lookup(input.name())});
  // An op of the dialect is what marks a function as a graph to be compiled.
  if (Value &first = outputs->front(); entry->empty() && isa<TensorType>(first.getType()))
    first = scope.builder
                .create(nowhere, builder.getStringAttr("onnx.Identity"), first, first.getType())
                ->getResult(0);
  func::ReturnOp::create(scope.builder, nowhere, *outputs);
  function.setType(
      builder.getFunctionType(entry->getArgumentTypes(), ValueRange(*outputs).getTypes()));
  function.setAllArgAttrs(inputNames);
  function.setAllResultAttrs(llvm::map_to_vector(
      graph.output(), [&](const auto &output) { return namesOf(output, context); }));
  return success();
}

FailureOr<GraphImporter::Values> GraphImporter::importGraph(const ::onnx::GraphProto &graph,
                                                            Scope &scope) {
  for (const auto &initializer : graph.initializer())
    scope.initializers[initializer.name()] = &initializer;
  for (const auto &initializer : graph.sparse_initializer())
    scope.initializers[initializer.values().name()] = &initializer;
  for (const auto *values : {&graph.value_info(), &graph.output()})
    for (const ::onnx::ValueInfoProto &value : *values)
      scope.statedTypes[value.name()] = &value.type();
  if (failed(importNodes(graph.node(), scope)))
    return failure();

  Values outputs;
  for (const ::onnx::ValueInfoProto &output : graph.output()) {
    FailureOr<Value> value = lookUp(output.name(), scope);
    if (failed(value))
      return failure();
    if (!*value)
      return emitError(nowhere) << "no node writes the output '" << output.name() << "' of graph '"
                                << graph.name() << "'";
    outputs.push_back(*value);
  }
  return outputs;
}

LogicalResult GraphImporter::importNodes(const NodeList &nodes, Scope &scope) {
  if ((nodeCount += nodes.size()) > limits::nodes)
    return emitError(nowhere) << "the model has more than " << limits::nodes
                              << " nodes, with its functions inlined, which is the limit";
  Expected<std::vector<int>> order = executionOrder(nodes);
  if (!order)
    return report(nowhere, order.takeError());
  return success(llvm::all_of(*order, [&](int position) {
    return succeeded(importNode(nodes[position], position, scope));
  }));
}

FailureOr<Value> GraphImporter::lookUp(StringRef name, Scope &scope) {
  if (Value value = scope.values.lookup(name))
    return value;
  auto initializer = scope.initializers.find(name);
  if (initializer == scope.initializers.end())
    return scope.outer ? lookUp(name, *scope.outer) : Value();
  Expected<Attribute> tensor =
      std::visit([&](auto *proto) { return tensors.import(*proto, name); }, initializer->second);
  if (!tensor)
    return report(nowhere, tensor.takeError());
  OperationState state(nowhere, "onnx.Constant");
  state.addAttribute("value", *tensor);
  state.addTypes(resultTypeOf(state, 0));
  FailureOr<Values> constant = buildFromOpset(scope.builder, state, newestOpset);
  if (failed(constant))
    return failure();
  return scope.values[name] = constant->front();
}

LogicalResult GraphImporter::importNode(const ::onnx::NodeProto &node, int position, Scope &scope) {
  bool needsPrefix = node.name().empty() || scope.arguments;
  std::string name = (needsPrefix ? scope.prefix : "") + nameOfNode(node, position);
  if (imported.nodeOutputs.contains(name))
    name += "_" + std::to_string(imported.nodeOutputs.size());
  imported.nodeOutputs[name].assign(node.output().begin(), node.output().end());
  NameLoc location = nodeLocation(StringAttr::get(context, name), recordedModuleOf(node));
  if (scope.depth > limits::nesting)
    return emitError(location) << "subgraphs and functions are nested more than " << limits::nesting
                               << " deep, which is the limit; does a function call itself?";

  Values operands;
  for (const std::string &input : node.input()) {
    FailureOr<Value> value =
        input.empty() ? buildNoValue(scope.builder, location) : lookUp(input, scope);
    if (failed(value))
      return failure();
    if (!*value)
      return emitError(location) << "it reads '" << input
                                 << "', which is no input, initializer or node's output";
    operands.push_back(*value);
  }
  if (node.output().empty())
    return emitError(location, "it has no outputs");

  const LocalFunction *function = functions.calledBy(node);
  FailureOr<Values> results = function ? inlineCall(node, *function, location, operands, scope)
                                       : buildOp(node, location, operands, scope);
  if (failed(results))
    return failure();
  for (auto [output, result] : llvm::zip(node.output(), *results))
    if (!output.empty() &&
        (scope.initializers.contains(output) || !scope.values.try_emplace(output, result).second))
      return emitError(location) << "it writes '" << output
                                 << "', which is already an input or an initializer";
  return success();
}

FailureOr<GraphImporter::Values> GraphImporter::inlineCall(const ::onnx::NodeProto &node,
                                                           const LocalFunction &function,
                                                           NameLoc location, ValueRange operands,
                                                           Scope &caller) {
  const ::onnx::FunctionProto &definition = *function.definition;
  if (node.input_size() > definition.input_size() || node.output_size() > definition.output_size())
    return emitError(location) << "it has more inputs or outputs than the function '"
                               << definition.name() << "'";
  Arguments arguments;
  for (const ::onnx::AttributeProto &attribute : function.defaultAttributes)
    arguments[attribute.name()] = &attribute;
  for (const ::onnx::AttributeProto &attribute : node.attribute())
    if (const ::onnx::AttributeProto *value = resolve(attribute, caller.arguments))
      arguments[attribute.name()] = value;

  Scope scope{.builder = caller.builder,
              .opset = defaultOpset(definition.opset_import(), caller.opset),
              .arguments = &arguments,
              .depth = caller.depth + 1,
              .prefix = location.getName().str() + "/"};
  for (auto [index, input] : llvm::enumerate(definition.input()))
    scope.values[input] =
        index < operands.size() ? operands[index] : buildNoValue(scope.builder, location);
  if (failed(importNodes(definition.node(), scope)))
    return failure();
  Values results;
  for (const std::string &output : definition.output())
    if (!results.emplace_back(scope.values.lookup(output)))
      return emitError(location) << "no node writes the output '" << output << "' of function '"
                                 << definition.name() << "'";
  return results;
}

FailureOr<GraphImporter::Values> GraphImporter::buildOp(const ::onnx::NodeProto &node,
                                                        NameLoc location, ValueRange operands,
                                                        Scope &scope) {
  bool standard = isDefaultDomain(node.domain());
  if (standard && scope.opset < oldestOpset)
    return emitError(nowhere) << "the model uses opset " << scope.opset << "; the first is "
                              << oldestOpset;
  const Domain *domain = Domain::named(node.domain());
  bool known = domain && domain->knows(node.op_type(), scope.opset, context);
  OperationState state(location, known ? "onnx." + node.op_type() : "onnx.Custom");
  state.addOperands(operands);

  SmallVector<const ::onnx::GraphProto *> subgraphs;
  for (const ::onnx::AttributeProto &reference : node.attribute()) {
    const ::onnx::AttributeProto *attribute = resolve(reference, scope.arguments);
    if (!attribute)
      continue;
    if (attribute->has_g()) {
      subgraphs.insert(reference.name() == "then_branch" ? subgraphs.begin() : subgraphs.end(),
                       &attribute->g());
      continue;
    }
    Expected<Attribute> value = importAttribute(*attribute, node.output(0));
    if (!value)
      return report(location, withPlace("attribute '" + reference.name() + "'", value.takeError()));
    if (reference.name().empty())
      return emitError(location, "it has an attribute with no name");
    state.attributes.set(reference.name(), *value);
  }
  for (const ::onnx::GraphProto *subgraph : subgraphs)
    if (failed(importRegion(*subgraph, state, scope)))
      return failure();

  for (auto [index, output] : llvm::enumerate(node.output())) {
    Type type = resultTypeOf(state, index);
    // Nothing else can tell the results of an op that has no shape rule.
    if (const ::onnx::TypeProto *stated = known ? nullptr : scope.statedTypes.lookup(output))
      type = llvm::expectedToOptional(importType(*stated, context)).value_or(type);
    bool optional = !known || !standard ||
                    onnx::signatureOf(state.name).value_or(onnx::Signature()).results > 1;
    state.addTypes(output.empty() && optional ? NoneType::get(context) : type);
  }
  if (!known) {
    state.attributes.set("function_name", StringAttr::get(context, node.op_type()));
    state.attributes.set("domain_name", StringAttr::get(context, standard ? "" : node.domain()));
    if (standard && scope.opset > newestOpset)
      state.attributes.set("onnx.opset", scope.builder.getI64IntegerAttr(scope.opset));
  }
  return (known ? *domain : Domain::standard()).build(scope.builder, state, scope.opset);
}

LogicalResult GraphImporter::importRegion(const ::onnx::GraphProto &graph, OperationState &node,
                                          Scope &outer) {
  Block &block = node.addRegion()->emplaceBlock();
  Scope scope{.builder = OpBuilder(context),
              .opset = outer.opset,
              .outer = &outer,
              .arguments = outer.arguments,
              .depth = outer.depth + 1,
              .prefix = cast<NameLoc>(node.location).getName().str() + "/"};
  scope.builder.setInsertionPointToEnd(&block);
  SmallVector<const ::onnx::ValueInfoProto *> inputs = fedInputs(graph, node, outer.opset);
  for (auto [index, input] : llvm::enumerate(llvm::make_pointee_range(inputs))) {
    Type given = regionArgumentType(node, index, inputs.size());
    Expected<Type> type = given ? given : importType(input.type(), context);
    if (!type)
      return report(node.location,
                    withPlace("its subgraph's input '" + input.name() + "'", type.takeError()));
    scope.values[input.name()] = block.addArgument(*type, node.location);
  }
  FailureOr<Values> outputs = importGraph(graph, scope);
  if (failed(outputs))
    return failure();
  onnx::YieldOp::create(scope.builder, node.location, *outputs);
  return success();
}

Expected<Attribute> GraphImporter::importAttribute(const ::onnx::AttributeProto &attribute,
                                                   StringRef tensorName) {
  using Proto = ::onnx::AttributeProto;
  Builder b(context);
  switch (attribute.type()) {
  case Proto::FLOAT:
    return b.getF32FloatAttr(attribute.f());
  case Proto::INT:
    return IntegerAttr::get(b.getIntegerType(64, true), attribute.i());
  case Proto::STRING:
    return b.getStringAttr(attribute.s());
  case Proto::FLOATS:
    return b.getF32ArrayAttr(ArrayRef(attribute.floats().data(), attribute.floats_size()));
  case Proto::INTS:
    return b.getI64ArrayAttr(ArrayRef(attribute.ints().data(), attribute.ints_size()));
  case Proto::STRINGS:
    return b.getStrArrayAttr(llvm::to_vector_of<StringRef>(attribute.strings()));
  case Proto::TENSOR:
    return tensors.import(attribute.t(), tensorName);
  case Proto::SPARSE_TENSOR:
    return tensors.import(attribute.sparse_tensor(), tensorName);
  case Proto::TYPE_PROTO: {
    Expected<Type> type = importType(attribute.tp(), context);
    if (!type)
      return type.takeError();
    return TypeAttr::get(*type);
  }
  case Proto::UNDEFINED:
    return badInput("it has no type");
  default:
    // Lists of tensors, graphs or types, which no standard op has.
    return b.getStringAttr(Proto::AttributeType_Name(attribute.type()));
  }
}

} // namespace stairwell
