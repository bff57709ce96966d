#include "compiler_core/engine/DefaultPipelines.h"

#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/records/RecipeEdits.h"

using namespace llvm;

namespace stairwell {
namespace {

using enum PipelineBuilder::Level;

void outlineKernels(PipelineBuilder &passes) {
  passes.beginPhase("loops");
  passes.add("schedule-loops", O3);
  passes.add("outline-kernels", O3);
}

void planMemory(PipelineBuilder &passes) {
  passes.beginPhase("memory");
  for (StringRef pass :
       {"enable-memory-pool", "bundle-memory-pools", "optimize-memory-pools", "hoist-memory-pool"})
    passes.add(pass, O0);
}

void writeLoops(PipelineBuilder &passes) {
  passes.beginPhase("vectors");
  passes.add("expand-contractions");
  passes.add("convert-krnl-to-affine");
  for (StringRef pass : {"vectorize-marked-loops", "approximate-math", "canonicalize", "cse"})
    passes.add(pass, O3);
}

void lowerToLlvm(PipelineBuilder &passes) {
  passes.beginPhase("LLVM");
  for (StringRef pass :
       {"build-entry-point", "lower-affine", "thread-loops", "convert-krnl-to-llvm"})
    passes.add(pass);
}

PipelineBuilder build(PipelineBuilder::Level level, ArrayRef<std::string> workLeft) {
  PipelineBuilder passes(level);
  if (workLeft.empty())
    return passes;
  for (const FrontEnd *frontEnd : frontEnds()) {
    passes.beginPhase("graph");
    if (is_contained(workLeft, frontEnd->name))
      frontEnd->addPasses(passes);
  }
  outlineKernels(passes);
  planMemory(passes);
  writeLoops(passes);
  lowerToLlvm(passes);
  return passes;
}

} // namespace

std::vector<std::string> workLeftIn(mlir::ModuleOp module) {
  Survey survey{module, dialectsIn(module)};
  auto isTranslatable = [](StringRef dialect) {
    return is_contained({"builtin", "llvm", "omp"}, dialect);
  };
  if (survey.hasAnyOf({"llvm"}) && all_of(survey.dialects, isTranslatable))
    return {};
  for (const FrontEnd *frontEnd : frontEnds())
    if (frontEnd->hasWorkIn(survey))
      survey.frontEnds.push_back(frontEnd->name.str());
  survey.frontEnds.emplace_back("loops");
  return survey.frontEnds;
}

records::Pipeline pipelineOf(const records::Recipe &recipe, ArrayRef<std::string> workLeft) {
  if (recipe.has_pipeline())
    return recipe.pipeline();
  return build(recipe.level() == records::Recipe::O0 ? O0 : O3, workLeft).pipeline;
}

records::Pipeline finishingPipeline(ArrayRef<std::string> workLeft) {
  return build(Finishing, workLeft).pipeline;
}

StringMap<StringRef> phasesOfPasses(ArrayRef<std::string> workLeft) {
  const PipelineBuilder passes = build(O3, workLeft);
  StringMap<StringRef> phases;
  for (auto [step, phase] : zip(passes.pipeline.steps(), passes.phases))
    if (StringRef &known = phases.try_emplace(shortNameOf(step), phase).first->second;
        known != phase || is_contained({"canonicalize", "cse"}, step.pass()))
      known = "";
  return phases;
}

} // namespace stairwell
