#include "compiler_core/engine/Steps.h"

#include "compiler_core/engine/rewrites/CycleWatch.h"
#include "compiler_core/memory/pooling/PoolCheck.h"
#include "compiler_core/memory/pooling/Pools.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Passes that move memory accesses from one loop nest to another. They take different memrefs to
/// be different memory, which a result and the input that it takes over are not.
constexpr StringLiteral reorderingPasses[] = {
    "affine-data-copy-generate",     "affine-loop-fusion", "affine-loop-invariant-code-motion",
    "affine-pipeline-data-transfer", "affine-scalrep",     "scf-parallel-loop-fusion"};

/// The first `wanted` character outside all brackets and quotes; npos if there is none.
size_t findOutside(StringRef text, char wanted) {
  int depth = 0;
  char quote = 0;
  for (auto [index, character] : llvm::enumerate(text)) {
    if (quote)
      quote = character == quote ? 0 : quote;
    else if (character == wanted && depth == 0)
      return index;
    else if (character == '"' || character == '\'')
      quote = character;
    else if (character == '(' || character == '{')
      ++depth;
    else if (character == ')' || character == '}')
      --depth;
  }
  return StringRef::npos;
}

SmallVector<StringRef> splitElements(StringRef text) {
  SmallVector<StringRef> elements;
  while (!text.empty()) {
    StringRef element = text.take_front(findOutside(text, ','));
    text = text.substr(element.size() + 1);
    if (!element.trim().empty())
      elements.push_back(element.trim());
  }
  return elements;
}

/// What is between the braces of a pass with no anchor.
llvm::Expected<StringRef> optionsOf(StringRef pass) {
  if (!pass.contains('{'))
    return "";
  StringRef rest = pass.split('{').second;
  size_t end = findOutside(rest, '}');
  if (end == StringRef::npos)
    return badInput("the options of '{0}' have no closing brace", pass);
  if (StringRef after = rest.drop_front(end + 1).trim(); !after.empty())
    return badInput("'{0}' follows the options of a pass; passes are separated by commas", after);
  return rest.take_front(end);
}

/// For `func.func(a,b)`, the anchor and the passes inside. The anchor of a plain pass is empty.
std::pair<StringRef, StringRef> splitAnchor(StringRef element) {
  size_t open = element.find_first_of("({");
  if (open == StringRef::npos || element[open] != '(' || !element.ends_with(")"))
    return {"", element};
  return {element.take_front(open).trim(), element.slice(open + 1, element.size() - 1).trim()};
}

std::vector<std::string> flatten(StringRef text) {
  std::vector<std::string> passes;
  for (StringRef element : splitElements(text)) {
    auto [anchor, inside] = splitAnchor(element);
    if (anchor.empty()) {
      passes.push_back(element.str());
      continue;
    }
    for (const std::string &pass : flatten(inside))
      passes.push_back((anchor + "(" + pass + ")").str());
  }
  return passes;
}

const PassRegistryEntry *lookUp(StringRef name) {
  if (const PassInfo *pass = PassInfo::lookup(name))
    return pass;
  return PassPipelineInfo::lookup(name);
}

llvm::Error addStep(OpPassManager &passes, const records::Step &step) {
  const PassRegistryEntry *entry = lookUp(stepName(step));
  if (!entry)
    return badInput("there is no pass named '{0}'", stepName(step));
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  // MLIR's parser never nests by itself, but a pass with no anchor should work as its flag does.
  bool hasAnchor = !splitAnchor(step.pass()).first.empty();
  llvm::Expected<StringRef> options = hasAnchor ? StringRef() : optionsOf(step.pass());
  if (!options)
    return options.takeError();
  if (succeeded(hasAnchor ? parsePassPipeline(step.pass(), passes, stream)
                          : entry->addToPipeline(passes, *options, [&](const Twine &why) {
                              return stream << why, failure();
                            })))
    return llvm::Error::success();
  return badInput("cannot use the pass '{0}': {1}", step.pass(), StringRef(complaint).trim());
}

/// A pass for any op with some interface, such as any function, can run only on those ops.
bool runsOnModules(Pass &pass, MLIRContext *context) {
  // MLIR keeps the answer protected.
  struct Access : Pass {
    static auto question() -> bool (Pass::*)(RegisteredOperationName) const {
      return &Access::canScheduleOn;
    }
  };
  return (pass.*Access::question())(
      *RegisteredOperationName::lookup(ModuleOp::getOperationName(), context));
}

/// Of the functions that compute results in place.
SmallVector<OperationFingerPrint> inPlaceFingerprints(ModuleOp module) {
  SetVector<Operation *> functions;
  module.walk([&](krnl::ViewOp view) {
    if (view->hasAttr(pooling::inPlaceAttribute))
      functions.insert(view->getParentOfType<FunctionOpInterface>());
  });
  return llvm::to_vector_of<OperationFingerPrint>(functions);
}

} // namespace

std::vector<std::string> splitPipeline(StringRef text) {
  auto [anchor, inside] = splitAnchor(text.trim());
  bool isWrapped = anchor == ModuleOp::getOperationName() && splitElements(text).size() == 1;
  return flatten(isWrapped ? inside : text);
}

llvm::Expected<records::Pipeline> parsePipeline(StringRef text) {
  records::Pipeline pipeline;
  for (const std::string &pass : splitPipeline(text)) {
    records::Step &step = *pipeline.add_steps();
    step.set_pass(pass);
    OpPassManager trial(ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
    if (llvm::Error error = addStep(trial, step))
      return error;
  }
  return pipeline;
}

static std::string textOfPasses(const records::Pipeline &pipeline, bool byTool) {
  SmallVector<StringRef> passes;
  for (const records::Step &step : pipeline.steps())
    if (step.has_pass() && !step.disabled() && step.by_tool() == byTool)
      passes.push_back(step.pass());
  return llvm::join(passes, ",");
}

std::string pipelineText(const records::Pipeline &pipeline) {
  return textOfPasses(pipeline, false);
}

std::string toolPipelineText(const records::Pipeline &pipeline) {
  return textOfPasses(pipeline, true);
}

StringRef stepName(const records::Step &step) {
  if (!step.has_pass())
    return step.takes_over() ? "import" : "edit";
  StringRef pass = step.pass();
  while (!splitAnchor(pass).first.empty())
    pass = splitAnchor(pass).second;
  return pass.split('{').first.trim();
}

StringRef stepSummary(const records::Step &step) {
  if (!step.has_pass())
    return step.takes_over() ? "The tool's result, as Stairwell reads it"
                             : "The IR as it was edited";
  const PassRegistryEntry *entry = lookUp(stepName(step));
  return entry ? entry->getPassDescription() : "";
}

llvm::Error runPass(ModuleOp module, const records::Step &step, Observer &observer,
                    StringRef stage) {
  CycleWatch watch(module);
  return runPass(module, step, observer, watch, stage);
}

llvm::Error runPass(ModuleOp module, const records::Step &step, Observer &observer,
                    const CycleWatch &watch, StringRef stage) {
  StringRef name = stepName(step);
  observer.begin(name, records::Activity::PASS);
  MLIRContext *context = module.getContext();
  PassManager passes(context, ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
  if (llvm::Error error = addStep(passes, step))
    return error;
  if (!llvm::all_of(passes.getPasses(), [&](Pass &pass) { return runsOnModules(pass, context); })) {
    passes.clear();
    if (llvm::Error error = addStep(passes.nestAny(), step))
      return error;
  }

  DiagnosticCollector diagnostics(*context, name, stage);
  bool reorders = llvm::is_contained(reorderingPasses, name);
  auto before = reorders ? inPlaceFingerprints(module) : SmallVector<OperationFingerPrint>();
  LogicalResult result = passes.run(module);
  if (!watch.cycle().empty())
    emitWarning(watch.cyclePlace(), watch.cycle());
  if (failed(result))
    return diagnostics.takeError("the pass failed");
  if (reorders && before != inPlaceFingerprints(module))
    module->setAttr(pooling::reorderedAttribute, StringAttr::get(context, name));
  for (const records::Diagnostic &diagnostic : diagnostics.take())
    observer.onDiagnostic(diagnostic);
  return llvm::Error::success();
}

} // namespace stairwell
