#include "app/worker/Handlers.h"

#include "app/painter/PlanPainter.h"
#include "compiler_core/engine/GivenSchedules.h"
#include "compiler_core/engine/edits/Attributes.h"
#include "compiler_core/records/Diff.pb.h"
#include "compiler_core/records/Edit.pb.h"
#include "compiler_core/records/Export.pb.h"
#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/records/PassCatalog.pb.h"
#include "compiler_core/records/Replies.h"
#include "compiler_core/records/Rewrites.pb.h"
#include "compiler_core/records/Run.pb.h"
#include "compiler_core/session/Experiments.h"
#include "compiler_core/session/Focusing.h"
#include "compiler_core/session/HotCode.h"
#include "compiler_core/session/MemoryPlans.h"
#include "compiler_core/session/MemoryTrades.h"
#include "compiler_core/session/Profiling.h"
#include "compiler_core/session/blame/Blame.h"
#include "compiler_core/session/blame/Probes.h"
#include "compiler_core/session/schedules/Tuning.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/TensorFiles.h"

namespace stairwell {
namespace {

using namespace records;

class Dispatch {
public:
  Dispatch(const google::protobuf::Any &body, SendReply send) : body(body), send(send) {}

  /// Calls `answer` if the request is a `Request`. It returns the reply, an llvm::Expected of it,
  /// or an llvm::Error if it sends its replies itself.
  template <typename Request, typename Answer>
  void on(Answer answer) {
    if (Request request; !outcome && body.UnpackTo(&request))
      outcome = reply<Request>(answer(request));
  }

  llvm::Error finish() {
    return outcome ? std::move(*outcome) : badInput("unknown request {0}", body.type_url());
  }

private:
  template <typename Request>
  static llvm::Error reply(llvm::Error error) {
    return error;
  }

  template <typename Request>
  llvm::Error reply(llvm::Expected<ReplyTo<Request>> message) const {
    if (message)
      send(*message);
    return message.takeError();
  }

  const google::protobuf::Any &body;
  SendReply send;
  std::optional<llvm::Error> outcome;
};

} // namespace

llvm::Error handleRequest(const google::protobuf::Any &body, Session &session, SendReply send) {
  Dispatch dispatch(body, send);
  dispatch.on<CompileRequest>([&](auto &request) {
    return session.compile(
        request.recipe(), send,
        [&](const Stage &stage) {
          send(stage);
          return true;
        },
        send);
  });
  dispatch.on<TextRequest>([&](auto &request) { return session.text(request.stage()); });
  dispatch.on<SymbolRequest>([&](auto &request) { return session.symbol(request); });
  dispatch.on<FindRequest>([&](auto &request) { return session.find(request, send); });
  dispatch.on<CheckRequest>([&](auto &request) { return session.check(request); });
  dispatch.on<EditBaseRequest>([&](auto &request) { return session.editBase(request.stage()); });
  dispatch.on<AttributesRequest>([&](auto &request) { return session.attributes(request); });
  dispatch.on<SetAttributeRequest>([&](auto &request) { return session.setAttributes(request); });
  dispatch.on<OpNamesRequest>([&](auto &) { return registeredOpNames(); });
  dispatch.on<FocusRequest>([&](auto &request) { return focus(request, session); });
  dispatch.on<DiffRequest>([&](auto &request) { return session.diff(request); });
  dispatch.on<RewritesRequest>([&](auto &request) { return session.rewrites(request.stage()); });
  dispatch.on<RemarksRequest>([&](auto &request) { return session.remarks(request); });
  dispatch.on<PatternHistoryRequest>([&](auto &request) { return session.patterns(request); });
  dispatch.on<LineageRequest>([&](auto &request) { return session.trace(request); });
  dispatch.on<PassCatalogRequest>([&](auto &request) { return session.passes(request); });
  dispatch.on<ParsePipelineRequest>([&](auto &request) { return session.parse(request); });
  dispatch.on<GraphRequest>([&](auto &request) { return session.graph(request); });
  dispatch.on<OpDetailsRequest>([&](auto &request) { return session.details(request); });
  dispatch.on<SaveTensorRequest>(
      [&](auto &save) { return writeTensor(save.path(), save.tensor()); });
  dispatch.on<RunRequest>([&](auto &request) { return session.run(request); });
  dispatch.on<ExportRequest>([&](auto &request) { return session.write(request); });
  dispatch.on<ProbeRequest>([&](auto &request) { return probe(session, request); });
  dispatch.on<FirstBadNodeRequest>(
      [&](auto &request) { return findFirstBadNode(session, request); });
  dispatch.on<BlameRequest>([&](auto &request) { return blame(session, request, send); });
  dispatch.on<ReduceRequest>([&](auto &request) { return reduce(session, request, send); });
  dispatch.on<MemoryRequest>([&](auto &request) { return memoryPlan(request, session); });
  dispatch.on<FrontierRequest>(
      [&](auto &request) { return measureFrontier(request, session, send); });
  dispatch.on<SaveMemoryPlanRequest>(
      [&](auto &save) { return saveMemoryPlan(save.plan(), save.file(), paintPlan); });
  dispatch.on<ProfileRequest>([&](auto &request) { return profile(request, session); });
  dispatch.on<MeasureRequest>([&](auto &request) { return measure(request, session); });
  dispatch.on<CompareRequest>([&](auto &request) { return compare(request, session); });
  dispatch.on<SaveProfileRequest>(
      [&](auto &save) { return saveChromeTrace(save.profile(), save.file()); });
  dispatch.on<SampleRequest>([&](auto &request) { return sample(request, session); });
  dispatch.on<HeatRequest>([&](auto &request) { return heatOf(request, session); });
  dispatch.on<SchedulesRequest>(
      [&](auto &request) { return listSchedules(request.recipe(), session); });
  dispatch.on<TrialRequest>([&](auto &request) { return trySchedule(request, session); });
  dispatch.on<TuneRequest>([&](auto &request) {
    return tune(request, session, send, [&](const Tuned &tuned) {
      send(tuned);
      return llvm::Error::success();
    });
  });
  dispatch.on<ReadSteeringRequest>([&](auto &request) { return readSteering(request.file()); });
  dispatch.on<SaveSteeringRequest>(
      [&](auto &save) { return saveSteering(save.steering(), save.file()); });
  return dispatch.finish();
}

} // namespace stairwell
