#include "app/window/Menus.h"

#include "app/window/Document.h"
#include "app/window/FocusControls.h"
#include "app/window/MainWindow.h"
#include "views/frame/Chooser.h"
#include "views/frame/Controls.h"
#include "views/recipe/RecipeControls.h"

#include <QMenuBar>

namespace stairwell {
namespace {

std::map<Menu, QString> menuTitles() {
  return {{Menu::File, MainWindow::tr("&File")},         {Menu::Edit, MainWindow::tr("&Edit")},
          {Menu::View, MainWindow::tr("&View")},         {Menu::Go, MainWindow::tr("&Go")},
          {Menu::Pipeline, MainWindow::tr("&Pipeline")}, {Menu::Graph, MainWindow::tr("Gr&aph")},
          {Menu::Memory, MainWindow::tr("&Memory")},     {Menu::Run, MainWindow::tr("&Run")},
          {Menu::Help, MainWindow::tr("&Help")}};
}

QMenu *makeRecentMenu(QWidget &parent, Document &document) {
  auto *menu = new QMenu(MainWindow::tr("Open &Recent"), &parent);
  menu->setObjectName("recent");
  QObject::connect(menu, &QMenu::aboutToShow, &document, [menu, &document] {
    menu->clear();
    for (const QString &path : Document::recentFiles())
      menu->addAction(QString(path).replace('&', "&&"), &document,
                      [&document, path] { document.open(path); });
    if (menu->isEmpty())
      menu->addAction(MainWindow::tr("None yet"))->setEnabled(false);
  });
  return menu;
}

} // namespace

void addMenus(QMainWindow &window, const Commands &commands, Document &document) {
  for (const auto &[which, title] : menuTitles()) {
    QMenu *menu = window.menuBar()->addMenu(title);
    for (const Commands::Entry &entry : commands.entries()) {
      if (entry.menu != which)
        continue;
      menu->addAction(entry.action);
      if (entry.action->objectName() == "file.openFolder")
        menu->addMenu(makeRecentMenu(*menu, document));
    }
    menu->menuAction()->setVisible(!menu->isEmpty());
  }
}

QToolBar *addMainToolBar(QMainWindow &window, const Commands &commands,
                         RecipeControls &recipeControls, FocusControls &focusControls) {
  QToolBar *bar = window.addToolBar(MainWindow::tr("Tools"));
  bar->setObjectName("main");
  bar->setMovable(false);
  bar->setIconSize({20, 20});
  auto addGroup = [&](std::initializer_list<const char *> names) {
    for (const char *name : names)
      bar->addAction(commands.find(name));
  };
  addGroup({"file.open", "file.export"});
  bar->addSeparator();
  addGroup({"go.back", "go.forward"});
  bar->addSeparator();
  addGroup({"stage.previous", "stage.next"});
  bar->addSeparator();
  addGroup({"edit.undo", "edit.redo"});
  bar->addSeparator();
  recipeControls.addTo(*bar);
  addGroup({"variants.keep"});
  focusControls.addTo(*bar);
  bar->addWidget(makeStretch());
  addGroup({"ir.find", "ir.functions"});
  bar->addSeparator();
  addGroup({"ir.split", "ir.hideUnchanged", "ir.wrap"});
  bar->addSeparator();
  addGroup({"view.dark"});
  return bar;
}

void showCommandPalette(QMainWindow &window, const Commands &commands) {
  std::map<Menu, QString> titles = menuTitles();
  std::vector<Chooser::Choice> choices;
  std::vector<QAction *> actions;
  for (const auto &[which, title] : titles) {
    for (const auto &[menu, action] : commands.entries()) {
      if (menu != which || action->isSeparator() || !action->isEnabled())
        continue;
      choices.push_back({MainWindow::tr("%1: %2").arg(title, action->text()).remove('&'),
                         action->shortcut().toString(QKeySequence::NativeText)});
      actions.push_back(action);
    }
  }
  new Chooser(&window, MainWindow::tr("Type a command"), choices,
              [actions](int index) { actions[index]->trigger(); });
}

} // namespace stairwell
