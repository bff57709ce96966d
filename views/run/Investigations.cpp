#include "views/run/Investigations.h"

#include "compiler_core/records/Blame.pb.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "views/frame/Text.h"

namespace stairwell {

Investigations::Investigations(RunController &runs, Compilation &compilation, Selection &selection)
    : runs(runs), compilation(compilation), selection(selection) {
  connect(&compilation, &Compilation::fileChanged, this, [] { protectInputs("reference", {}); });
  runs.on<records::StageError>([&compilation](records::StageError &error) {
    std::map<std::string, Compilation::Verdict> verdicts = compilation.verdicts();
    verdicts[error.stage()] = {
        !error.failure().empty() ? tr("fails")
        : error.agrees()         ? tr("right")
                                 : tr("off by %L1").arg(error.largest_absolute_error(), 0, 'g', 2)};
    compilation.setVerdicts(std::move(verdicts));
  });
}

template <typename Request>
Request Investigations::newRequest() const {
  const RunSettings settings = runs.settings();
  Request request;
  *request.mutable_recipe() = compilation.recipe();
  *request.mutable_inputs() = settings.inputs;
  if constexpr (requires { request.tolerance(); })
    request.set_tolerance(settings.tolerance.relative);
  return request;
}

template <typename Request, typename Handler>
void Investigations::ask(const Request &request, const QString &doing, Handler handle) {
  runs.ask(request, doing, [this, handle](records::ReplyTo<Request> &reply) {
    Q_EMIT runs.statusChanged({});
    handle(reply);
  });
}

void Investigations::probe() {
  const Selection::Pick &pick = selection.pick();
  if (pick.isEmpty())
    return Q_EMIT found(tr("Select a node, an op or a buffer to probe."));
  auto request = newRequest<records::ProbeRequest>();
  request.set_stage(pick.stage);
  request.mutable_ops()->Assign(pick.ops.begin(), pick.ops.end());
  if (!pick.node.empty())
    request.add_nodes(pick.node);
  ask(request, tr("Compiling with the probe…"), [this](records::Probed &reply) {
    Q_EMIT probed(*reply.mutable_tensors(), {});
    if (!reply.unfused_nodes().empty())
      Q_EMIT found(tr("The probe prevented a fusion: %1 would otherwise have no tensor of its own.")
                       .arg(toStringList(reply.unfused_nodes()).join(", ")));
  });
}

void Investigations::findBadNode(const QString &referenceValues) {
  auto request = newRequest<records::FirstBadNodeRequest>();
  request.set_reference_file(referenceValues.toStdString());
  protectInputs("reference", {request.reference_file()});
  ask(request, tr("Checking every node…"), [this, referenceValues](records::FirstBadNode &bad) {
    if (bad.node().empty())
      return Q_EMIT found(referenceValues.isEmpty()
                              ? tr("No node yields NaN or infinity.")
                              : tr("Every node agrees with its reference values."));
    QString node = QString::fromStdString(bad.node());
    google::protobuf::RepeatedPtrField<records::Tensor> values;
    values.Add(std::move(*bad.mutable_values()));
    Q_EMIT probed(values, tr("first bad node"));
    Q_EMIT found(
        tr("The first bad node is %1: %2").arg(node, QString::fromStdString(bad.symptom())));
    selection.pickNode(node, this);
  });
}

/// Later stages are wrong too, through no fault of theirs.
void Investigations::markCulprit(const records::Blame &blame) {
  if (blame.index() >= std::ssize(compilation.stages()))
    return;
  std::map<std::string, Compilation::Verdict> verdicts = compilation.verdicts();
  Compilation::Verdict &own = verdicts[compilation.stages()[blame.index()].key()];
  own = {own.text.isEmpty() ? tr("wrong") : own.text, true};
  compilation.setVerdicts(std::move(verdicts));
}

void Investigations::blame() {
  compilation.setVerdicts({});
  auto request = newRequest<records::BlameRequest>();
  for (const QString &file : runs.expectedOutputs())
    request.add_expected_files(file.toStdString());
  ask(request, tr("Bisecting the pipeline…"), [this](records::Blame &blame) {
    if (blame.pass().empty())
      return Q_EMIT found(blame.symptom().empty()
                              ? tr("No pass is to blame: the outputs agree with those of -O0.")
                              : tr("No pass is found to blame, but no way of compiling gives the "
                                   "expected outputs: %1")
                                    .arg(QString::fromStdString(blame.symptom())));
    markCulprit(blame);
    std::optional<Selection::Rewrite> rewrite;
    if (blame.rewrite() > 0)
      rewrite = {blame.rewrite(), blame.rewrites(), QString::fromStdString(blame.pattern())};
    QString text = tr("%1 (stage %2) is to blame: %3")
                       .arg(QString::fromStdString(blame.pass()), QString::number(blame.index()),
                            QString::fromStdString(blame.symptom()));
    if (rewrite)
      text +=
          "\n" + tr("The first wrong rewrite: %L1, %2").arg(rewrite->number).arg(rewrite->pattern);
    if (!blame.nodes().empty()) {
      text +=
          "\n" + tr("The first node that differs: %1").arg(toStringList(blame.nodes()).join(", "));
      selection.pickNode(QString::fromStdString(blame.nodes(0)), this);
    }
    selection.setStage(blame.index(), rewrite);
    Q_EMIT blamed(text);
  });
}

void Investigations::reduceInto(const QString &folder) {
  records::ReduceRequest request;
  *request.mutable_fault() = newRequest<records::BlameRequest>();
  request.set_folder(folder.toStdString());
  ask(request, tr("Reducing…"), [this](records::Reduced &reply) {
    markCulprit(reply.blame());
    Q_EMIT reduced(tr("%n op(s) still show the fault:", nullptr, reply.ops()) + " " +
                       QString::fromStdString(reply.file()),
                   QString::fromStdString(reply.command()));
  });
}

} // namespace stairwell
