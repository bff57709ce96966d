#include "compiler_core/pipeline/Steps.h"

#include "compiler_core/import/Files.h"
#include "compiler_core/passes/pooling/PoolCheck.h"
#include "compiler_core/passes/pooling/Pools.h"
#include "compiler_core/pipeline/Diagnostics.h"
#include "compiler_core/pipeline/Registry.h"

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

/// Splits at the commas outside all brackets and quotes.
SmallVector<StringRef> splitElements(StringRef text) {
  SmallVector<StringRef> elements;
  int depth = 0;
  char quote = 0;
  size_t begin = 0;
  for (auto [index, character] : llvm::enumerate(text)) {
    if (quote)
      quote = character == quote ? 0 : quote;
    else if (character == '"' || character == '\'')
      quote = character;
    else if (character == '(' || character == '{')
      ++depth;
    else if (character == ')' || character == '}')
      --depth;
    else if (character == ',' && depth == 0)
      elements.push_back(text.slice(std::exchange(begin, index + 1), index).trim());
  }
  elements.push_back(text.substr(begin).trim());
  llvm::erase(elements, "");
  return elements;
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
  registerPasses();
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
  StringRef options = StringRef(step.pass()).split('{').second.rsplit('}').first;
  if (succeeded(
          splitAnchor(step.pass()).first.empty()
              ? entry->addToPipeline(passes, options,
                                     [&](const Twine &why) { return stream << why, failure(); })
              : parsePassPipeline(step.pass(), passes, stream)))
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

llvm::Expected<records::Pipeline> parsePipeline(StringRef text) {
  if (auto [anchor, inside] = splitAnchor(text.trim());
      anchor == ModuleOp::getOperationName() && splitElements(text).size() == 1)
    text = inside;
  records::Pipeline pipeline;
  for (const std::string &pass : flatten(text)) {
    records::Step &step = *pipeline.add_steps();
    step.set_pass(pass);
    OpPassManager trial(ModuleOp::getOperationName(), OpPassManager::Nesting::Implicit);
    if (llvm::Error error = addStep(trial, step))
      return error;
  }
  return pipeline;
}

std::string pipelineText(const records::Pipeline &pipeline) {
  SmallVector<StringRef> passes;
  for (const records::Step &step : pipeline.steps())
    if (step.has_pass() && !step.disabled())
      passes.push_back(step.pass());
  return llvm::join(passes, ",");
}

StringRef stepName(const records::Step &step) {
  if (!step.has_pass())
    return "edit";
  StringRef pass = step.pass();
  while (!splitAnchor(pass).first.empty())
    pass = splitAnchor(pass).second;
  return pass.split('{').first.trim();
}

StringRef stepSummary(const records::Step &step) {
  if (!step.has_pass())
    return "The IR as it was edited";
  const PassRegistryEntry *entry = lookUp(stepName(step));
  return entry ? entry->getPassDescription() : "";
}

llvm::Error runPass(ModuleOp module, const records::Step &step, Observer &observer,
                    StringRef stage) {
  StringRef name = stepName(step);
  observer.onActivity("pass " + name);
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
  if (failed(passes.run(module)))
    return diagnostics.takeError("the pass failed");
  if (reorders && before != inPlaceFingerprints(module))
    module->setAttr(pooling::reorderedAttribute, StringAttr::get(context, name));
  for (const records::Diagnostic &diagnostic : diagnostics.take())
    observer.onDiagnostic(diagnostic);
  return llvm::Error::success();
}

} // namespace stairwell
