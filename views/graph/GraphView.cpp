#include "views/graph/GraphView.h"

#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/graph/GraphCanvas.h"
#include "views/graph/Inspector.h"

#include "compiler_core/records/StageSyntax.h"
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QSplitter>
#include <QThreadPool>

namespace stairwell {

using Node = records::Graph::Node;

GraphView::GraphView(Workbench &workbench)
    : View(workbench), layout(workbench.workers, Lane::Layout),
      details(workbench.workers, Lane::Layout), exporter(workbench.workers, Lane::Layout),
      pickInGraph(workbench.selection, workbench.workers), canvas(new GraphCanvas(graph)),
      inspector(new Inspector), splitter(new QSplitter(Qt::Vertical)), placeholder(cover(canvas)),
      fault(new Banner("graph.fault", Banner::Tone::Fault)), note(makeDimLabel()),
      matchCount(makeDimLabel()), search(new QLineEdit), functions(new QComboBox),
      steps(new QSpinBox) {
  setWindowTitle(tr("Graph"));
  splitter->addWidget(canvas);
  splitter->addWidget(inspector);
  splitter->setChildrenCollapsible(false);
  splitter->setStretchFactor(0, 1);
  inspector->hide();
  note->setObjectName("graph.note");
  note->setContentsMargins(8, 2, 8, 4);
  note->setWordWrap(true);
  note->hide();
  stack(this, {makeControls(), fault, note, splitter})->setStretchFactor(splitter, 1);

  connect(&workbench.compilation, &Compilation::fileChanged, this, [this] {
    layout.drop();
    details.drop();
    request.Clear();
    search->clear();
    neighbourhood->setChecked(false);
    graph.setHeat({});
    pickedKey.clear();
    showNoGraph(tr("No stage yet"));
  });
  connect(&workbench.selection, &Selection::stageChanged, this, [this] {
    if (int shown = graph.nodes().shownAs(current);
        !heldPlace && shown >= 0 && canvas->shows(shown))
      heldPlace = canvas->placeOf(shown);
    revealsSelection = true;
    invalidate();
  });
  connect(&workbench.selection, &Selection::pickChanged, this, [this] {
    heldPlace.reset();
    pickedKey.clear();
  });
  connect(&workbench.selection, &Selection::opsChanged, this, &GraphView::followSelection);
  connect(&workbench.focus, &Focus::changed, this, [this] {
    request.clear_function();
    heldPlace.reset();
    revealsSelection = true;
    invalidate();
  });
  connect(canvas, &GraphCanvas::moved, this, [this] { heldPlace.reset(); });
  connect(&pickInGraph, &PickInStage::arrived, this, &GraphView::markSelection);
  // The inspector opens in its own time, and takes its room from the canvas.
  connect(canvas, &GraphCanvas::resized, this, [this](QSize before) {
    if (int shown = graph.nodes().shownAs(current);
        shown >= 0 && !canvas->shows(shown) &&
        QRect({}, before).contains(canvas->placeOf(shown).toPoint()))
      canvas->bringIntoSight(shown);
  });
  connect(canvas, &GraphCanvas::clicked, this, &GraphView::click);
  connect(canvas, &GraphCanvas::toggled, this, &GraphView::toggle);
  connect(canvas, &GraphCanvas::keyPressed, this, &GraphView::pressKey);
  connect(inspector, &Inspector::nodeChosen, this, [this](int node) {
    pick(node);
    reveal(node);
  });
  watchLayouts();
  inspectorTimer.setSingleShot(true);
  connect(&inspectorTimer, &QTimer::timeout, inspector, &QWidget::show);
}

void GraphView::watchLayouts() {
  using namespace std::chrono_literals;
  patience.setSingleShot(true);
  patience.setInterval(1s);
  connect(&patience, &QTimer::timeout, this, [this] {
    if (layout.isBusy())
      placeholder->showProgress(tr("Laying out the graph…"));
  });
  deadline.setObjectName("graph.deadline");
  deadline.setSingleShot(true);
  deadline.setInterval(60s);
  connect(&deadline, &QTimer::timeout, this, [this] {
    layout.interrupt();
    exporter.interrupt();
  });
  connect(&layout, &Channel::failed, this, [this](const QString &message) {
    showNoGraph(tr("No graph of this stage"), message);
    if (!deadline.isActive())
      fault->showMessage(
          tr("The layout took too long. Close groups, or show only a neighbourhood."),
          tr("Try Again"), [this] { invalidate(); });
  });
  connect(&exporter, &Channel::failed, this,
          [this](const QString &message) { fault->showMessage(message); });
}

void GraphView::setHeat(QHash<QString, QList<double>> milliseconds) {
  graph.setHeat(std::move(milliseconds));
}

void GraphView::refresh() {
  fault->hide();
  const records::Stage *stage = workbench.selection.stage();
  if (!stage) {
    layout.drop();
    showNoGraph(tr("No stage yet"));
    return;
  }
  requestedFor = stage->key();
  request.set_stage(stage->key());
  request.set_steps(neighbourhood->isChecked() ? steps->value() : 0);
  request.clear_around();
  if (neighbourhood->isChecked() && syntaxOf(stage->kind()) == Syntax::Mlir)
    request.mutable_around()->Assign(workbench.selection.ops().begin(),
                                     workbench.selection.ops().end());
  else if (workbench.focus.isOn())
    narrowToFocus(*stage);
  layout.ask(request, [this](records::Graph &drawn) { showGraph(drawn); });
  patience.start();
  deadline.start();
}

void GraphView::narrowToFocus(const records::Stage &stage) {
  const Focus &focus = workbench.focus;
  if (!focus.record().function().empty())
    request.set_function(focus.record().function());
  const records::Stage *drawn =
      syntaxOf(stage.kind()) == Syntax::Mlir ? &stage : workbench.compilation.lastMlirStage();
  if (const records::Focus::InStage *kernel = drawn ? focus.in(drawn->key()) : nullptr) {
    *request.mutable_around() = kernel->ops();
    request.set_steps(1);
  }
}

int GraphView::anchor() const {
  const GraphIndex &nodes = graph.nodes();
  if (int node = nodes.withKey(toggledKey); node >= 0 && nodes[node].has_box())
    return node;
  int shown = nodes.shownAs(current);
  return shown >= 0 && canvas->shows(shown) ? shown : canvas->centralNode();
}

void GraphView::showGraph(records::Graph &drawn) {
  int held = anchor();
  QPointF place = held >= 0 ? canvas->placeOf(held) : QPointF();
  bool wasAtStart = canvas->isAtStart() && toggledKey.empty();
  toggledKey.clear();
  GraphIndex before = graph.setGraph(std::move(drawn));
  drawnFor = requestedFor;
  // It numbers a node of the graph before, as the inspector's links do.
  current = -1;
  if (!showsCurrentStage())
    inspect();
  const GraphIndex &nodes = graph.nodes();
  int counterpart = held >= 0 ? nodes.shownAs(nodes.counterpartOf(before, held)) : -1;
  if (counterpart >= 0 && !wasAtStart)
    canvas->putAt(counterpart, place);
  else
    canvas->showStart();

  if (nodes.isEmpty())
    placeholder->showMessage(tr("Nothing to draw"), tr("This function computes nothing."));
  else
    placeholder->hide();
  const records::Stage *stage = workbench.selection.stage();
  note->setText(stage && nodes.graph().stage() != stage->key() &&
                        syntaxOf(stage->kind()) != Syntax::Mlir
                    ? tr("The last MLIR stage, in order of execution.")
                : nodes.graph().control_flow() ? tr("In order of execution.")
                                               : QString());
  note->setVisible(!note->text().isEmpty());
  functions->clear();
  functions->addItems(toStringList(nodes.graph().functions()));
  functions->setCurrentText(QString::fromStdString(nodes.graph().function()));
  functionsAction->setVisible(workbench.compilation.opened().format() != records::Opened::ONNX &&
                              functions->count() > 1);
  markSelection();
  // Freeing a huge graph takes too long for this thread.
  QThreadPool::globalInstance()->start([old = new GraphIndex(std::move(before))] { delete old; });
}

void GraphView::showNoGraph(const QString &title, const QString &detail) {
  graph.setGraph({});
  drawnFor.clear();
  current = -1;
  inspect();
  note->hide();
  placeholder->showMessage(title, detail);
}

bool GraphView::showsCurrentStage() const {
  const records::Stage *stage = workbench.selection.stage();
  return stage && stage->key() == drawnFor;
}

void GraphView::followSelection(const QObject *by) {
  revealsSelection = by != this;
  if (!isInSight() || (neighbourhood->isChecked() && !workbench.selection.ops().empty()))
    invalidate();
  if (isInSight())
    markSelection();
}

void GraphView::markSelection() {
  if (!showsCurrentStage()) {
    // The marks stay until the new graph is here, but its node numbers are not these.
    details.drop();
    return;
  }
  const GraphIndex &nodes = graph.nodes();
  std::vector<int> ops = nodes.graph().stage() == drawnFor
                             ? workbench.selection.ops()
                             : pickInGraph.opsIn(nodes.graph().stage());
  std::vector<int> picked = nodes.nodesOf(ops);
  if (int node = nodes.withKey(pickedKey); node >= 0)
    picked = {node};
  // Of the nodes that one has become, the one to follow is not a transpose or a copy.
  auto main = std::ranges::find_if(
      picked, [&](int node) { return nodes[node].category() != Node::MOVEMENT; });
  current = picked.empty() ? -1 : main == picked.end() ? picked.front() : *main;
  graph.mark(picked, std::move(ops));
  if (current >= 0 && revealsSelection)
    reveal(current);
  inspect();
}

void GraphView::reveal(int node) {
  const GraphIndex &nodes = graph.nodes();
  int shown = nodes.shownAs(node);
  revealsSelection = shown != node && shown >= 0;
  if (revealsSelection) {
    for (int group = nodes[node].parent(); group > 0; group = nodes[group].parent())
      (*request.mutable_open())[nodes[group].key()] = true;
    invalidate();
  }
  if (shown >= 0 && heldPlace)
    canvas->putAt(shown, *heldPlace);
  else if (shown >= 0)
    canvas->bringIntoSight(shown);
}

void GraphView::pick(int node) {
  std::vector<int> ops = node < 0 ? std::vector<int>() : graph.nodes().opsOf(node);
  std::string key = node >= 0 && (ops.empty() || graph.nodes()[node].kind() == Node::GROUP)
                        ? graph.nodes()[node].key()
                        : "";
  workbench.selection.pickOpsOf(graph.nodes().graph().stage(), std::move(ops), this);
  pickedKey = key;
  revealsSelection = false;
  markSelection();
}

void GraphView::click(GraphScene::Hit hit) {
  if (hit.node < 0)
    return pick(-1);
  const Node &node = graph.nodes()[hit.node];
  if (hit.row >= 0 && node.rows(hit.row).kind() == records::Graph::Row::STUB) {
    int other = node.rows(hit.row).target();
    pick(other);
    reveal(other);
  } else if (hit.output >= 0 && node.outputs(hit.output).op() >= 0) {
    workbench.selection.pickOpsOf(graph.nodes().graph().stage(), {node.outputs(hit.output).op()},
                                  this);
  } else {
    pick(hit.node);
  }
}

void GraphView::toggle(int node) {
  if (graph.openerOf(node).isNull())
    return;
  toggledKey = graph.nodes()[node].key();
  (*request.mutable_open())[toggledKey] = !graph.nodes()[node].open();
  heldPlace.reset();
  revealsSelection = false;
  invalidate();
}

void GraphView::pressKey(int key) {
  int shown = graph.nodes().shownAs(current), next = -1;
  if (shown < 0)
    next = canvas->centralNode();
  else if (key == Qt::Key_Return)
    return toggle(shown);
  for (const records::Graph::Edge &edge : graph.nodes().graph().edges())
    if (next < 0 && (key == Qt::Key_Up ? edge.to() : edge.from()) == shown)
      next = key == Qt::Key_Up ? edge.from() : edge.to();
  if (next >= 0) {
    pick(next);
    reveal(next);
  }
}

void GraphView::findNext(int step) {
  std::vector<int> matches;
  if (!search->text().isEmpty())
    matches = graph.nodes().search(search->text());
  if (matches.empty()) {
    matchCount->setText(search->text().isEmpty() ? QString() : tr("none"));
    if (search->text().isEmpty())
      openedBySearch.clear();
    return;
  }
  auto count = std::ssize(matches);
  auto position = std::ranges::lower_bound(matches, current) - matches.begin();
  bool onMatch = position < count && matches[position] == current;
  position = (position + count + (onMatch ? step : std::min(step, 0))) % count;
  matchCount->setText(tr("%L1 of %L2").arg(position + 1).arg(count));

  // Groups that were opened for an earlier match close again, or typing would open them all.
  const GraphIndex &nodes = graph.nodes();
  std::set<std::string> before = std::exchange(openedBySearch, {});
  for (int group = nodes[matches[position]].parent(); group > 0; group = nodes[group].parent())
    if (before.erase(nodes[group].key()) > 0 || !nodes[group].open())
      openedBySearch.insert(nodes[group].key());
  for (const std::string &key : before) {
    (*request.mutable_open())[key] = false;
    invalidate();
  }
  pick(matches[position]);
  reveal(matches[position]);
}

void GraphView::inspect() {
  details.drop();
  if (current < 0 || !inspectorToggle->isChecked()) {
    inspectorTimer.stop();
    inspector->hide();
    return;
  }
  // It must not open under the pointer between the two clicks of a double click.
  if (inspector->isHidden() && !inspectorTimer.isActive())
    inspectorTimer.start(canvas->underMouse() ? QApplication::doubleClickInterval() : 0);
  const Node &node = graph.nodes()[current];
  inspector->showNode(graph.nodes(), current, {});
  if (node.kind() != Node::REGION && (node.kind() != Node::OP || node.end_op() != node.op() + 1))
    return;
  records::OpDetailsRequest asked;
  asked.set_stage(graph.nodes().graph().stage());
  asked.set_op(node.op());
  details.ask(asked, [this](records::OpDetails &found) {
    inspector->showNode(graph.nodes(), current, found);
  });
}

void GraphView::resizeEvent(QResizeEvent *) {
  constexpr int wideEnoughForBoth = 760, inspectorWidth = 320;
  bool beside = width() >= wideEnoughForBoth;
  splitter->setOrientation(beside ? Qt::Horizontal : Qt::Vertical);
  int whole = beside ? width() : height(), part = beside ? inspectorWidth : whole / 3;
  splitter->setSizes({whole - part, part});
}

} // namespace stairwell
