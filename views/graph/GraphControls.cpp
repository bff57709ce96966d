// GraphView's tool bar and actions.
#include "views/frame/Controls.h"
#include "views/frame/SavePath.h"
#include "views/frame/Theme.h"
#include "views/graph/GraphCanvas.h"
#include "views/graph/GraphView.h"

#include <QApplication>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>

namespace stairwell {

QToolBar *GraphView::makeControls() {
  QToolBar *bar = makeToolBar();
  auto add = [&](const QString &name, const QString &text, Qt::Key key, const QString &icon,
                 std::function<void()> run) {
    QAction *action = workbench.commands.add(Menu::Graph, "graph." + name, text,
                                             Qt::CTRL | Qt::ALT | key, this, [this, run] {
                                               Q_EMIT wantsAttention();
                                               run();
                                             });
    if (!icon.isEmpty()) {
      action->setIcon(Theme::icon(icon));
      bar->addAction(action);
    }
    return action;
  };

  functions->setObjectName("graph.function");
  functions->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  functions->setMinimumContentsLength(8);
  functionsAction = bar->addWidget(functions);
  functionsAction->setVisible(false);
  connect(functions, &QComboBox::textActivated, this, [this](const QString &name) {
    request.set_function(name.toStdString());
    invalidate();
  });

  search->setObjectName("graph.search");
  search->setPlaceholderText(tr("Find a node"));
  search->setClearButtonEnabled(true);
  bar->addWidget(search);
  matchCount->setObjectName("graph.matches");
  matchCount->setContentsMargins(2, 0, 2, 0);
  bar->addWidget(matchCount);
  connect(search, &QLineEdit::textChanged, this, [this] { findNext(0); });
  connect(search, &QLineEdit::returnPressed, this,
          [this] { findNext(QApplication::keyboardModifiers() & Qt::ShiftModifier ? -1 : 1); });
  add("find", tr("Find Node…"), Qt::Key_F, {}, [this] {
    search->setFocus();
    search->selectAll();
  });

  workbench.commands.addSeparator(Menu::Graph);
  add("zoomIn", tr("Zoom In"), Qt::Key_Equal, {}, [this] { canvas->zoomBy(1.25); });
  add("zoomOut", tr("Zoom Out"), Qt::Key_Minus, {}, [this] { canvas->zoomBy(0.8); });
  add("fit", tr("Fit the Graph"), Qt::Key_Z, "fit", [this] { canvas->fit(); });
  add("openGroups", tr("Open All Groups"), Qt::Key_O, "groups-open",
      [this] { setGroups(records::GraphRequest::ALL_OPEN); });
  add("closeGroups", tr("Close All Groups"), Qt::Key_C, "groups-closed",
      [this] { setGroups(records::GraphRequest::ALL_CLOSED); });

  neighbourhood =
      add("neighbourhood", tr("Only the Neighbourhood"), Qt::Key_N, "neighbourhood", [] {});
  neighbourhood->setCheckable(true);
  steps->setObjectName("graph.steps");
  steps->setRange(1, 20);
  steps->setValue(2);
  steps->setToolTip(tr("How many edges away from the selected node"));
  stepsAction = bar->addWidget(steps);
  stepsAction->setVisible(false);
  connect(steps, &QSpinBox::valueChanged, this, &View::invalidate);
  connect(neighbourhood, &QAction::toggled, this, [this](bool isOn) {
    stepsAction->setVisible(isOn);
    revealsSelection = true;
    invalidate();
  });
  inspectorToggle =
      add("inspector", tr("Inspector"), Qt::Key_I, "inspector", [this] { inspect(); });
  inspectorToggle->setCheckable(true);
  inspectorToggle->setChecked(true);

  workbench.commands.addSeparator(Menu::Graph);
  add("export", tr("Export the Graph…"), Qt::Key_E, "export", [this] { chooseExport(); });
  return bar;
}

void GraphView::setGroups(records::GraphRequest::Groups groups) {
  request.set_groups(groups);
  request.clear_open();
  revealsSelection = false;
  invalidate();
}

void GraphView::chooseExport() {
  if (graph.nodes().isEmpty())
    return;
  QString path = chooseSavePath(
      this, tr("Export the Graph"),
      {tr("SVG picture (*.svg)"), tr("PNG picture (*.png)"), tr("Graphviz (*.dot)")});
  if (!path.isEmpty())
    exportTo(path);
}

void GraphView::exportTo(const QString &path) {
  records::GraphRequest asked = request;
  asked.set_output(path.toStdString());
  exporter.send(asked);
  deadline.start();
}

void GraphView::contextMenuEvent(QContextMenuEvent *event) {
  QMenu menu;
  for (const char *name : {"focus.narrow", "focus.innerLoop", "run.probe", "graph.neighbourhood",
                           "graph.fit", "graph.openGroups", "graph.closeGroups", "graph.export"})
    menu.addAction(workbench.commands.find(name));
  menu.exec(event->globalPos());
}

} // namespace stairwell
