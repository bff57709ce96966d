#include "compiler_core/session/Cut.h"

namespace stairwell {

llvm::Expected<Cut> compileToCut(const records::Recipe &recipe, Session &session,
                                 llvm::function_ref<int(const records::Pipeline &)> stepsBefore) {
  Cut cut;
  int64_t lastIndex = 0;
  auto onOpened = [&](const records::Opened &opened) {
    const auto &steps = opened.pipeline().steps();
    const auto firstAfter = steps.begin() + stepsBefore(opened.pipeline());
    lastIndex = opened.is_partial() ? INT32_MAX
                                    : std::count_if(steps.begin(), firstAfter,
                                                    [](auto &step) { return !step.disabled(); });
    cut.rest.mutable_steps()->Assign(firstAfter, steps.end());
  };
  if (llvm::Error error = session.compile(recipe, onOpened, [&](const records::Stage &stage) {
        cut.stage = stage;
        return stage.index() < lastIndex;
      }))
    return error;
  return cut;
}

} // namespace stairwell
