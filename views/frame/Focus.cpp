#include "views/frame/Focus.h"

using namespace Qt::StringLiterals;

namespace stairwell {

Focus::Focus(Compilation &compilation, Selection &selection, Workers &workers)
    : compilation(compilation), selection(selection), channel(workers, Lane::Background) {
  connect(&compilation, &Compilation::fileChanged, this, &Focus::widen);
  connect(&compilation, &Compilation::stateChanged, this, [this] {
    if (!chosen.isEmpty() && this->compilation.state() != Compilation::State::Running)
      ask({});
  });
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    widen();
    Q_EMIT failed(message);
  });
}

void Focus::narrow(std::function<void()> then) {
  if (selection.pick().isEmpty())
    return Q_EMIT failed(tr("select a node, an op, a buffer or a row of the profile first"));
  chosen = selection.pick();
  *request.mutable_pick() = selection.lineageRequest({});
  ask(std::move(then));
}

void Focus::ask(std::function<void()> then) {
  request.mutable_pick()->clear_targets();
  for (const records::Stage &stage : compilation.stages())
    request.mutable_pick()->add_targets(stage.key());
  channel.ask(request, [this, then = std::move(then)](records::Focus &reply) {
    found = std::move(reply);
    positions.clear();
    for (int position = 0; position < found.stages_size(); ++position)
      positions[found.stages(position).stage()] = position;
    Q_EMIT changed();
    if (then)
      then();
  });
}

void Focus::widen() {
  channel.drop();
  chosen = {};
  found.Clear();
  positions.clear();
  Q_EMIT changed();
}

QString Focus::title() const {
  if (!found.function().empty())
    return '@' + QString::fromStdString(found.function());
  if (found.nodes().empty())
    return tr("one kernel");
  const QString first = QString::fromStdString(found.nodes(0));
  return found.nodes_size() == 1 ? first
                                 : u"%1 + %2"_s.arg(first, QString::number(found.nodes_size() - 1));
}

const records::Focus::InStage *Focus::in(const std::string &stageKey) const {
  auto position = positions.find(stageKey);
  return position == positions.end() ? nullptr : &found.stages(position->second);
}

bool Focus::isTouchedBy(const records::Stage &stage) const {
  const records::Focus::InStage *own = in(stage.key());
  return !own || own->touched() || (stage.index() == 0 && !own->ops().empty());
}

bool Focus::hasAnyOf(const std::vector<std::string> &nodes) const {
  return !isOn() || std::ranges::find_first_of(nodes, found.nodes()) != nodes.end();
}

} // namespace stairwell
