// The commands and the tool bar of ComparisonView.

#include "views/comparison/ComparisonView.h"

#include "views/frame/Chooser.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/profile/KernelChoice.h"

#include <QComboBox>
#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace stairwell {

QToolBar *ComparisonView::makeControls() {
  auto add = [this](const char *name, const QString &text, const QString &keys, auto run) {
    return workbench.commands.add(Menu::Pipeline, name, text, keys, this, run);
  };
  auto afterTyping = [this](void (ComparisonView::*act)()) {
    return [this, act] { workbench.withTypingApplied([this, act] { (this->*act)(); }); };
  };
  workbench.commands.addSeparator(Menu::Pipeline);
  keep = add("variants.keep", tr("&Keep as a Variant"), tr("Ctrl+K"),
             afterTyping(&ComparisonView::keepCurrent));
  keep->setIcon(Theme::icon("pin"));
  runBoth = add("variants.time", tr("Time by Turns"), tr("Ctrl+Shift+B"),
                afterTyping(&ComparisonView::timeByTurns));
  runBoth->setIcon(Theme::icon("run"));
  needVariants = {
      add("variants.compareIr", tr("Compare IR with Variant A"), tr("Ctrl+Shift+I"),
          [this] {
            comparesIrOnceCompiled = true;
            follow();
            compileNext();
          }),
      add("variants.use", tr("Go Back to a Variant…"), tr("Ctrl+Alt+K"),
          [this] {
            chooseVariant(tr("Use the pipeline, edits and target of"), [this](int position) {
              workbench.compilation.change(workbench.experiments.variants()[position].recipe(),
                                           tr("Use Variant"));
            });
          }),
      add("variants.rename", tr("Rename Variant A…"), tr("Shift+F2"), [this] { renameVariant(); }),
      add("variants.remove", tr("Delete Variant A…"), tr("Ctrl+Shift+F2"),
          [this] { removeVariant(); })};

  QToolBar *bar = makeToolBar();
  bar->addAction(keep);
  for (int side : {0, 1}) {
    QLabel *label = makeDimLabel(side == 0 ? "A" : "B");
    label->setContentsMargins(6, 0, 2, 0);
    choices[side] = new QComboBox;
    choices[side]->setObjectName(side == 0 ? "variantA" : "variantB");
    choices[side]->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choices[side]->setMinimumContentsLength(18);
    connect(choices[side], &QComboBox::activated, this, &ComparisonView::follow);
    bar->addWidget(label);
    bar->addWidget(choices[side]);
  }
  bar->addAction(runBoth);
  static_cast<QToolButton *>(bar->widgetForAction(runBoth))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  stop = bar->addAction(Theme::icon("cancel"), tr("Stop"), this, [this] {
    runChannel.cancel();
    follow();
  });
  auto *more = new QToolButton;
  more->setText(tr("Variants") + u"  "_s);
  more->setPopupMode(QToolButton::InstantPopup);
  more->addActions(needVariants);
  bar->addWidget(more);
  bar->addWidget(makeStretch());
  kernelChoice = new KernelChoice(workbench, *bar);
  return bar;
}

void ComparisonView::listVariants() {
  QStringList names;
  for (const records::Variant &variant : workbench.experiments.variants())
    names << QString::fromStdString(variant.name());
  for (QComboBox *box : choices) {
    const int chosen = box->currentIndex();
    const bool keepsChoice = box->count() == names.size() + 1;
    box->clear();
    box->addItems(names);
    box->addItem(tr("Current"));
    box->setCurrentIndex(keepsChoice ? chosen
                                     : std::max(0, box->count() - (box == choices[0] ? 2 : 1)));
  }
  follow();
}

void ComparisonView::keepCurrent() {
  Q_EMIT wantsAttention();
  Experiments &experiments = workbench.experiments;
  const records::Recipe recipe = workbench.compilation.recipe();
  if (experiments.find(recipe) < 0)
    experiments.keep(describeRecipe(workbench.compilation), recipe);
  choices[0]->setCurrentIndex(experiments.find(recipe));
  // A measure that the user has asked for is not dropped for this one.
  const records::Measures &known = *experiments.measuresOf(recipe);
  if (known.inputs().empty() && !runChannel.isBusy() &&
      workbench.compilation.state() == Compilation::State::Finished)
    runChannel.ask(requestFor(recipe), [&experiments, recipe](const records::Measures &found) {
      experiments.record(recipe, found);
    });
  follow();
}

void ComparisonView::chooseVariant(const QString &prompt, const std::function<void(int)> &use) {
  std::vector<Chooser::Choice> all;
  for (const records::Variant &variant : workbench.experiments.variants()) {
    const records::Measures &known = variant.measures();
    QStringList facts;
    if (known.has_profile())
      facts << tr("%L1 ms").arg(known.profile().total_ms(), 0, 'f', 3);
    if (known.has_pool_bytes())
      facts << tr("pool %1").arg(QLocale().formattedDataSize(known.pool_bytes()));
    all.push_back({QString::fromStdString(variant.name()), facts.join(u"  ·  "_s)});
  }
  new Chooser(this, prompt, all, use);
}

void ComparisonView::renameVariant() {
  const int position = choices[0]->currentIndex();
  if (position >= std::ssize(workbench.experiments.variants()))
    return;
  const QString name = QInputDialog::getText(this, tr("Rename Variant"), tr("Name:"),
                                             QLineEdit::Normal, choices[0]->currentText())
                           .simplified();
  if (!name.isEmpty() && position < std::ssize(workbench.experiments.variants()))
    workbench.experiments.rename(position, name);
}

void ComparisonView::removeVariant() {
  const int position = choices[0]->currentIndex();
  if (position >= std::ssize(workbench.experiments.variants()))
    return;
  QMessageBox question(QMessageBox::Question, tr("Delete Variant"),
                       tr("Delete %1, with its edits and measures?").arg(choices[0]->currentText()),
                       QMessageBox::Yes | QMessageBox::Cancel, this);
  question.setTextFormat(Qt::PlainText);
  if (question.exec() == QMessageBox::Yes)
    workbench.experiments.remove(position);
}

} // namespace stairwell
