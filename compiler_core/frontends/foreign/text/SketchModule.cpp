#include "compiler_core/frontends/foreign/text/SketchModule.h"

#include "compiler_core/support/ir/PrintedType.h"
#include "compiler_core/support/ir/Tokens.h"
#include <llvm/ADT/ScopedHashTable.h>
#include <llvm/ADT/StringSet.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/IR/Builders.h>
#include <mlir/IR/Diagnostics.h>

using namespace mlir;

namespace stairwell {

namespace {

/// Longer types and attributes are kept as text, cut short.
constexpr size_t longestParsed = 2000;

/// Printers leave out the dialect of some ops, which is then that of the op around them.
std::string fullNameOf(const Sketch::Op &op, StringRef around) {
  if (op.name.contains('.'))
    return op.name.str();
  if (is_contained({"module", "unrealized_conversion_cast"}, op.name))
    return ("builtin." + op.name).str();
  StringRef dialect = around.split('.').first;
  if (op.name == "func" || is_contained({"builtin", "scf", "affine"}, dialect))
    dialect = "func";
  return (dialect + "." + op.name).str();
}

class ModuleBuilder {
public:
  ModuleBuilder(const Sketch &sketch, MLIRContext &context)
      : sketch(sketch), builder(&context), quiet(&context, [](Diagnostic &) {}) {}

  OwningOpRef<ModuleOp> build() {
    OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
    Scope scope(values);
    fill(addOps(sketch.top, *module->getBody()));
    auto only = llvm::hasSingleElement(*module->getBody()) ? dyn_cast<ModuleOp>(module->front())
                                                           : ModuleOp();
    if (!only || only->getNumRegions() != 1 || !only.getRegion().hasOneBlock())
      return module;
    only->remove();
    return only;
  }

private:
  using Scope = llvm::ScopedHashTableScope<StringRef, Value>;
  using Labels = DenseMap<StringRef, Block *>;
  using Made = std::vector<std::pair<const Sketch::Op *, Operation *>>;

  /// Empty if it gets too long, or is nested too deeply for MLIR's parser.
  std::string withoutAliases(StringRef text) const {
    std::string result = text.take_front(longestParsed + 1).str();
    size_t budget = longestParsed;
    for (size_t at = 0; (at = result.find_first_of("#!", at)) != std::string::npos;) {
      if (result.size() > longestParsed || --budget == 0)
        return "";
      StringRef name = Tokens(StringRef(result).substr(at)).next();
      if (auto value = sketch.aliases.find(name); value != sketch.aliases.end())
        result.replace(at, name.size(), value->second.take_front(longestParsed + 1));
      else
        at += name.size();
    }
    return result.size() > longestParsed || findTooDeepNesting(result) ? "" : result;
  }

  Type typeOf(StringRef text) {
    Type &type = types[text];
    if (size_t read = 0; !type && !text.empty())
      type = parseType(withoutAliases(text), builder.getContext(), &read);
    // MLIR takes no unknown attribute as a memory space, but it takes a string.
    if (auto [shape, rest] = text.split(", ");
        !type && text.starts_with("memref<") && !rest.empty())
      if (auto plain = dyn_cast_or_null<MemRefType>(
              parseType(withoutAliases((shape + ">").str()), builder.getContext())))
        type = MemRefType::Builder(plain).setMemorySpace(builder.getStringAttr(rest.drop_back()));
    if (!type || isa<NoneType>(type))
      type = printedType(builder.getContext(), text.take_front(longestParsed));
    return type;
  }

  Attribute attributeOf(StringRef text, Type resultType) {
    auto shaped = dyn_cast_or_null<RankedTensorType>(resultType);
    const bool isWeight = text.starts_with("dense") && shaped && shaped.hasStaticShape();
    Attribute &attribute = attributes[{text, isWeight ? resultType : Type()}];
    if (attribute)
      return attribute;
    if (std::string whole = withoutAliases(text); !whole.empty()) {
      size_t read = 0;
      attribute = parseAttribute(whole, builder.getContext(), isWeight ? shaped : Type(), &read);
      attribute = read == whole.size() ? attribute : Attribute();
    }
    if (!attribute && isWeight)
      attribute = parseAttribute("dense_resource<elided>", builder.getContext(), shaped);
    if (!attribute)
      attribute = builder.getStringAttr(text.take_front(longestParsed));
    return attribute;
  }

  Operation *makeOp(const Sketch::Op &op, Block &block, const Labels &labels) {
    OperationState state(FileLineColLoc::get(builder.getContext(), "", op.firstLine + 1, 1),
                         fullNameOf(op, block.getParentOp()->getName().getStringRef()));
    for (const Sketch::Value &result : op.results)
      state.types.push_back(typeOf(result.type));
    for (auto [name, value] : op.attributes)
      if (name != "function_type" && !name.starts_with("sym_"))
        state.attributes.set(name,
                             attributeOf(value, op.results.empty() ? Type() : state.types[0]));
    if (!op.symbol.empty())
      state.attributes.set("sym_name", builder.getStringAttr(op.symbol));
    if (!op.visibility.empty())
      state.attributes.set("sym_visibility", builder.getStringAttr(op.visibility));
    if (!op.reference.empty() && !state.attributes.get("callee"))
      state.attributes.set("callee", SymbolRefAttr::get(builder.getContext(), op.reference));
    for (StringRef label : op.successors)
      if (Block *successor = labels.lookup(label))
        state.successors.push_back(successor);
    for (size_t count = op.regions.size(); count > 0; --count)
      state.addRegion();
    block.push_back(Operation::create(state));
    return &block.back();
  }

  /// Operands come later, since in a graph region a value may be used before it is defined.
  Made addOps(const Sketch::Block &from, Block &block, const Labels &labels = Labels()) {
    Made made;
    for (int32_t position : from.ops) {
      const Sketch::Op &op = sketch.ops[position];
      made.emplace_back(&op, makeOp(op, block, labels));
      for (auto [index, result] : llvm::enumerate(op.results))
        if (index == 0 || op.results[index - 1].name != result.name)
          values.insert(result.name, made.back().second->getResult(index));
    }
    return made;
  }

  Value valueOf(const Sketch::Use &use) const {
    Value first = values.lookup(use.name);
    auto result = dyn_cast_or_null<OpResult>(first);
    if (!result || use.result >= result.getOwner()->getNumResults() - result.getResultNumber())
      return first;
    return result.getOwner()->getResult(result.getResultNumber() + use.result);
  }

  void fill(const Made &made) {
    for (auto [op, operation] : made) {
      SmallVector<Value> operands;
      SmallVector<Sketch::Value> arguments;
      for (const Sketch::Use &use : op->uses) {
        Value value = op->symbol.empty() ? valueOf(use) : Value();
        if (!op->regions.empty() && (!value || use.isBound))
          arguments.push_back({use.name, use.type});
        else if (value)
          operands.push_back(value);
      }
      operation->setOperands(operands);
      for (auto [from, region] : llvm::zip(op->regions, operation->getRegions()))
        addRegion(from, region, arguments);
    }
  }

  void addRegion(const Sketch::Region &from, Region &region, ArrayRef<Sketch::Value> arguments) {
    Scope scope(values);
    Labels labels;
    auto addArguments = [&](Block &block, ArrayRef<Sketch::Value> all) {
      for (const Sketch::Value &argument : all) {
        // Its place in the text is of no use, so its location keeps its name.
        Location name = FusedLoc::get(builder.getContext(), {builder.getUnknownLoc()},
                                      builder.getStringAttr(argument.name));
        values.insert(argument.name, block.addArgument(typeOf(argument.type), name));
      }
    };
    for (const Sketch::Block &block : from) {
      Block &added = *(labels[block.label] = &region.emplaceBlock());
      if (added.isEntryBlock())
        addArguments(added, arguments);
      addArguments(added, block.arguments);
    }
    Made made;
    for (auto [block, added] : llvm::zip(from, region))
      llvm::append_range(made, addOps(block, added, labels));
    fill(made);
  }

  const Sketch &sketch;
  Builder builder;
  ScopedDiagnosticHandler quiet;
  llvm::ScopedHashTable<StringRef, Value> values;
  llvm::StringMap<Type> types;
  DenseMap<std::pair<StringRef, Type>, Attribute> attributes;
};

/// Those with their dialect, in custom syntax.
llvm::StringSet<> customNamesIn(const Sketch &sketch) {
  llvm::StringSet<> names;
  for (const Sketch::Op &op : sketch.ops)
    if (!op.isGeneric && op.name.contains('.'))
      names.insert(op.name);
  return names;
}

} // namespace

OwnedModule moduleOf(const Sketch &sketch) {
  OwnedModule module{DialectRegistry()};
  module.reset(ModuleBuilder(sketch, module.context()).build());
  return module;
}

bool hasUnknownDialect(const Sketch &sketch) {
  return llvm::any_of(customNamesIn(sketch).keys(), [](StringRef name) {
    StringRef dialect = name.split('.').first;
    // These three are read in the syntax of 2020.
    return !is_contained({"builtin", "loop", "std", "xla_lhlo"}, dialect) &&
           !allDialects().getDialectAllocator(dialect);
  });
}

bool isForeign(const Sketch &sketch) {
  if (hasUnknownDialect(sketch))
    return true;
  // A dialect may have the name of one of ours, as onnx-mlir's `krnl` has. One op may be a typo.
  OwnedModule probe;
  return llvm::count_if(customNamesIn(sketch).keys(), [&](StringRef name) {
           return probe.context().getOrLoadDialect(name.split('.').first) &&
                  !probe.context().isOperationRegistered(name);
         }) > 1;
}

} // namespace stairwell
