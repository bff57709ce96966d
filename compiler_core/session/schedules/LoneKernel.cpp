#include "compiler_core/session/schedules/LoneKernel.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/GivenSchedules.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/frontends/linalg/Signless.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/loops/ir/Target.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Of any dialect's constant; otherwise null.
TypedAttr constantIn(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->getNumOperands() == 0 ? op->getAttrOfType<TypedAttr>("value") : nullptr;
}

SetVector<Value> usedFromOutside(kernel::FormulaOp formula) {
  SetVector<Value> used(llvm::from_range, formula->getOperands());
  getUsedValuesDefinedAbove(formula.getRegion(), used);
  return used;
}

} // namespace

// Even a short kernel gets threads, as it would in a model.
std::vector<records::Step> LoneKernel::stepsFrom(StringRef first, ArrayRef<std::string> work,
                                                 records::Recipe::Level level) {
  records::Recipe recipe;
  recipe.set_level(level);
  std::vector<records::Step> steps;
  for (const records::Pipeline all = pipelineOf(recipe, work);
       const records::Step &step : all.steps())
    if (!steps.empty() || stepName(step) == first)
      steps.emplace_back().set_pass(step.pass() == "thread-loops" ? "thread-loops{least-work=0}"
                                                                  : step.pass());
  return steps;
}

LoneKernel::Version::~Version() {
  code.reset();
  for (Blob *weight : ownWeights)
    weight->setBlob({});
}

llvm::Error LoneKernel::Version::run(ArrayRef<records::Step> steps) {
  const DenseSet<Blob *> shared(llvm::from_range, blobsOf(*module->getContext()));
  Observer nobody;
  for (const records::Step &step : steps)
    if (llvm::Error error = runPass(*module, step, nobody))
      return error;
  llvm::copy_if(blobsOf(*module->getContext()), std::back_inserter(ownWeights),
                [&](Blob *weight) { return !shared.contains(weight); });
  return llvm::Error::success();
}

SmallVector<Value> LoneKernel::inputsOf(kernel::FormulaOp formula) {
  return llvm::filter_to_vector(usedFromOutside(formula),
                                [](Value value) { return !constantIn(value); });
}

LoneKernel::LoneKernel(kernel::FormulaOp formula)
    : module(ModuleOp::create(UnknownLoc::get(formula.getContext()))) {
  krnl::Target::of(formula).attachTo(*module);
  auto builder = ImplicitLocOpBuilder::atBlockEnd(formula.getLoc(), module->getBody());
  const SmallVector<Value> inputs = inputsOf(formula);
  auto function = func::FuncOp::create(
      builder, "kernel", builder.getFunctionType(TypeRange(inputs), formula.getResultTypes()));
  builder.setInsertionPointToStart(function.addEntryBlock());
  IRMapping copies;
  copies.map(inputs, function.getArguments());
  for (Value value : usedFromOutside(formula))
    if (TypedAttr constant = constantIn(value))
      copies.map(value, arith::ConstantOp::create(builder, constant));
  func::ReturnOp::create(builder, builder.clone(*formula, copies)->getResults());
  makeSignless(*module);
}

llvm::Expected<std::unique_ptr<LoneKernel::Version>>
LoneKernel::lower(kernel::ScheduleAttr schedule, const records::Steering &parts,
                  ArrayRef<records::Step> steps) const {
  ModuleOp copy = module.get().clone();
  auto version = std::make_unique<Version>(copy);
  kernel::formulasIn(copy).front().setScheduleAttr(schedule);
  if (llvm::Error error = attachSteering(parts, copy))
    return error;
  if (llvm::Error error = version->run(steps))
    return error;
  return version;
}

llvm::Expected<std::unique_ptr<LoneKernel::Version>>
LoneKernel::pack(kernel::ScheduleAttr schedule, const records::Steering &parts) const {
  return lower(schedule, parts, stepsFrom("pack-operands").front());
}

llvm::Expected<std::unique_ptr<LoneKernel::Version>>
LoneKernel::compile(kernel::ScheduleAttr schedule, const records::Steering &parts) const {
  auto version = lower(schedule, parts,
                       schedule ? stepsFrom("pack-operands")
                                : stepsFrom("one-shot-bufferize", {"linalg"}, records::Recipe::O0));
  if (version)
    if (llvm::Error error = Executable::compile(*(*version)->module).moveInto((*version)->code))
      return error;
  return version;
}

} // namespace stairwell
