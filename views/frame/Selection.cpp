#include "views/frame/Selection.h"

#include "compiler_core/records/Lineage.pb.h"
#include "compiler_core/records/RewriteStages.h"
#include "views/frame/Text.h"

namespace stairwell {
namespace {

Selection::Pick pickOf(const std::string &stageKey, std::vector<int> ops) {
  std::ranges::sort(ops);
  ops.erase(std::unique(ops.begin(), ops.end()), ops.end());
  return ops.empty() ? Selection::Pick()
                     : Selection::Pick{.stage = stageKey, .ops = std::move(ops)};
}

} // namespace

Selection::Selection(Compilation &compilation, Workers &workers)
    : compilation(compilation), channel(workers, Lane::Query) {
  connect(&compilation, &Compilation::fileChanged, this, [this] {
    past.clear();
    future.clear();
    wantedIndex = 0;
    followStages();
    setPick({}, nullptr);
  });
  connect(&compilation, &Compilation::stagesChanged, this, &Selection::followStages);
}

const records::Stage *Selection::wholeStage() const {
  return index >= 0 && index < std::ssize(compilation.stages()) ? &compilation.stages()[index]
                                                                : nullptr;
}

void Selection::setStage(int stageIndex, std::optional<Rewrite> rewrite) {
  if (stageIndex < 0)
    return;
  if (stageIndex != index || rewrite != inside)
    remember();
  wantedIndex = stageIndex;
  inside = std::move(rewrite);
  wholeKey =
      stageIndex < std::ssize(compilation.stages()) ? compilation.stages()[stageIndex].key() : "";
  followStages();
}

void Selection::pickOps(std::vector<int> ops, const QObject *by) {
  pickOpsOf(key, std::move(ops), by);
}

void Selection::pickOpsOf(const std::string &stageKey, std::vector<int> ops, const QObject *by) {
  Pick pick = pickOf(stageKey, std::move(ops));
  if (pick == picked)
    return;
  remember();
  setPick(std::move(pick), by);
}

void Selection::followWith(const std::string &stageKey, std::vector<int> ops) {
  if (Pick pick = pickOf(stageKey, std::move(ops)); pick != picked)
    setPick(std::move(pick), nullptr);
}

void Selection::pickNode(const QString &name, const QObject *by) {
  if (compilation.stages().empty())
    return;
  remember();
  setPick({.stage = compilation.stages().front().key(), .node = name.toStdString()}, by);
}

records::LineageRequest Selection::lineageRequest(const std::vector<std::string> &targets) const {
  records::LineageRequest request;
  request.set_stage(picked.stage);
  request.mutable_ops()->Add(picked.ops.begin(), picked.ops.end());
  request.set_node(picked.node);
  for (const std::string &target : targets)
    request.add_targets(target);
  return request;
}

void Selection::remember() {
  constexpr size_t longestHistory = 200;
  if (index < 0)
    return;
  future.clear();
  past.push_back(here());
  if (past.size() > longestHistory)
    past.pop_front();
}

void Selection::travel(std::deque<Place> &from, std::deque<Place> &to) {
  if (from.empty())
    return;
  to.push_back(here());
  Place place = std::move(from.back());
  from.pop_back();
  wantedIndex = place.stageIndex;
  inside = place.rewrite;
  wholeKey = place.wholeKey;
  followStages();
  setPick(std::move(place.pick), nullptr);
}

void Selection::setPick(Pick pick, const QObject *by) {
  picked = std::move(pick);
  rootNodes.clear();
  guessed = false;
  resolvePick(by);
  Q_EMIT pickChanged();
  Q_EMIT nodesChanged();
}

void Selection::followStages() {
  index = std::min<int>(wantedIndex, std::ssize(compilation.stages()) - 1);
  if (!wholeStage() || wholeStage()->key() != wholeKey)
    inside.reset();
  partial = inside ? std::optional(stageAtRewrite(*wholeStage(), inside->number, inside->count))
                   : std::nullopt;
  std::string newKey = stage() ? stage()->key() : std::string();
  if (std::exchange(shownRewrite, inside) == inside && newKey == key)
    return;
  key = newKey;
  currentOps.clear();
  Q_EMIT stageChanged();
  resolvePick(nullptr);
}

void Selection::resolvePick(const QObject *by) {
  channel.drop();
  bool isKnown = picked.stage == key && picked.node.empty();
  currentOps = isKnown ? picked.ops : std::vector<int>();
  Q_EMIT opsChanged(by);
  if (picked.isEmpty() || key.empty())
    return;

  channel.ask(lineageRequest({key}), [this, isKnown, by](const records::Lineage &lineage) {
    rootNodes = toStringList(lineage.nodes());
    guessed = lineage.is_guess() && !isKnown;
    if (!isKnown && !lineage.stages().empty()) {
      currentOps.assign(lineage.stages(0).ops().begin(), lineage.stages(0).ops().end());
      Q_EMIT opsChanged(by);
    }
    Q_EMIT nodesChanged();
  });
}

} // namespace stairwell
