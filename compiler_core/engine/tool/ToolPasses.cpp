#include "compiler_core/engine/tool/ToolPasses.h"

#include "compiler_core/engine/Steps.h"

namespace stairwell {

records::Pipeline toolSteps(std::string_view text) {
  records::Pipeline pipeline;
  for (const std::string &pass : splitPipeline(text)) {
    records::Step &step = *pipeline.add_steps();
    step.set_pass(pass);
    step.set_by_tool(true);
  }
  return pipeline;
}

} // namespace stairwell
