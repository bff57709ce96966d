#include "compiler_core/engine/DefaultPipelines.h"

#include "compiler_core/frontends/FrontEnd.h"

using namespace llvm;

namespace stairwell {
namespace {

using enum PipelineBuilder::Level;

void outlineKernels(PipelineBuilder &passes) {
  passes.add("schedule-loops", O3);
  passes.add("outline-kernels", O3);
}

void planMemory(PipelineBuilder &passes) {
  for (StringRef pass :
       {"enable-memory-pool", "bundle-memory-pools", "optimize-memory-pools", "hoist-memory-pool"})
    passes.add(pass, O0);
}

void writeLoops(PipelineBuilder &passes) {
  passes.add("expand-contractions");
  passes.add("convert-krnl-to-affine");
  for (StringRef pass : {"vectorize-marked-loops", "approximate-math", "canonicalize", "cse"})
    passes.add(pass, O3);
}

void lowerToLlvm(PipelineBuilder &passes) {
  for (StringRef pass :
       {"build-entry-point", "lower-affine", "thread-loops", "convert-krnl-to-llvm"})
    passes.add(pass);
}

records::Pipeline pipelineFor(PipelineBuilder::Level level, ArrayRef<std::string> workLeft) {
  PipelineBuilder passes(level);
  if (workLeft.empty())
    return passes.pipeline;
  for (const FrontEnd *frontEnd : frontEnds())
    if (is_contained(workLeft, frontEnd->name))
      frontEnd->addPasses(passes);
  outlineKernels(passes);
  planMemory(passes);
  writeLoops(passes);
  lowerToLlvm(passes);
  return passes.pipeline;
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
  return pipelineFor(recipe.level() == records::Recipe::O0 ? O0 : O3, workLeft);
}

records::Pipeline finishingPipeline(ArrayRef<std::string> workLeft) {
  return pipelineFor(Finishing, workLeft);
}

} // namespace stairwell
