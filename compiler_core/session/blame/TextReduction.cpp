// In the generic form, any dialect's IR can be changed without that dialect. An op that is dropped
// passes on an operand of the same type, or its results become arguments of its function. Whether
// that is valid is for the tool to say.

#include "compiler_core/session/blame/TextReduction.h"

#include "compiler_core/engine/Opening.h"
#include "compiler_core/engine/tool/ToolEngine.h"
#include "compiler_core/engine/tool/ToolMessages.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/session/blame/Trial.h"
#include "compiler_core/stages/TextModule.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/ShellCommand.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include <mlir/Parser/Parser.h>

using namespace mlir;

namespace stairwell {

namespace {

constexpr int mostTrials = 400;
constexpr double mostSeconds = 300;
constexpr StringLiteral signatureName = "function_type";

/// An unregistered op has its own attributes as properties or, from older tools, among the rest.
DictionaryAttr ownAttributesOf(Operation *op) {
  auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  return properties && !op->isRegistered() ? properties : op->getRawDictionaryAttrs();
}

bool isFunction(Operation *op) {
  auto type = ownAttributesOf(op).getAs<TypeAttr>(signatureName);
  return type && isa<FunctionType>(type.getValue()) && op->getNumRegions() == 1 &&
         !op->getRegion(0).empty() && !op->getRegion(0).back().empty();
}

Operation *functionAround(Operation *op) {
  do
    op = op->getParentOp();
  while (op && !isFunction(op));
  return op;
}

void updateSignature(Operation *function) {
  Region &body = function->getRegion(0);
  NamedAttrList attributes(ownAttributesOf(function));
  auto old = cast<FunctionType>(cast<TypeAttr>(attributes.get(signatureName)).getValue());
  attributes.set(
      signatureName,
      TypeAttr::get(old.clone(body.getArgumentTypes(),
                              body.hasOneBlock() ? TypeRange(body.front().back().getOperands())
                                                 : TypeRange(old.getResults()))));
  attributes.erase("arg_attrs");
  attributes.erase("res_attrs");
  if (function->hasAttr(signatureName))
    function->setDiscardableAttrs(attributes);
  else
    *function->getPropertiesStorage().as<Attribute *>() =
        attributes.getDictionary(function->getContext());
}

void drop(Operation *op) {
  Operation *function = functionAround(op);
  for (Value result : op->getResults()) {
    if (result.use_empty())
      continue;
    auto same = llvm::find_if(op->getOperands(), [&](Value operand) {
      return operand.getType() == result.getType() && operand.getDefiningOp() != op;
    });
    Operation *end = function ? &function->getRegion(0).back().back() : nullptr;
    if (same != op->operand_end()) {
      result.replaceAllUsesWith(*same);
    } else if (!function) {
      return;
    } else {
      // What it read is returned in its place, since a pass may skip what is not used.
      if (op->getBlock() == end->getBlock() && result.hasOneUse() && *result.user_begin() == end &&
          op->getNumOperands() > 0 && function->getRegion(0).hasOneBlock())
        result.replaceAllUsesWith(op->getOperand(0));
      else
        result.replaceAllUsesWith(
            function->getRegion(0).addArgument(result.getType(), op->getLoc()));
      updateSignature(function);
    }
  }
  op->dropAllDefinedValueUses();
  op->erase();
}

void dropUnusedArguments(ModuleOp module) {
  module->walk([](Operation *op) {
    if (!isFunction(op))
      return;
    op->getRegion(0).front().eraseArguments([](BlockArgument each) { return each.use_empty(); });
    updateSignature(op);
  });
}

/// Inner ops come before the op around them, so dropping them in order is safe.
std::vector<Operation *> droppableOps(ModuleOp module) {
  std::vector<Operation *> ops;
  module->walk([&](Operation *op) {
    if (op == module)
      return;
    const bool isTerminator = !op->getNextNode() && op->getNumResults() == 0 &&
                              op->getNumRegions() == 0 && functionAround(op);
    if (!isTerminator)
      ops.push_back(op);
  });
  return ops;
}

class Reduction {
public:
  Reduction(const Tool &tool, const FaultyStep &fault, Observer &observer)
      : tool(tool), fault(fault), observer(observer),
        pass(fault.pipeline.steps().rbegin()->pass()) {}

  llvm::Error start(StringRef input) {
    const Stopwatch watch;
    llvm::Expected<Tool::Run> generic =
        tool.run({.input = input, .flags = {"--mlir-print-op-generic"}});
    if (!generic)
      return generic.takeError();
    // Each trial that still hangs costs this long.
    seconds = 2 + static_cast<int>(10 * watch.seconds());
    ScopedDiagnosticHandler quiet(&module.context(), [](Diagnostic &) {});
    module.reset(parseSourceString<ModuleOp>(
        generic->output, ParserConfig(&module.context(), /*verifyAfterParse=*/false)));
    if (!module.get())
      return badInput("the generic form that {0} prints cannot be read", tool.name());
    if (!tryOut(module.get()))
      return badInput("{0} is at fault, but not when it is run by itself on generated inputs",
                      fault.blame.pass());
    return llvm::Error::success();
  }

  void shrink() {
    auto count = [&] { return droppableOps(module.get()).size(); };
    for (size_t run = std::max<size_t>(count() / 2, 1); hasTime();) {
      const size_t before = count();
      for (size_t end = before; end > 0 && hasTime();
           end = std::min(end - std::min(run, end), count()))
        keepIfFaulty([&](ModuleOp copy) {
          const std::vector<Operation *> ops = droppableOps(copy);
          llvm::for_each(ArrayRef(ops).take_front(end).take_back(run), drop);
        });
      if (run == 1 && count() == before)
        break;
      run = std::max<size_t>(std::min(run, count()) / 2, 1);
    }
    keepIfFaulty(dropUnusedArguments);
  }

  OwnedModule module{DialectRegistry()};
  /// The smallest input so far, as the tool prints it, and the run that it gave.
  std::string text;
  Tool::Run last;

private:
  bool hasTime() const { return trials < mostTrials && age.seconds() < mostSeconds; }

  void keepIfFaulty(function_ref<void(ModuleOp)> change) {
    OwningOpRef<ModuleOp> copy = module.get().clone();
    change(*copy);
    if (tryOut(*copy))
      module.reset(std::move(copy));
  }

  std::optional<Tensors> outputsOf(StringRef ir) const {
    auto run = [&](Observer &inChild) -> llvm::Expected<Tensors> {
      llvm::Expected<TextModule> parsed = parseStageText(ir, {});
      if (!parsed)
        return parsed.takeError();
      Source source{.module = std::move(parsed->module)};
      Observer nobody;
      if (llvm::Error error = takeOver({}, source, nobody))
        return error;
      return compileAndRun(std::move(source.module), {}, {}, inChild);
    };
    return llvm::expectedToOptional(isolate(run, fault.timeLimit));
  }

  /// The same for runs that go wrong in the same way; empty for one that goes well.
  std::string symptomOf(const Tool::Run &run, StringRef input) const {
    if (run.end.ranOutOfTime || run.hasCrashed())
      return llvm::formatv("{0} {1}", run.end.signal, run.end.status);
    if (!run.end.isSuccess())
      return StringRef(diagnosticsOf(tool, run).front().message()).take_until(llvm::isDigit).str() +
             ".";
    std::optional<Tensors> right = fault.stage.empty() ? std::nullopt : outputsOf(input);
    std::optional<Tensors> outputs = right ? outputsOf(run.output) : std::nullopt;
    return outputs && !deviationOf(*outputs, *right, fault.tolerance).symptom.empty() ? "wrong"
                                                                                      : "";
  }

  bool tryOut(ModuleOp candidate) {
    observer.begin("trying " + Twine(droppableOps(candidate).size()) + " of the ops");
    std::string generic;
    llvm::raw_string_ostream stream(generic);
    candidate.print(stream, OpPrintingFlags().printGenericOpForm());
    const bool isFirst = trials++ == 0;
    auto printed = llvm::expectedToOptional(tool.run({.input = generic}));
    if (!printed || !printed->end.isSuccess())
      return false;
    auto run = llvm::expectedToOptional(
        tool.run({.input = printed->output,
                  .passes = pass,
                  .seconds = isFirst || !last.end.ranOutOfTime ? 0 : seconds}));
    const std::string found = run ? symptomOf(*run, printed->output) : "";
    if (found.empty() || (!isFirst && found != symptom))
      return false;
    symptom = found;
    text = std::move(printed->output);
    last = std::move(*run);
    return true;
  }

  const Tool &tool;
  const FaultyStep &fault;
  Observer &observer;
  std::string pass, symptom;
  int trials = 0, seconds = 0;
  Stopwatch age;
};

} // namespace

llvm::Expected<records::Reduced> reduceToolInput(Session &session, const FaultyStep &fault,
                                                 const std::string &path, FileBatch &files) {
  auto engine = session.engineOf(fault.tool);
  if (!engine)
    return engine.takeError();
  llvm::Expected<std::string> input = (*engine)->inputOf(fault.input);
  if (!input)
    return input.takeError();
  const Tool &tool = (*engine)->tool;
  Reduction reduction(tool, fault, session.observer());
  if (llvm::Error error = reduction.start(*input))
    return error;
  reduction.shrink();

  records::Reduced reduced;
  *reduced.mutable_blame() = fault.blame;
  reduced.set_file(path);
  reduced.set_ops(droppableOps(reduction.module.get()).size());
  reduced.set_command(shellCommand(tool.commandOf(reduction.last, path)));
  files.add(path, [&](const ByteSink &sink) { sink(reduction.text); });
  return reduced;
}

} // namespace stairwell
