#pragma once

#include "views/frame/PickInStage.h"
#include "views/frame/View.h"
#include "views/graph/GraphScene.h"

#include <optional>
#include <set>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;
class QSplitter;
class QToolBar;

namespace stairwell {

class Banner;
class GraphCanvas;
class Inspector;

/// The dataflow graph of the current stage.
class GraphView : public View {
  Q_OBJECT

public:
  explicit GraphView(Workbench &workbench);

  /// Colours the nodes by the milliseconds of their ONNX nodes; empty colours them by kind again.
  void setHeat(QHash<QString, QList<double>> milliseconds);
  /// Writes what is shown to an .svg, .png or .dot file.
  void exportTo(const QString &path);

  bool isBusy() const override { return View::isBusy() || inspectorTimer.isActive(); }
  const GraphScene &scene() const { return graph; }

protected:
  void refresh() override;
  void resizeEvent(QResizeEvent *event) override;
  void contextMenuEvent(QContextMenuEvent *event) override;

private:
  QToolBar *makeControls();
  void chooseExport();
  void setGroups(records::GraphRequest::Groups groups);

  void watchLayouts();
  void narrowToFocus(const records::Stage &stage);
  void showGraph(records::Graph &drawn);
  void showNoGraph(const QString &title, const QString &detail = {});
  /// The node that should stay where it is when the graph is replaced, or -1.
  int anchor() const;
  bool showsCurrentStage() const;

  void followSelection(const QObject *by);
  void markSelection();
  /// Opens the groups around a node, and brings it into sight.
  void reveal(int node);
  void pick(int node);
  void click(GraphScene::Hit hit);
  void toggle(int node);
  void pressKey(int key);
  void findNext(int step);
  void inspect();

  Channel layout, details, exporter;
  /// Past MLIR, the selection's ops are lines of text that the graph knows nothing of.
  PickInStage pickInGraph;
  GraphScene graph;
  GraphCanvas *canvas;
  Inspector *inspector;
  QSplitter *splitter;
  Placeholder *placeholder;
  Banner *fault;
  QLabel *note, *matchCount;
  QLineEdit *search;
  QComboBox *functions;
  QSpinBox *steps;
  QAction *functionsAction = nullptr, *stepsAction = nullptr, *neighbourhood = nullptr,
          *inspectorToggle = nullptr;
  QTimer inspectorTimer;
  /// Until a layout is said to be under way, and until it is stopped.
  QTimer patience, deadline{this};

  records::GraphRequest request;
  /// The stage on show when the graph was asked for, which is not the one drawn if it is past MLIR.
  std::string requestedFor, drawnFor;
  /// The node that is picked, or the first of them; -1 if none.
  int current = -1;
  /// A picked node that has no op of its own: a group or an input.
  std::string pickedKey;
  std::string toggledKey;
  std::set<std::string> openedBySearch;
  /// Where the picked node was before a step, until the user picks or pans.
  std::optional<QPointF> heldPlace;
  bool revealsSelection = true;
};

} // namespace stairwell
