// What the session answers about outside tools.

#include "compiler_core/engine/PassCatalog.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/engine/tool/ToolEngine.h"
#include "compiler_core/engine/tool/ToolPasses.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/errors/Files.h"

using namespace llvm;

namespace stairwell {

Expected<records::PassCatalog> Session::passes(const records::PassCatalogRequest &request) {
  records::PassCatalog catalog = makePassCatalog();
  // Stairwell's own passes are of use even if the tool is refused.
  if (auto tool = request.has_tool()
                      ? expectedToOptional(Tool::open(request.tool(), store, listener))
                      : std::nullopt)
    catalog.MergeFrom(tool->facts.catalog());
  return catalog;
}

Expected<records::Pipeline> Session::parse(const records::ParsePipelineRequest &request) {
  if (!request.has_tool())
    return request.is_for_tool() ? toolSteps(request.text()) : parsePipeline(request.text());
  Expected<Tool> tool = Tool::open(request.tool(), store, listener);
  return tool ? tool->parsePipeline(request.text()) : tool.takeError();
}

Expected<std::unique_ptr<ToolEngine>> Session::engineOf(const records::Tool &settings) {
  Expected<Tool> tool = Tool::open(settings, store, listener);
  if (!tool)
    return tool.takeError();
  return std::make_unique<ToolEngine>(std::move(*tool), store, reader);
}

} // namespace stairwell
