#include "views/recipe/RecipeControls.h"

#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/pipeline/Steps.h"
#include "views/recipe/TargetDialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QStatusTipEvent>
#include <QToolBar>
#include <QToolButton>

namespace stairwell {
namespace {

QString quotedForShell(QString word) {
  static const QRegularExpression plain(R"(\A[A-Za-z0-9_@%+=:,./-]+\z)");
  return plain.match(word).hasMatch() ? word : '\'' + word.replace('\'', R"('\'')") + '\'';
}

} // namespace

RecipeControls::RecipeControls(Workbench &workbench, QWidget *window,
                               std::function<QString()> workspaceFile)
    : QObject(window), workbench(workbench), workspaceFile(std::move(workspaceFile)),
      presets(new QComboBox), entries(new QComboBox) {
  Commands &commands = workbench.commands;
  commands.addSeparator(Menu::Pipeline);
  commands.add(Menu::Pipeline, "recipe.O3", tr("Use -O3, the Tuned Pipeline"), tr("Ctrl+Alt+3"),
               this, [this] { choosePreset(O3); });
  commands.add(Menu::Pipeline, "recipe.O0", tr("Use -O0, Plain Loops"), tr("Ctrl+Alt+0"), this,
               [this] { choosePreset(O0); });
  commands.add(Menu::Pipeline, "recipe.runLine", tr("Use the File's RUN Line or Script"),
               tr("Ctrl+Alt+1"), this, [this] { choosePreset(RunLine); });
  target = commands.add(
      Menu::Pipeline, "recipe.target", tr("&Sizes and Target…"), tr("Ctrl+T"), this,
      [window, &workbench] { (new TargetDialog(window, workbench.compilation))->open(); });
  target->setIcon(Theme::icon("target"));
  commands.add(Menu::Pipeline, "recipe.copyCommand", tr("Copy &Command Line"), tr("Ctrl+Shift+C"),
               this, [this] { this->workbench.withTypingApplied([this] { copyCommandLine(); }); });

  presets->setObjectName("presets");
  presets->setToolTip(tr("The pipeline"));
  entries->setObjectName("entries");
  entries->setToolTip(tr("The function to compile"));
  for (QComboBox *box : {presets, entries}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setFocusPolicy(Qt::TabFocus);
  }
  entries->setMaxVisibleItems(30);
  connect(presets, &QComboBox::activated, this,
          [this] { choosePreset(static_cast<Preset>(presets->currentData().toInt())); });
  connect(entries, &QComboBox::activated, this, &RecipeControls::chooseEntry);
  for (auto changed : {&Compilation::recipeChanged, &Compilation::openedChanged})
    connect(&workbench.compilation, changed, this, &RecipeControls::update);
}

void RecipeControls::addTo(QToolBar &bar) {
  presetsInBar = bar.addWidget(presets);
  entriesInBar = bar.addWidget(entries);
  bar.addAction(target);
  qobject_cast<QToolButton *>(bar.widgetForAction(target))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  update();
}

RecipeControls::Preset RecipeControls::currentPreset() const {
  const Compilation &compilation = workbench.compilation;
  const records::Recipe &recipe = compilation.recipe();
  if (!recipe.has_pipeline() || recipe.follows_level())
    return recipe.level() == records::Recipe::O0 ? O0 : O3;
  return usesRunLine(compilation) ? RunLine : Custom;
}

void RecipeControls::choosePreset(Preset preset) {
  if (preset == Custom)
    return;
  records::Recipe recipe = workbench.compilation.recipe();
  if (preset == RunLine)
    usePasses(recipe, workbench.compilation.opened().run_line());
  else
    useLevel(recipe, preset == O0 ? records::Recipe::O0 : records::Recipe::O3);
  workbench.compilation.change(recipe, tr("Choose Pipeline"));
}

void RecipeControls::chooseEntry(int index) {
  const records::Opened &opened = workbench.compilation.opened();
  records::Recipe recipe = workbench.compilation.recipe();
  records::Opened::Entry whole;
  whole.set_function(wholeFile);
  changeEntry(recipe, entryOf(recipe, opened),
              index < opened.entries_size() ? opened.entries(index) : whole);
  workbench.compilation.change(recipe, tr("Choose Function"));
}

void RecipeControls::copyCommandLine() {
  const Compilation &compilation = workbench.compilation;
  QStringList arguments = toStringList(compilation.opened().arguments());
  // No option says an edit, schedules, or the inputs that the code was compiled for.
  if (hasEdits(compilation.recipe().pipeline()) ||
      !compilation.recipe().steering().schedules().empty() || compilation.recipe().has_inputs()) {
    arguments = arguments.filter(QRegularExpression(R"(\A--load-\w+-plugin=)"));
    arguments.prepend(workspaceFile());
    if (arguments.front().isEmpty())
      return;
  }
  QStringList words{"stairwell-cli", "ir"};
  for (const QString &argument : arguments)
    words << quotedForShell(argument);
  words << "--after" << QString::number(std::max(0, workbench.selection.stageIndex()));
  if (const auto &rewrite = workbench.selection.rewrite())
    words << "--rewrite" << QString::number(rewrite->number);
  QApplication::clipboard()->setText(words.join(' '));
  QStatusTipEvent message(tr("Copied the command line."));
  QApplication::sendEvent(parent(), &message);
}

void RecipeControls::update() {
  const Compilation &compilation = workbench.compilation;
  const records::Opened &opened = compilation.opened();
  bool isOpen = !compilation.recipe().file().empty();
  bool isCompiled = isOpen && opened.format() != records::Opened::DUMPS &&
                    opened.format() != records::Opened::FOREIGN;
  bool hasRunLine = !opened.run_line().steps().empty();
  for (const char *name : {"recipe.O3", "recipe.O0", "recipe.target"})
    workbench.commands.find(name)->setEnabled(isCompiled);
  workbench.commands.find("recipe.runLine")->setEnabled(hasRunLine);
  workbench.commands.find("recipe.copyCommand")->setEnabled(isOpen);
  QString described = describeTarget(compilation.recipe());
  target->setIconText(described.isEmpty() ? tr("Sizes and target")
                                          : described.left(60).simplified().replace('&', "&&"));

  presets->clear();
  presets->addItem(tr("-O3  tuned"), O3);
  presets->addItem(tr("-O0  plain loops"), O0);
  if (hasRunLine)
    presets->addItem(opened.is_script() ? tr("Transform script") : tr("RUN line"), RunLine);
  if (currentPreset() == Custom)
    presets->addItem(tr("Your pipeline"), Custom);
  presets->setCurrentIndex(presets->findData(currentPreset()));
  presets->setEnabled(isCompiled);

  entries->clear();
  for (const records::Opened::Entry &entry : opened.entries()) {
    QString name = QString::fromStdString(entry.function());
    bool isRepeated = std::ranges::count(opened.entries(), entry.function(),
                                         &records::Opened::Entry::function) > 1;
    entries->addItem(name.isEmpty() ? tr("part %1").arg(entry.part() + 1)
                     : isRepeated
                         ? tr("@%1 in part %2").arg(name, QString::number(entry.part() + 1))
                         : '@' + name);
    bool isFirstOfPart =
        entries->count() == 1 || opened.entries(entries->count() - 2).part() != entry.part();
    if (entry.part() == opened.part() &&
        (isFirstOfPart || entry.function() == opened.signature().function()))
      entries->setCurrentIndex(entries->count() - 1);
  }
  if (entries->count() > 1)
    entries->addItem(tr("The whole file"));
  if (compilation.recipe().function() == wholeFile)
    entries->setCurrentIndex(entries->count() - 1);
  if (!entriesInBar)
    return;
  entriesInBar->setVisible(entries->count() > 1);
  presetsInBar->setVisible(isCompiled);
  target->setVisible(isCompiled);
}

} // namespace stairwell
