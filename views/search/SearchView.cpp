#include "views/search/SearchView.h"

#include "views/frame/Controls.h"
#include "views/frame/NameShortener.h"
#include "views/frame/Theme.h"
#include "views/ir/FindBar.h"
#include "views/pipeline/Steps.h"

#include <QTreeWidget>

namespace stairwell {

SearchView::SearchView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Background),
      bar(new PatternBar(tr("Find in all stages"))), summary(makeDimLabel()),
      results(new QTreeWidget), placeholder(cover(results)) {
  setWindowTitle(tr("Search"));
  summary->setIndent(8);
  bar->addWidget(summary);
  makeFlat(results);
  results->setHeaderLabels({tr("Stage"), tr("Matches"), tr("Change"), tr("First match")});
  results->setColumnWidth(0, 20 * fontMetrics().height());
  results->setItemDelegateForColumn(0, new ShorteningDelegate(results));
  stack(this, {bar, results});

  connect(bar, &PatternBar::returnPressed, this, &View::invalidate);
  connect(results, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem *item) {
    if (!item)
      return;
    auto [stageIndex, span] = places[results->indexOfTopLevelItem(item)];
    Q_EMIT wantsText(stageIndex, span);
  });
  connect(&workbench.compilation, &Compilation::stateChanged, this, [this] {
    if (this->workbench.compilation.state() != Compilation::State::Running)
      invalidate();
  });
  channel.on<records::Matches>([this](const records::Matches &matches) { add(matches); });
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    placeholder->showMessage(tr("The search failed"), message);
  });
  connect(&channel, &Channel::finished, this, [this](bool succeeded) {
    if (succeeded && places.empty())
      placeholder->showMessage(tr("No stage has it"));
  });
}

void SearchView::begin(const records::FindRequest &request) {
  Q_EMIT wantsAttention();
  if (!request.pattern().empty()) {
    bar->setRequest(request);
    invalidate();
  }
  bar->begin({});
}

void SearchView::refresh() {
  channel.drop();
  QSignalBlocker quiet(results);
  results->clear();
  places.clear();
  lastCount = 0;
  firstStage.clear();
  summary->clear();
  records::FindRequest request = bar->request();
  if (request.pattern().empty())
    return placeholder->showMessage(tr("Where does it first appear?"),
                                    tr("Type an op, a type or a name, and press Enter."));
  for (const records::Stage &stage : workbench.compilation.stages())
    request.add_stages(stage.key());
  placeholder->showProgress(tr("Searching…"));
  channel.send(request);
}

void SearchView::add(const records::Matches &matches) {
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  auto stage = std::ranges::find(stages, matches.stage(), &records::Stage::key);
  if (stage == stages.end())
    return;
  const int change = matches.count() - std::exchange(lastCount, matches.count());
  if (matches.count() > 0) {
    firstStage = firstStage.isEmpty() ? stageTitle(*stage) : firstStage;
    summary->setText(tr("First in %1, last in %2").arg(firstStage, stageTitle(*stage)));
  }
  if (change == 0)
    return;
  placeholder->hide();
  places.emplace_back(stage->index(), matches.first());
  constexpr int longestExcerpt = 300;
  auto *item = new QTreeWidgetItem(
      results, {stageTitle(*stage), QLocale().toString(matches.count()),
                (change < 0 ? u'−' : u'+') + QLocale().toString(std::abs(change)),
                QString::fromStdString(matches.first_text()).simplified().left(longestExcerpt)});
  item->setForeground(2, change < 0 ? Theme::colors().removed : Theme::colors().added);
  item->setFont(3, Theme::codeFont());
}

} // namespace stairwell
