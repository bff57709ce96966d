#include "views/graph/GraphView.h"
#include "tests/gui/WindowFixture.h"
#include "views/graph/GraphCanvas.h"
#include "views/graph/Inspector.h"

#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace stairwell {

using Node = records::Graph::Node;

class GraphViewTest : public QObject {
  Q_OBJECT

  WindowFixture fixture;
  GraphView *view = nullptr;
  GraphCanvas *canvas = nullptr;

  const GraphIndex &nodes() const { return view->scene().nodes(); }
  Selection &selection() { return fixture.workbench().selection; }

  /// The first node with that title or ONNX name.
  int find(const std::string &name) const {
    for (int node = 1; node < nodes().size(); ++node)
      if (nodes()[node].title() == name || std::ranges::count(nodes()[node].names(), name) > 0)
        return node;
    qFatal("no node %s", name.c_str());
  }

  void click(QPointF scenePoint) {
    QTest::mouseClick(canvas->viewport(), Qt::LeftButton, {}, canvas->mapFromScene(scenePoint));
    fixture.settle();
  }

  void clickNode(const std::string &name) {
    canvas->bringIntoSight(find(name));
    click(rectOf(nodes()[find(name)].title_box()).center());
  }

  int markedNode() const {
    for (int node = 1; node < nodes().size(); ++node)
      if (view->scene().isMarked(node))
        return node;
    return -1;
  }

private Q_SLOTS:
  void init() {
    fixture.open("resources/samples/residual/residual.onnx");
    view = &fixture.view<GraphView>();
    canvas = view->findChild<GraphCanvas *>();
    fixture.goTo("0");
  }

  void aClickSelectsTheOpAndShowsItsWeights() {
    clickNode("/block1/conv2/Conv");
    QCOMPARE(selection().nodes(), QStringList{"/block1/conv2/Conv"});
    QString text = view->findChild<Inspector *>()->toPlainText();
    QVERIFY2(text.contains("kernel_shape") && text.contains("block1.conv2.weight") &&
                 text.contains("0 of " + QLocale().toString(16 * 16 * 3 * 3)),
             qPrintable(text));
    QTest::keyClick(canvas, Qt::Key_Down);
    fixture.settle();
    QCOMPARE(selection().nodes(), QStringList{"/block1/Add"});
    QTest::keyClick(canvas, Qt::Key_Escape);
    QVERIFY(selection().ops().empty());
    QCOMPARE(markedNode(), -1);
  }

  void aSelectionFromElsewhereOpensItsGroups() {
    fixture.trigger("graph.closeGroups");
    QVERIFY(!nodes()[find("/block3/conv1/Relu")].has_box());
    selection().pickNode("/block3/conv1/Relu");
    fixture.settle();
    QCOMPARE(markedNode(), find("/block3/conv1/Relu"));
    QVERIFY(canvas->shows(markedNode()));
    QVERIFY(!nodes()[find("block2")].open());
  }

  void theInspectorDoesNotCoverTheSelection() {
    const int node = find("/block1/Add");
    canvas->putAt(node, QPointF(canvas->width() - 100, canvas->height() - 50));
    selection().pickNode("/block1/Add");
    fixture.settle();
    QVERIFY(view->findChild<Inspector *>()->isVisible());
    QVERIFY(canvas->shows(node));
  }

  void aClickOnOneStepOfAConvolutionInspectsThatStep_data() {
    QTest::addColumn<QString>("stage");
    for (const char *stage : {"onnx-pack-weights", "convert-onnx-to-krnl", "hoist-memory-pool",
                              "convert-krnl-to-llvm", "assembly"})
      QTest::newRow(stage) << stage;
  }

  void aClickOnOneStepOfAConvolutionInspectsThatStep() {
    QFETCH(QString, stage);
    fixture.goTo(stage);
    const std::vector<int> steps = nodes().search("/block1/conv2/Conv");
    QVERIFY(steps.size() > 1);
    for (int step : steps) {
      canvas->bringIntoSight(step);
      click(rectOf(nodes()[step].title_box()).center());
      QCOMPARE(markedNode(), step);
      QVERIFY(view->findChild<Inspector *>()->toPlainText().startsWith(
          QString::fromStdString(nodes()[step].title())));
      QVERIFY(!selection().nodes().contains("/block1/conv1/Conv"));
    }
  }

  void eachKernelOfANodeHasItsOwnTime() {
    fixture.goTo("hoist-memory-pool");
    const std::vector<int> steps = nodes().search("/block1/conv2/Conv");
    QList<double> times(std::ssize(steps));
    std::iota(times.begin(), times.end(), 1);
    view->setHeat({{"/block1/conv2/Conv", times}});
    QCOMPARE(view->scene().millisecondsOf(steps.front()), 1);
    QVERIFY(view->scene().millisecondsOf(steps.back()) > 1);
  }

  void aGroupOpensAndClosesInItsPlace() {
    QPointF place = canvas->placeOf(find("block1"));
    for (bool open : {false, true}) {
      QTest::mouseDClick(canvas->viewport(), Qt::LeftButton, {}, place.toPoint());
      fixture.settle();
      QCOMPARE(nodes()[find("block1")].open(), open);
      QVERIFY((canvas->placeOf(find("block1")) - place).manhattanLength() < 3);
    }
  }

  void theSelectedNodeKeepsItsPlaceThroughEveryStage() {
    clickNode("/block2/conv2/Conv");
    QPointF place = canvas->placeOf(markedNode());
    for (size_t stage = 1; stage < fixture.workbench().compilation.stages().size(); ++stage) {
      fixture.goTo(QString::number(stage));
      const char *pass = selection().stage()->pass().c_str();
      std::vector<int> named = nodes().search("/block2/conv2/Conv");
      QVERIFY2(std::ranges::any_of(named,
                                   [&](int node) {
                                     return view->scene().isMarked(node) &&
                                            (canvas->placeOf(node) - place).manhattanLength() < 3;
                                   }),
               pass);
    }
    QVERIFY(nodes().graph().control_flow());
  }

  void whatAPassMadeIsMarked() {
    QCOMPARE(nodes()[find("/block1/Add")].change(), Node::SAME);
    fixture.goTo("convert-onnx-to-krnl");
    QCOMPARE(nodes()[find("/block1/Add")].change(), Node::ADDED);
  }

  void aBufferIsSelectedByItsLabelAndAKernelOpens() {
    fixture.goTo("optimize-memory-pools");
    int node = find("/stem/Conv");
    canvas->bringIntoSight(node);
    records::Graph::Output buffer = nodes()[node].outputs(0);
    QVERIFY(buffer.buffer());
    click(rectOf(buffer.box()).center());
    QCOMPARE(selection().ops(), std::vector{buffer.op()});
    click(view->scene().openerOf(node).center());
    QVERIFY(nodes()[find("/stem/Conv")].children_size() > 0);
  }

  void aPrefetchIsNoWrite() {
    fixture.open(fixture.write("prefetch.mlir", R"(
func.func @copy(%from: memref<4xf32>, %to: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    memref.prefetch %from[%i], read, locality<3>, data : memref<4xf32>
    %x = affine.load %from[%i] : memref<4xf32>
    affine.store %x, %to[%i] : memref<4xf32>
  }
  return
})"));
    QCOMPARE(nodes()[find("affine.for")].outputs_size(), 1);
  }

  void searchStepsThroughTheMatches() {
    fixture.trigger("graph.closeGroups");
    auto *search = view->findChild<QLineEdit *>("graph.search");
    search->setText("ADD");
    QTest::keyClick(search, Qt::Key_Return);
    fixture.settle();
    QCOMPARE(view->findChild<QLabel *>("graph.matches")->text(), "2 of 3");
    QCOMPARE(selection().nodes(), QStringList{"/block2/Add"});
    QVERIFY(nodes()[find("block2")].open() && !nodes()[find("block1")].open());
  }

  void theNeighbourhoodFollowsTheSelection() {
    clickNode("/block1/Add");
    fixture.trigger("graph.neighbourhood");
    QVERIFY(nodes()[find("/block1/Relu")].has_box());
    QVERIFY(!nodes()[find("/block3/Add")].has_box());
    selection().pickNode("/block3/Add");
    fixture.settle();
    QVERIFY(nodes()[find("/block3/Add")].has_box());
    QVERIFY(!nodes()[find("/block1/Relu")].has_box());
  }

  void theViewZoomsPansAndFollowsTheMinimap() {
    int first = find("image");
    QPointF before = canvas->placeOf(first);
    QTest::mousePress(canvas->viewport(), Qt::LeftButton, {}, {10, 200});
    QTest::mouseMove(canvas->viewport(), {30, 150});
    QTest::mouseRelease(canvas->viewport(), Qt::LeftButton, {}, {30, 150});
    QVERIFY((canvas->placeOf(first) - before - QPointF(20, -50)).manhattanLength() < 3);
    auto *minimap = view->findChild<QWidget *>("graph.minimap");
    QVERIFY(!canvas->shows(find("scores")));
    QTest::mouseClick(minimap, Qt::LeftButton, {}, {minimap->width() / 2, minimap->height() - 4});
    QVERIFY(canvas->shows(find("scores")));
    fixture.trigger("graph.fit");
    QVERIFY(canvas->shows(first) && canvas->shows(find("scores")));
    double zoom = canvas->zoom();
    QTest::keyClick(canvas, Qt::Key_Plus);
    QVERIFY(canvas->zoom() > zoom);
  }

  void aClosedGroupHasTheHeatOfItsNodes() {
    fixture.trigger("graph.closeGroups");
    view->setHeat({{"/block1/conv1/Conv", {1.5, 0.5}}, {"/block1/Add", {0.5}}});
    QCOMPARE(view->scene().millisecondsOf(find("block1")), 2.5);
    QVERIFY(view->scene().fillOf(find("block1")) != view->scene().fillOf(find("block2")));
  }

  void whatIsShownIsExported() {
    fixture.trigger("graph.closeGroups");
    QFile file(fixture.temporaryPath("graph.SVG"));
    view->exportTo(file.fileName());
    fixture.settle();
    QVERIFY(file.open(QIODevice::ReadOnly));
    QByteArray svg = file.readAll();
    QVERIFY(svg.contains(">block2<") && !svg.contains(">Conv<"));
  }
};

} // namespace stairwell

QTEST_MAIN(stairwell::GraphViewTest)
#include "GraphViewTest.moc"
