#include "views/history/HistoryView.h"

#include "compiler_core/records/Rewrites.pb.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include "compiler_core/records/StageSyntax.h"
#include <QHeaderView>
#include <QTreeWidget>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

enum Role { StageIndex = Qt::UserRole, FirstRewrite, RewriteCount };

} // namespace

HistoryView::HistoryView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Background),
      patternChannel(workbench.workers, Lane::Background), origin(makeLabel()),
      passes(new QTreeWidget), placeholder(new Placeholder(this)) {
  setWindowTitle(tr("History"));
  origin->setMargin(6);
  origin->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  makeFlat(passes);
  passes->setColumnCount(2);
  passes->setHeaderHidden(true);
  passes->header()->setStretchLastSection(false);
  passes->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  passes->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  stack(this, {origin, passes});

  connect(passes, &QTreeWidget::currentItemChanged, this, [&workbench](QTreeWidgetItem *item) {
    if (!item)
      return;
    std::optional<Selection::Rewrite> rewrite;
    if (item->parent())
      rewrite = {item->data(0, FirstRewrite).toInt(), item->data(0, RewriteCount).toInt(),
                 item->text(0)};
    workbench.selection.setStage(item->data(0, StageIndex).toInt(), rewrite);
  });
  connect(&channel, &Channel::failed, this,
          [this](const QString &message) { placeholder->showMessage(tr("No history"), message); });
  connect(&workbench.selection, &Selection::pickChanged, this, &View::invalidate);
  connect(&workbench.selection, &Selection::stageChanged, this, &HistoryView::markCurrentStage);
  connect(&workbench.compilation, &Compilation::stateChanged, this, [this] {
    if (this->workbench.compilation.state() != Compilation::State::Running)
      invalidate();
  });
}

void HistoryView::refresh() {
  channel.drop();
  patternChannel.drop();
  if (workbench.selection.pick().isEmpty())
    return placeholder->showMessage(
        tr("Nothing is selected"),
        tr("Click a line, a node or a buffer to list the passes that touched it."));
  std::vector<std::string> keys;
  for (const records::Stage &stage : workbench.compilation.stages())
    keys.push_back(stage.key());
  origin->setText(tr("Following it through the stages…"));
  passes->setEnabled(false);
  placeholder->hide();
  channel.ask(workbench.selection.lineageRequest(keys),
              [this, keys](const records::Lineage &lineage) {
                list(lineage);
                // This takes longer, since the passes are run again.
                records::PatternHistoryRequest request;
                *request.mutable_ops() = workbench.selection.lineageRequest(keys);
                patternChannel.ask(request, [this](const records::PatternHistory &history) {
                  addPatterns(history);
                });
              });
}

void HistoryView::list(const records::Lineage &lineage) {
  QStringList nodes = toStringList(lineage.nodes());
  origin->setText(lineage.is_guess() ? tr("A guess: these dumps have no locations")
                  : nodes.empty()    ? tr("The selected ops")
                                     : nodes.join(", "));
  origin->setToolTip(plainToolTip(nodes.join('\n')));

  QSignalBlocker quiet(passes);
  passes->clear();
  passes->setEnabled(true);
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  bool existed = false;
  for (int index = 0; index < std::min<int>(lineage.stages_size(), stages.size()); ++index) {
    const records::RelatedOps &related = lineage.stages(index);
    if (related.is_unknown())
      continue;
    bool exists = !related.ops().empty();
    if (std::exchange(existed, exists) == exists && !(exists && related.touched()))
      continue;
    QString size =
        syntaxOf(stages[index].kind()) == Syntax::Mlir ? tr("ops: %L1") : tr("lines: %L1");
    auto *item = new QTreeWidgetItem(passes, {QString::fromStdString(stages[index].pass()),
                                              exists ? size.arg(related.ops_size()) : tr("gone")});
    item->setData(0, StageIndex, index);
    item->setForeground(1, Theme::colors().dimText);
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  }
  markCurrentStage();
}

void HistoryView::addPatterns(const records::PatternHistory &history) {
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  for (int row = 0; row < passes->topLevelItemCount(); ++row) {
    QTreeWidgetItem *pass = passes->topLevelItem(row);
    int index = pass->data(0, StageIndex).toInt();
    for (const records::PatternHistory::Use &use : history.uses()) {
      if (index >= std::ssize(stages) || use.stage() != stages[index].key())
        continue;
      auto *item =
          new QTreeWidgetItem(pass, {QString::fromStdString(use.pattern()),
                                     use.times() > 1 ? u"× %L1"_s.arg(use.times()) : QString()});
      item->setData(0, StageIndex, index);
      item->setData(0, FirstRewrite, use.first());
      item->setData(0, RewriteCount, use.rewrites());
      for (int column : {0, 1})
        item->setForeground(column, Theme::colors().dimText);
      item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
  }
  passes->expandAll();
}

void HistoryView::markCurrentStage() {
  if (workbench.selection.rewrite() && passes->currentItem() && passes->currentItem()->parent() &&
      passes->currentItem()->data(0, StageIndex) == workbench.selection.stageIndex())
    return;
  QSignalBlocker quiet(passes);
  QTreeWidgetItem *latest = nullptr;
  for (int row = 0; row < passes->topLevelItemCount(); ++row)
    if (passes->topLevelItem(row)->data(0, StageIndex).toInt() <= workbench.selection.stageIndex())
      latest = passes->topLevelItem(row);
  passes->setCurrentItem(latest);
}

} // namespace stairwell
