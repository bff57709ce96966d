#include "app/window/FocusControls.h"

#include "views/frame/Banner.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include <QToolBar>
#include <QToolButton>

namespace stairwell {

FocusControls::FocusControls(Workbench &workbench, Banner &offer, QObject *parent)
    : QObject(parent), workbench(workbench) {
  Focus &focus = workbench.focus;
  Commands &commands = workbench.commands;
  narrow = commands.add(Menu::Go, "focus.narrow", tr("Focus on This &Kernel"), tr("F4"), this,
                        [&focus] { focus.narrow(); });
  narrow->setIcon(Theme::icon("focus"));
  widen = commands.add(Menu::Go, "focus.widen", tr("&Widen to the Whole Program"), tr("Shift+F4"),
                       this, [&focus] { focus.widen(); });
  widen->setIcon(Theme::icon("close"));
  innerLoop = commands.add(
      Menu::Go, "focus.innerLoop", tr("Go to Its &Inner Loop"), tr("Ctrl+F4"), this, [&workbench] {
        workbench.focus.narrow([&workbench] {
          workbench.selection.setStage(std::ssize(workbench.compilation.stages()) - 1);
        });
      });
  commands.addSeparator(Menu::Go);
  connect(&focus, &Focus::failed, &offer, [&offer](const QString &message) {
    offer.showMessage(tr("There is nothing to focus on: %1.").arg(message));
  });
  connect(&focus, &Focus::changed, this, &FocusControls::update);
  connect(&workbench.selection, &Selection::pickChanged, this, &FocusControls::update);
  connect(&workbench.compilation, &Compilation::stateChanged, this, &FocusControls::update);
  update();
}

void FocusControls::addTo(QToolBar &bar) {
  bar.addAction(narrow);
  auto *chip = new QToolButton;
  chip->setObjectName("focusChip");
  chip->setDefaultAction(widen);
  chip->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  chip->setIconSize({14, 14});
  QAction *shown = bar.addWidget(chip);
  shown->setVisible(false);
  connect(widen, &QAction::enabledChanged, shown, &QAction::setVisible);
}

void FocusControls::update() {
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  const bool hasPick = !workbench.selection.pick().isEmpty();
  narrow->setEnabled(hasPick);
  innerLoop->setEnabled(hasPick && !stages.empty() &&
                        stages.back().kind() == records::Stage::ASSEMBLY);
  constexpr int longestTitle = 44;
  QString title = workbench.focus.title();
  if (title.size() > longestTitle)
    title = u'…' + title.right(longestTitle);
  widen->setIconText(tr("In focus: %1").arg(title.replace(u'&', "&&")));
  widen->setEnabled(workbench.focus.isOn());
}

} // namespace stairwell
