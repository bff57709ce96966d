#include "compiler_core/frontends/FrontEnd.h"

namespace stairwell {
namespace {

/// What JAX writes. Its ops are unregistered here, and StableHLO's own passes make linalg of them.
struct StablehloFrontEnd : FrontEnd {
  StablehloFrontEnd() : FrontEnd("stablehlo", 1) {}

  bool hasWorkIn(const Survey &survey) const override {
    return survey.hasAnyOf({"stablehlo", "chlo"});
  }

  void addPasses(PipelineBuilder &passes) const override {
    passes.add("stablehlo-to-linalg");
    passes.add("stablehlo-lower-rest");
    // JAX makes a function of every small step, and each call would copy its tensors.
    passes.add("inline");
  }

  ConstantOp constantOp() const override { return {"stablehlo.constant", "value"}; }
};

} // namespace

const FrontEnd &stablehloFrontEnd() {
  static const StablehloFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
