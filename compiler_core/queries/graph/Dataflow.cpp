// A node is an op that works on data: a tensor op, a loop nest, a call. Constants become rows of
// the nodes that use them, and bookkeeping (size arithmetic, allocation, schedules) is left out.
//
// One walk in program order keeps the sources of each value: the node that yields it or, for a
// buffer, the nodes that have written it. A node that reads a buffer and writes it again replaces
// the earlier writers, while one that only writes joins them, since it may fill only a part. The
// body of a region or a call is visited only if it is open, so a closed kernel costs next to
// nothing.
#include "compiler_core/queries/graph/Dataflow.h"

#include "compiler_core/queries/graph/ControlFlow.h"
#include "compiler_core/queries/graph/NodeText.h"
#include "compiler_core/queries/graph/SizeNames.h"

#include "compiler_core/support/ir/UnknownOps.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

namespace stairwell {
namespace {

using Node = records::Graph::Node;
using Row = records::Graph::Row;

constexpr int mostWeightRows = 6;

bool isTensor(mlir::Type type) { return mlir::isa<mlir::TensorType>(type); }

bool isLoopName(mlir::Type type) { return type.getDialect().getNamespace() == "krnl"; }

bool holdsShapedValues(mlir::Block &block) {
  auto isShaped = llvm::IsaPred<mlir::TensorType, mlir::BaseMemRefType>;
  return llvm::any_of(block.getArgumentTypes(), isShaped) ||
         llvm::any_of(block, [&](mlir::Operation &op) {
           return llvm::any_of(op.getResultTypes(), isShaped);
         });
}

/// Whether nothing but `op` works on a buffer of its function.
bool isKeptTo(mlir::Operation *op, mlir::Value buffer) {
  return buffer.getDefiningOp() && llvm::all_of(buffer.getUsers(), [&](mlir::Operation *user) {
           if (op->isAncestor(user) || user->getName().getStringRef() == "memref.dealloc")
             return true;
           return user->getNumResults() == 1 &&
                  viewedBuffer(user->getResult(0)) == viewedBuffer(buffer) &&
                  isKeptTo(op, user->getResult(0));
         });
}

std::string symbolOf(mlir::Operation *op) {
  auto name = op->getAttrOfType<mlir::StringAttr>("sym_name");
  return name ? validText(name) : "";
}

/// The innermost named ops with a body, which in an unknown dialect is all that marks a function.
void collectFunctions(mlir::Operation *scope, std::vector<mlir::Operation *> &functions) {
  for (mlir::Region &region : scope->getRegions())
    for (mlir::Operation &op : region.getOps()) {
      if (op.getNumRegions() == 0 || op.getRegion(0).empty())
        continue;
      size_t before = functions.size();
      if (!mlir::isa<mlir::FunctionOpInterface>(op))
        collectFunctions(&op, functions);
      if (functions.size() == before && !symbolOf(&op).empty())
        functions.push_back(&op);
    }
}

mlir::Operation *chooseFunction(llvm::ArrayRef<mlir::Operation *> functions,
                                llvm::StringRef wanted) {
  auto rankOf = [&](mlir::Operation *function) {
    auto visibility = function->getAttrOfType<mlir::StringAttr>("sym_visibility");
    int depth = 0;
    for (mlir::Operation *around = function; around; around = around->getParentOp())
      ++depth;
    // An export may have the name of its function.
    return std::tuple(symbolOf(function) != wanted, symbolOf(function) != "main_graph",
                      !function->getName().getStringRef().ends_with("func"), depth,
                      visibility && visibility != "public");
  };
  return *std::ranges::min_element(functions, {}, rankOf);
}

class DataflowFinder {
public:
  DataflowFinder(NodeBuilder &nodes, mlir::Operation *function)
      : nodes(nodes), function(function), sizeNames(function) {}

  void find() {
    mlir::Region &body = function->getRegion(0);
    addInputs(body.front());
    addBlock(body.front(), 0, !holdsShapedValues(body.front()));
    addOutputs(body.front());
    for (auto [user, value] : earlyUses)
      nodes.connect(user, sources.lookup(value));
  }

private:
  /// Follows a kernel's argument to what its caller passed.
  mlir::Value resolve(mlir::Value value) const {
    value = viewedBuffer(value);
    return passed.lookup_or(value, value);
  }

  void addUses(int index, const Accesses &accesses, bool showsScalars) {
    Sources from;
    for (auto [used, how] : accesses) {
      mlir::Value value = resolve(used);
      mlir::Operation *definition = value.getDefiningOp();
      if (definition && isConstant(definition)) {
        bool matters = showsScalars ? !value.getType().isIndex() : bool(weightOf(value));
        if (matters && nodes[index].rows_size() < mostWeightRows)
          if (std::string text = constantText(definition); !text.empty())
            nodes.addRow(index, Row::WEIGHT, text, nodes.ids.idOf(definition));
      } else if (definition && !definition->isRegistered() && !sources.contains(value)) {
        earlyUses.emplace_back(index, value);
      } else if (how.reads) {
        from.insert_range(sources[value]);
      }
    }
    nodes.connect(index, from);
  }

  NodeOutput addOutput(int index, mlir::Value value) {
    records::Graph::Output &output = *nodes[index].add_outputs();
    output.set_label(sizeNames.labelOf(value));
    output.set_type(typeText(value.getType()));
    output.set_op(nodes.ids.idOf(value.getDefiningOp()));
    output.set_buffer(isBuffer(value));
    return {index, nodes[index].outputs_size() - 1};
  }

  std::string portName(mlir::DictionaryAttr attributes, const std::string &otherwise) const {
    auto name = attributes ? attributes.getAs<mlir::StringAttr>("onnx.name") : nullptr;
    return name ? validText(name) : otherwise;
  }

  std::string argumentName(unsigned position) const {
    auto known = mlir::dyn_cast<mlir::FunctionOpInterface>(function);
    auto written = mlir::dyn_cast<mlir::FusedLocWith<mlir::StringAttr>>(
        function->getRegion(0).getArgument(position).getLoc());
    return portName(known ? known.getArgAttrDict(position) : nullptr,
                    written ? validText(written.getMetadata()) : "%arg" + std::to_string(position));
  }

  void addInputs(mlir::Block &entry) {
    auto known = mlir::dyn_cast<mlir::FunctionOpInterface>(function);
    if (known && llvm::any_of(entry.getArguments(), isBuffer))
      arguments = nodes.access.ofArguments(known);
    arguments.resize(entry.getNumArguments());
    for (auto [position, argument] : llvm::enumerate(entry.getArguments())) {
      if ((known && known.getArgAttr(position, "krnl.pool")) ||
          (arguments[position].writes && !arguments[position].reads))
        continue;
      sources[argument].insert(
          addOutput(nodes.addNode(0, Node::INPUT, argumentName(position), nullptr), argument));
    }
  }

  void addOutputs(mlir::Block &entry) {
    auto add = [&](const std::string &name, mlir::Value value, mlir::Operation *end) {
      int index = nodes.addNode(0, Node::OUTPUT, name, end);
      Accesses read;
      read[value].reads = true;
      addUses(index, read, /*showsScalars=*/true);
    };
    auto known = mlir::dyn_cast<mlir::FunctionOpInterface>(function);
    if (mlir::Operation *end = terminatorOf(entry))
      for (auto [position, value] : llvm::enumerate(end->getOperands()))
        add(portName(known && position < known.getNumResults() ? known.getResultAttrDict(position)
                                                               : nullptr,
                     "output_" + std::to_string(position)),
            value, end);
    for (auto [position, argument] : llvm::enumerate(entry.getArguments()))
      if (arguments[position].writes)
        add(argumentName(position), argument, nullptr);
  }

  /// Also guesses it in an unknown dialect.
  static mlir::Operation *terminatorOf(mlir::Block &block) {
    bool has = !block.empty() && (block.back().hasTrait<mlir::OpTrait::IsTerminator>() ||
                                  looksLikeTerminator(&block.back()));
    return has ? &block.back() : nullptr;
  }

  bool isBookkeeping(mlir::Operation *op, const Accesses &accesses, bool showsScalars) const {
    if (!op->isRegistered() || mlir::isa<mlir::CallOpInterface>(op))
      return op->getName().getStringRef() == "tensor.empty";
    if (mlir::isa<mlir::ShapedDimOpInterface>(op) ||
        llvm::is_contained({"tensor.empty", "onnx.Index", "onnx.Check"},
                           op->getName().getStringRef()))
      return true;
    return llvm::none_of(
               llvm::make_first_range(accesses),
               [](mlir::Value used) { return isBuffer(used) || isTensor(used.getType()); }) &&
           llvm::all_of(op->getResultTypes(), [&](mlir::Type type) {
             return mlir::isa<mlir::IndexType, mlir::BaseMemRefType>(type) || isLoopName(type) ||
                    (!showsScalars && (type.isIntOrFloat() || mlir::isa<mlir::VectorType>(type)));
           });
  }

  void addBlock(mlir::Block &block, int parent, bool showsScalars) {
    mlir::Operation *end = terminatorOf(block);
    for (mlir::Operation &op : block) {
      if (&op == end || isConstant(&op))
        continue;
      Accesses accesses = nodes.access.of(&op);
      if (isBookkeeping(&op, accesses, showsScalars)) {
        passThrough(&op, accesses);
        continue;
      }
      int index = nodes.addOpNode(&op, parent);
      if (nodes[index].open()) {
        addBody(&op, index, accesses);
        if (!nodes[index].children().empty())
          continue;
        nodes[index].set_open(false);
      }
      // A chain's weights and halos are those of the kernels in it.
      if (bandHeightOf(&op))
        accesses.remove_if([&](const auto &access) {
          const mlir::Value value = resolve(access.first);
          return weightOf(value) || (access.second.writes && isKeptTo(&op, value));
        });
      addUses(index, accesses, showsScalars && nodes[index].kind() == Node::OP);
      for (auto [used, how] : accesses)
        if (how.writes) {
          Sources &writers = sources[resolve(used)];
          if (how.reads)
            writers.clear();
          writers.insert(addOutput(index, resolve(used)));
        }
      for (mlir::Value result : op.getResults())
        if (!mlir::isa<mlir::NoneType>(result.getType()))
          sources[result] = onlySource(addOutput(index, result));
    }
  }

  /// A scalar that is not shown still carries what was loaded to where it is used.
  void passThrough(mlir::Operation *op, const Accesses &accesses) {
    Sources from;
    for (mlir::Value used : llvm::make_first_range(accesses))
      if (!isTensor(used.getType()))
        from.insert_range(sources.lookup(resolve(used)));
    for (mlir::Value result : op->getResults())
      sources[result] = isBuffer(result) ? Sources() : from;
  }

  void addBody(mlir::Operation *op, int index, const Accesses &accesses) {
    llvm::SmallVector<mlir::Block *> blocks;
    std::vector<std::string> ranges;
    if (mlir::FunctionOpInterface callee = nodes.access.calleeOf(op))
      llvm::append_range(blocks, llvm::make_pointer_range(callee.getFunctionBody()));
    else if (mlir::Block *innermost = bodyOfNest(op, ranges))
      blocks.push_back(innermost);
    else
      for (mlir::Region &region : op->getRegions())
        llvm::append_range(blocks, llvm::make_pointer_range(region));

    for (mlir::Value result : op->getResults())
      sources[result].clear();
    for (mlir::Block *block : blocks) {
      // Calls, loops and linalg's ops all line up their last operands with their last arguments.
      unsigned carried = std::min({block->getNumArguments(), op->getNumOperands(),
                                   ranges.empty() ? op->getNumOperands() : op->getNumResults()});
      if (block->isEntryBlock())
        for (auto [argument, operand] : llvm::zip(block->getArguments().take_back(carried),
                                                  op->getOperands().take_back(carried)))
          passed[argument] = resolve(operand);
      addBlock(*block, index,
               !ranges.empty() || !holdsShapedValues(*block) || nodes[index].parent() != 0);
      if (mlir::Operation *end = terminatorOf(*block))
        for (auto [result, yielded] :
             llvm::zip(op->getResults(), end->getOperands().take_back(op->getNumResults()))) {
          Sources from = sources.lookup(resolve(yielded));
          sources[result].insert_range(from);
        }
    }
    // An op such as lmhlo.reduce writes its operand itself, and no node in its body does.
    int last = nodes.size() - 1;
    for (auto [used, how] : accesses)
      if (how.writes && last > index &&
          llvm::none_of(sources[resolve(used)],
                        [&](NodeOutput writer) { return writer.first > index; }))
        sources[resolve(used)].insert(addOutput(last, resolve(used)));
  }

  NodeBuilder &nodes;
  mlir::Operation *function;
  SizeNames sizeNames;
  llvm::SmallVector<ValueUse> arguments;
  llvm::DenseMap<mlir::Value, Sources> sources;
  llvm::DenseMap<mlir::Value, mlir::Value> passed;
  /// In a graph region, such as a circuit, a value may be used before it is defined.
  std::vector<std::pair<int, mlir::Value>> earlyUses;
};

} // namespace

records::Graph findDataflow(const OpIds &ids, const ModelOutline &outline,
                            const records::GraphRequest &request) {
  records::Graph graph;
  std::vector<mlir::Operation *> functions;
  collectFunctions(ids.module(), functions);
  for (mlir::Operation *function : functions)
    graph.add_functions(symbolOf(function));
  mlir::Operation *function =
      functions.empty() ? ids.module() : chooseFunction(functions, request.function());
  graph.set_function(symbolOf(function));
  graph.set_control_flow(!function->getRegion(0).hasOneBlock() ||
                         function->getName().getDialectNamespace() == "llvm");
  Node &root = *graph.add_nodes();
  root.set_kind(Node::GROUP);
  root.set_title(graph.function());
  root.set_open(true);
  NodeBuilder nodes(ids, outline, request, graph);
  if (graph.control_flow())
    addControlFlow(nodes, function->getRegion(0), 0, {});
  else
    DataflowFinder(nodes, function).find();
  return graph;
}

} // namespace stairwell
