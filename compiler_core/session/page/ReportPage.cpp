// The page is Report.html, with its data in place of a mark. All of that data is compressed JSON in
// base 64, so nothing from the model can be taken for markup, and a stage is unpacked when shown.

#include "compiler_core/session/page/ReportPage.h"

#include "compiler_core/engine/Steps.h"
#include "compiler_core/records/Diff.pb.h"
#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/session/MemoryPlans.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Utf8.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr char pageTemplate[] = {
#embed "Report.html"
    , 0};
constexpr StringLiteral dataMark = "<!-- data -->";

std::string dataElement(const Twine &id, const json::Value &value) {
  SmallVector<uint8_t, 0> packed;
  compression::zlib::compress(arrayRefFromStringRef(formatv("{0}", value).str()), packed);
  return formatv("<script type=\"text/plain\" id=\"{0}\">{1}</script>\n", id.str(),
                 encodeBase64(packed));
}

/// With its diff against the stage before, where both are of one language.
Expected<json::Value> contentOf(const records::Stage &stage, const records::Stage *before,
                                Session &session) {
  Expected<records::StageText> text = session.text(stage.key());
  if (!text)
    return text.takeError();
  json::Object content{{"text", validUtf8(text->text())}};
  if (!before || before->kind() != stage.kind())
    return content;
  records::DiffRequest request;
  request.set_left(before->key());
  request.set_right(stage.key());
  Expected<records::Diff> diff = session.diff(request);
  if (!diff)
    return diff.takeError();
  content["left"] = json::Array(diff->left_lines());
  content["right"] = json::Array(diff->right_lines());
  content["changes"] = json::Array(diff->changes());
  return content;
}

/// A picture needs IR that makes sense, which the subject of a report may not be.
json::Value pictureOrReason(Expected<std::string> svg) {
  return svg ? json::Object{{"svg", validUtf8(*svg)}}
             : json::Object{{"reason", validUtf8(toString(svg.takeError()))}};
}

Expected<std::string> drawGraph(const records::Stage &stage, Session &session) {
  const ScratchFolder folder;
  records::GraphRequest request;
  request.set_stage(stage.key());
  request.set_output(folder.path() + "/graph.svg");
  if (Error error =
          folder.failure() ? toError(folder.failure()) : session.graph(request).takeError())
    return error;
  auto file = readFile(request.output());
  if (!file)
    return file.takeError();
  return (*file)->getBuffer().str();
}

Expected<std::string> drawPool(const records::Stage &stage, Session &session) {
  records::MemoryRequest request;
  request.set_stage(stage.key());
  Expected<records::MemoryPlan> plan = memoryPlan(request, session);
  if (!plan)
    return plan.takeError();
  if (plan->buffers().empty() || !session.planPainter)
    return badInput("there are no intermediate buffers to show");
  return session.planPainter(*plan, "pool.svg");
}

} // namespace

Expected<records::Exported> writeReportPage(Session &session,
                                            const records::ExportRequest &request) {
  Expected<std::vector<records::Stage>> stages = session.stagesTo(request.stage());
  if (!stages)
    return stages.takeError();
  std::string data;
  json::Array rows;
  const records::Stage *shown = nullptr;
  for (const records::Stage &stage : *stages) {
    session.observer().begin("writing the stage " + stage.pass());
    const records::Stage *before = shown;
    const bool isNew = !before || before->content() != stage.content();
    if (isNew) {
      Expected<json::Value> content = contentOf(*(shown = &stage), before, session);
      if (!content)
        return content.takeError();
      data += dataElement("stage-" + Twine(stage.index()), *content);
    }
    rows.push_back(json::Object{{"pass", validUtf8(stage.pass())},
                                {"summary", validUtf8(stage.summary())},
                                {"ops", stage.ops()},
                                {"changed", isNew},
                                {"content", shown->index()}});
  }
  data += dataElement("graph", pictureOrReason(drawGraph(stages->front(), session)));
  data += dataElement("pool", pictureOrReason(drawPool(stages->back(), session)));
  data += dataElement(
      "outline", json::Object{{"title", validUtf8(sys::path::filename(request.recipe().file()))},
                              {"pipeline", validUtf8(pipelineText(request.pipeline()))},
                              {"stages", std::move(rows)}});

  const auto [head, tail] = StringRef(pageTemplate).split(dataMark);
  if (Error error =
          writeFile(request.path(), [&](raw_ostream &out) { out << head << data << tail; }))
    return error;
  records::Exported exported;
  exported.add_files(request.path());
  return exported;
}

} // namespace stairwell
