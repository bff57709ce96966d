#include "views/pipeline/RewriteBar.h"

#include "views/frame/Controls.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QStatusTipEvent>

using namespace Qt::StringLiterals;

namespace stairwell {

RewriteBar::RewriteBar(OpenPass &pass, Selection &selection, Commands &commands)
    : pass(pass), selection(selection), patterns(new QComboBox), words(new QLineEdit),
      cycle(makeProblemLabel()) {
  patterns->setObjectName("rewrites.patterns");
  patterns->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  patterns->setMaxVisibleItems(24);
  words->setObjectName("rewrites.words");
  words->setPlaceholderText(tr("Pattern, op or node"));
  words->setClearButtonEnabled(true);
  cycle->setObjectName("rewrites.cycle");
  auto *grid = new QGridLayout(this);
  grid->setContentsMargins(6, 4, 6, 4);
  grid->addWidget(cycle, 0, 0, 1, 2);
  grid->addWidget(patterns, 1, 0);
  grid->addWidget(words, 1, 1);
  grid->setColumnStretch(0, 1);
  grid->setColumnStretch(1, 1);
  hide();
  addCommands(commands);

  auto filter = [this] {
    QScopedValueRollback filtering(isFiltering, true);
    this->pass.filter(patterns->currentData().toString(), words->text());
  };
  connect(patterns, &QComboBox::currentIndexChanged, this, filter);
  connect(words, &QLineEdit::textChanged, this, filter);
  connect(&pass, &OpenPass::changed, this, &RewriteBar::fill);
  connect(&pass, &OpenPass::failed, this, &RewriteBar::say);
  connect(&pass, &OpenPass::exhausted, this,
          [this] { say(tr("There is no further such rewrite.")); });
}

void RewriteBar::addCommands(Commands &commands) {
  commands.addSeparator(Menu::Go);
  auto add = [&](const char *name, const QString &text, const QString &keys, auto run) {
    return commands.add(Menu::Go, u"rewrite."_s + name, text, keys, this, run);
  };
  QList<QAction *> ofPass{
      add("open", tr("Open or Close the Pass"), tr("Alt+Return"),
          [this] {
            selection.stageIndex() == pass.stageIndex() ? pass.close()
                                                        : pass.open(selection.stageIndex());
          }),
      add("previous", tr("Previous Rewrite"), tr("Alt+Shift+Up"), [this] { pass.step(-1); }),
      add("next", tr("Next Rewrite"), tr("Alt+Shift+Down"), [this] { pass.step(1); })};
  QList<QAction *> ofPick{add("previousOfSelection", tr("Previous Rewrite of the Selection"),
                              tr("Alt+Shift+PgUp"), [this] { pass.seekSelection(-1); }),
                          add("nextOfSelection", tr("Next Rewrite of the Selection"),
                              tr("Alt+Shift+PgDown"), [this] { pass.seekSelection(1); })};
  auto enable = [this, ofPass, ofPick] {
    bool canOpen = selection.stage() && OpenPass::canOpen(*selection.stage());
    for (QAction *action : ofPass)
      action->setEnabled(canOpen);
    for (QAction *action : ofPick)
      action->setEnabled(canOpen && !selection.pick().isEmpty());
  };
  connect(&selection, &Selection::stageChanged, this, enable);
  connect(&selection, &Selection::pickChanged, this, enable);
  enable();
}

void RewriteBar::fill() {
  if (isFiltering)
    return;
  setVisible(pass.stageIndex() >= 0);
  const QSignalBlocker quietPatterns(patterns), quietWords(words);
  int count = pass.record().rewrites_size();
  if (count == 0)
    words->clear();
  QVariant chosen = patterns->currentData();
  patterns->clear();
  patterns->addItem(count == 0 ? tr("Replaying the pass…") : tr("All patterns (%L1)").arg(count));
  for (const OpenPass::Count &each : pass.counts())
    patterns->addItem(tr("%1 (%L2)").arg(each.pattern).arg(each.times), each.pattern);
  patterns->setCurrentIndex(std::max(0, patterns->findData(chosen)));
  patterns->view()->setMinimumWidth(patterns->view()->sizeHintForColumn(0) + 24);
  cycle->setText(QString::fromStdString(pass.record().cycle()));
  cycle->setVisible(!cycle->text().isEmpty());
}

void RewriteBar::say(const QString &message) {
  QStatusTipEvent tip(message);
  QApplication::sendEvent(window(), &tip);
}

} // namespace stairwell
