#include "compiler_core/frontends/FrontEnd.h"

namespace stairwell {
namespace {

using enum PipelineBuilder::Level;

void reduceToLoopNests(PipelineBuilder &passes) {
  passes.add("settle-signatures");
  passes.add("inline", O3);
  passes.add("convert-elementwise-to-linalg");
  passes.add("decompose-linalg");
  for (llvm::StringRef pass : {"canonicalize", "cse", "linalg-lift-buffers"})
    passes.add(pass, O3);
}

void planKernels(PipelineBuilder &passes) {
  passes.beginPhase("kernels");
  for (llvm::StringRef pass :
       {"linalg-to-kernels", "fuse-kernels", "choose-schedules", "pack-operands"})
    passes.add(pass, O3);
}

void lowerToLoops(PipelineBuilder &passes) {
  passes.beginPhase("loops");
  passes.add("canonicalize");
  passes.add("order-kernels", O3);
  passes.add("band-kernels", O3);
  passes.add("one-shot-bufferize{bufferize-function-boundaries=true "
             "function-boundary-type-conversion=identity-layout-map "
             "allow-return-allocs-from-loops=true}");
  // Deallocation can then leave the kernels aside.
  passes.add("outline-kernels", O3);
  passes.add("check-buffer-sizes");
  passes.add("deallocate-buffers");
  passes.add("convert-bufferization-to-memref");
  passes.add("linalg-to-krnl", O3);
  passes.add("convert-linalg-to-parallel-loops");
}

struct LinalgFrontEnd : FrontEnd {
  LinalgFrontEnd() : FrontEnd("linalg", 2) {}

  bool hasWorkIn(const Survey &survey) const override {
    // The ops of arith, math, scf and vector take tensors too.
    return !llvm::is_contained(survey.frontEnds, "onnx") &&
           (survey.hasAnyOf(
                {"stablehlo", "chlo", "tosa", "linalg", "tensor", "bufferization", "kernel"}) ||
            !survey.hasAnyOf({"krnl", "lmhlo", "memref", "affine", "llvm"}));
  }

  void addPasses(PipelineBuilder &passes) const override {
    reduceToLoopNests(passes);
    planKernels(passes);
    lowerToLoops(passes);
  }

  llvm::StringRef shapePass() const override { return "settle-signatures"; }
};

} // namespace

const FrontEnd &linalgFrontEnd() {
  static const LinalgFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
