#include "compiler_core/pipeline/DefaultPipelines.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

/// The pipelines that a pass is in.
enum Use { O0 = 1, O3 = 2, Finishing = 4, Always = O0 | O3 | Finishing };

struct Entry {
  StringLiteral pass;
  int use;
};

constexpr Entry fromOnnx[] = {
    {"onnx-specialize", Always},
    {"shape-inference", Always},
    {"onnx-decompose", Always},
    {"onnx-fold-constants", Always},
    {"canonicalize", Always},
    {"cse", O3},
    {"onnx-split-reductions", O3},
    {"onnx-channels-last", O3},
    {"onnx-pack-weights", O3},
    {"onnx-sink-reshapes", O3},
    {"onnx-fold-constants", O3},
    {"canonicalize", O3},
    {"cse", O3},
    {"onnx-fuse", O3},
    {"convert-onnx-to-krnl", Always},
    {"canonicalize", O0 | O3},
};

constexpr Entry fromTosa[] = {
    {"func.func(tosa-infer-shapes)", Always},
    {"func.func(tosa-optional-decompositions)", Always},
    {"tosa-to-scf", Always},
    {"func.func(tosa-to-linalg-named)", Always},
    {"func.func(tosa-to-linalg)", Always},
    {"tosa-to-tensor", Always},
    {"tosa-to-arith{include-apply-rescale=true}", Always},
};

constexpr Entry fromTensors[] = {
    {"settle-signatures", Always},
    {"convert-elementwise-to-linalg", Always},
    {"decompose-linalg", Always},
    {"linalg-fuse-elementwise-ops", O3},
    {"canonicalize", Always},
    {"one-shot-bufferize{bufferize-function-boundaries=true "
     "function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops=true}",
     Always},
    {"check-buffer-sizes", Always},
    {"convert-linalg-to-parallel-loops", Always},
    {"deallocate-buffers", Always},
    {"convert-bufferization-to-memref", Always},
};

constexpr Entry fromBuffers[] = {
    {"schedule-loops", O3},
    {"outline-kernels", O3},
    {"enable-memory-pool", O0 | O3},
    {"bundle-memory-pools", O0 | O3},
    {"optimize-memory-pools", O0 | O3},
    {"hoist-memory-pool", O0 | O3},
};

constexpr Entry fromLmhlo[] = {
    {"lhlo-legalize-to-parallel-loops", Always},
    {"canonicalize", O0 | O3},
    {"lhlo-scalarize-reducers", Always},
    {"schedule-parallel-loops", O3},
};

constexpr Entry fromLoops[] = {
    {"expand-contractions", Always},
    {"convert-krnl-to-affine", Always},
    {"vectorize-marked-loops", O3},
    {"approximate-math", O3},
    {"canonicalize", O3},
    {"cse", O3},
    {"build-entry-point", Always},
    {"lower-affine", Always},
    {"thread-loops", Always},
    {"convert-krnl-to-llvm", Always},
};

records::Pipeline pipelineFor(Use use, ArrayRef<std::string> dialects) {
  records::Pipeline pipeline;
  auto add = [&](ArrayRef<Entry> entries) {
    for (const Entry &entry : entries)
      if (entry.use & use)
        pipeline.add_steps()->set_pass(entry.pass.str());
  };
  auto has = [&](StringRef dialect) { return is_contained(dialects, dialect); };
  if (isLowered(dialects))
    return pipeline;
  if (has("onnx"))
    add(fromOnnx);
  if (has("tosa"))
    add(fromTosa);
  // The ops of arith, math, scf and vector take tensors too.
  bool mayHaveTensors =
      any_of(ArrayRef<StringRef>{"tosa", "linalg", "tensor", "bufferization"}, has) ||
      none_of(ArrayRef<StringRef>{"krnl", "lmhlo", "memref", "affine", "llvm"}, has);
  if (mayHaveTensors && !has("onnx"))
    add(fromTensors);
  if (has("lmhlo"))
    add(fromLmhlo);
  add(fromBuffers);
  add(fromLoops);
  return pipeline;
}

} // namespace

records::Pipeline pipelineOf(const records::Recipe &recipe, ArrayRef<std::string> dialects) {
  if (recipe.has_pipeline())
    return recipe.pipeline();
  return pipelineFor(recipe.level() == records::Recipe::O0 ? O0 : O3, dialects);
}

records::Pipeline finishingPipeline(ArrayRef<std::string> dialects) {
  return pipelineFor(Finishing, dialects);
}

bool isLowered(ArrayRef<std::string> dialects) {
  return is_contained(dialects, "llvm") && all_of(dialects, [](StringRef dialect) {
           return dialect == "builtin" || dialect == "llvm" || dialect == "omp";
         });
}

} // namespace stairwell
