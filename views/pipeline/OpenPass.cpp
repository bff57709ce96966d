#include "views/pipeline/OpenPass.h"

#include "views/pipeline/Steps.h"

#include <algorithm>

namespace stairwell {

OpenPass::OpenPass(Workbench &workbench)
    : compilation(workbench.compilation), selection(workbench.selection), focus(workbench.focus),
      channel(workbench.workers, Lane::Background), pickBefore(selection, workbench.workers) {
  connect(&focus, &Focus::changed, this, [this] { filter(wantedPattern, wantedWords); });
  connect(&compilation, &Compilation::stagesChanged, this, [this] {
    const std::vector<records::Stage> &stages = compilation.stages();
    if (stage && (stageIndex() >= std::ssize(stages) || stages[stageIndex()].key() != stage->key()))
      close();
  });
  connect(&compilation, &Compilation::recipeChanged, this, &OpenPass::close);
  connect(&selection, &Selection::stageChanged, this, &OpenPass::followSelection);
  connect(&pickBefore, &PickInStage::arrived, this, &OpenPass::resumeSeeking);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    close();
    Q_EMIT failed(message);
  });
  connect(&channel, &Channel::finished, this, &OpenPass::resumeSeeking);
}

bool OpenPass::canOpen(const records::Stage &stage) {
  return stage.has_step() && stage.changed() && !isEdit(stage) && stage.pass() != "import";
}

void OpenPass::open(int index, int rewrite) {
  if (index < 0 || index >= std::ssize(compilation.stages()) ||
      !canOpen(compilation.stages()[index]))
    return;
  if (index != stageIndex())
    close();
  records::RewritesRequest request;
  request.set_stage(compilation.stages()[index].key());
  channel.ask(request, [this, rewrite](records::Rewrites &found) {
    Q_EMIT aboutToChange();
    all = std::move(found);
    list();
    if (rewrite > 0)
      goTo(std::min(rewrite, all.rewrites_size()));
  });
  Q_EMIT aboutToChange();
  stage = compilation.stages()[index];
  list();
}

void OpenPass::close() {
  if (!stage)
    return;
  Q_EMIT aboutToChange();
  channel.drop();
  int index = std::exchange(stage, std::nullopt)->index();
  all.Clear();
  wantedPattern.clear();
  wantedWords.clear();
  seeking = 0;
  list();
  if (selection.rewrite() && selection.stageIndex() == index)
    selection.setStage(index);
}

// Blame, History and the way back lead into passes too.
void OpenPass::followSelection() {
  if (selection.rewrite() && selection.stageIndex() != stageIndex())
    open(selection.stageIndex());
}

QString OpenPass::patternOf(int rewrite) const {
  return QString::fromStdString(all.names(all.rewrites(rewrite - 1).pattern()));
}

QString OpenPass::rootOf(int rewrite) const {
  return QString::fromStdString(all.names(all.rewrites(rewrite - 1).root()));
}

QStringList OpenPass::nodesOf(int rewrite) const {
  QStringList nodes;
  for (int node : all.rewrites(rewrite - 1).nodes())
    nodes << QString::fromStdString(all.names(node));
  return nodes;
}

std::vector<OpenPass::Count> OpenPass::counts() const {
  std::map<int, int> times;
  for (const records::Rewrites::Rewrite &rewrite : all.rewrites())
    ++times[rewrite.pattern()];
  std::vector<Count> counts;
  counts.reserve(times.size());
  for (auto [name, count] : times)
    counts.push_back({QString::fromStdString(all.names(name)), count});
  std::ranges::sort(counts, std::greater(),
                    [](const Count &each) { return std::tie(each.times, each.pattern); });
  return counts;
}

void OpenPass::filter(const QString &pattern, const QString &words) {
  Q_EMIT aboutToChange();
  wantedPattern = pattern;
  wantedWords = words.trimmed();
  list();
}

void OpenPass::list() {
  std::vector<bool> hasWords;
  for (const std::string &name : all.names())
    hasWords.push_back(QString::fromStdString(name).contains(wantedWords, Qt::CaseInsensitive));
  const std::string pattern = wantedPattern.toStdString();
  const records::Focus::InStage *kernel = stage ? focus.in(stage->previous()) : nullptr;
  auto isInFocus = [&](int op) { return std::ranges::binary_search(kernel->ops(), op); };
  shown.clear();
  for (int number = 1; number <= all.rewrites_size(); ++number) {
    const records::Rewrites::Rewrite &rewrite = all.rewrites(number - 1);
    if ((!kernel || std::ranges::any_of(rewrite.ops(), isInFocus)) &&
        (pattern.empty() || all.names(rewrite.pattern()) == pattern) &&
        (hasWords[rewrite.pattern()] || hasWords[rewrite.root()] ||
         std::ranges::any_of(rewrite.nodes(), [&](int node) -> bool { return hasWords[node]; })))
      shown.push_back(number);
  }
  Q_EMIT changed();
}

void OpenPass::show(int rewrite) {
  selection.setStage(stageIndex(),
                     Selection::Rewrite{rewrite, all.rewrites_size(), patternOf(rewrite)});
}

void OpenPass::goTo(int rewrite) {
  if (rewrite < 1 || rewrite > all.rewrites_size())
    return;
  show(rewrite);
  if (!selection.pick().isEmpty() && selection.pick() != ownPick)
    return;
  const auto &ops = all.rewrites(rewrite - 1).ops();
  selection.followWith(stage->previous(), {ops.begin(), ops.end()});
  ownPick = selection.pick();
}

int OpenPass::position(int direction) const {
  return selection.rewrite() ? selection.rewrite()->number
         : direction > 0     ? 0
                             : all.rewrites_size() + 1;
}

void OpenPass::step(int direction) {
  if (selection.stageIndex() != stageIndex() || isLoading())
    return open(selection.stageIndex(), direction > 0 ? 1 : INT_MAX);
  auto next = direction > 0 ? std::ranges::upper_bound(shown, position(direction))
                            : std::ranges::lower_bound(shown, position(direction));
  if (next == (direction > 0 ? shown.end() : shown.begin()))
    Q_EMIT exhausted();
  else
    goTo(direction > 0 ? *next : next[-1]);
}

void OpenPass::seekSelection(int direction) {
  if (selection.stageIndex() != stageIndex())
    open(selection.stageIndex());
  seeking = direction;
  resumeSeeking();
}

void OpenPass::resumeSeeking() {
  if (seeking == 0 || !stage || isLoading())
    return;
  const std::vector<int> &ops = pickBefore.opsIn(stage->previous());
  if (pickBefore.isWaiting())
    return;
  int direction = std::exchange(seeking, 0);
  for (int number = position(direction) + direction; number >= 1 && number <= all.rewrites_size();
       number += direction)
    if (std::ranges::any_of(all.rewrites(number - 1).ops(),
                            [&](int op) { return std::ranges::binary_search(ops, op); }))
      return show(number);
  Q_EMIT exhausted();
}

} // namespace stairwell
