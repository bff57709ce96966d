#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/legacy/lmhlo/LmhloDialect.h"
#include "compiler_core/frontends/legacy/released/ReleasedOps.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Its text and bytecode come through the front end for MLIR files.
struct LegacyFrontEnd : FrontEnd {
  LegacyFrontEnd() : FrontEnd("lmhlo", 3) {}

  void addDialects(DialectRegistry &registry) const override {
    registry.insert<lmhlo::LmhloDialect>();
    registry.addExtension(
        +[](MLIRContext *, onnx::OnnxDialect *dialect) { addReleasedOps(*dialect); });
  }

  bool hasWorkIn(const Survey &survey) const override { return survey.hasAnyOf({"lmhlo"}); }

  void addPasses(PipelineBuilder &passes) const override {
    passes.beginPhase("loops");
    passes.add("lhlo-legalize-to-parallel-loops");
    passes.add("canonicalize", PipelineBuilder::O0);
    passes.add("lhlo-scalarize-reducers");
    passes.add("schedule-parallel-loops", PipelineBuilder::O3);
  }
};

} // namespace

const FrontEnd &legacyFrontEnd() {
  static const LegacyFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
