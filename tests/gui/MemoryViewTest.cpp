#include "views/memory/MemoryView.h"
#include "tests/gui/WindowFixture.h"
#include "views/frame/SortedTable.h"
#include "views/memory/FrontierPlot.h"
#include "views/memory/PlanPanel.h"
#include "views/memory/PlanText.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSpinBox>
#include <QSvgRenderer>
#include <QTest>
#include <QTextBrowser>

using namespace stairwell;
using records::MemoryPlan;

class MemoryViewTest : public QObject {
  Q_OBJECT

  std::unique_ptr<WindowFixture> fixture;

  template <typename Widget>
  Widget &child(const QString &name = {}) {
    return *fixture->view<MemoryView>().findChild<Widget *>(name);
  }
  const Plan &plan() { return child<PlanPanel>().plan(); }
  const ChartState &state() { return child<PlanPanel>().chartState(); }
  PlanCanvas &canvas() { return child<PlanCanvas>("memoryChart"); }

  void click(int buffer) {
    QTest::mouseClick(&canvas(), Qt::LeftButton, {},
                      canvas().chart().boxOf(buffer).center().toPoint());
    fixture->settle();
  }
  void turnWheel(Qt::KeyboardModifiers modifiers) {
    const QPointF centre = canvas().chart().plotArea().center();
    QWheelEvent event(centre, centre, {}, {0, 300}, {}, modifiers, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&canvas(), &event);
  }
  void openBuffers(const QByteArray &rows) { fixture->open(fixture->write("buffers.csv", rows)); }
  QByteArray exported(const QString &name) {
    fixture->view<MemoryView>().exportTo(fixture->temporaryPath(name));
    fixture->settle();
    QFile file(fixture->temporaryPath(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
  }

private Q_SLOTS:
  void aNodeFindsTheBufferThatItWritesAndNotOneThatItViews() {
    records::MemoryPlan record;
    for (auto sharing : {records::MemoryPlan::Tensor::VIEW, records::MemoryPlan::Tensor::OWNER}) {
      records::MemoryPlan::Tensor &tensor = *record.add_buffers()->add_tensors();
      tensor.set_sharing(sharing);
      tensor.set_op(record.buffers_size());
      tensor.add_nodes("softmax");
    }
    QCOMPARE(Plan(record).find({}, {"softmax"}), 1);
    QCOMPARE(Plan(record).find({1, 2}, {}), 1);
    QCOMPARE(Plan(record).find({1}, {}), 0);
  }

  void initTestCase() { fixture = std::make_unique<WindowFixture>(); }
  void cleanupTestCase() { fixture.reset(); }

  void goesFromSeparateToStackedToReused() {
    fixture->open("resources/samples/residual/residual.onnx");
    QCOMPARE(plan().record().pass(), "optimize-memory-pools");
    fixture->goTo("enable-memory-pool");
    QCOMPARE(plan().record().layout(), MemoryPlan::POOL_EACH);
    fixture->goTo("bundle-memory-pools");
    QCOMPARE(plan().record().layout(), MemoryPlan::ONE_POOL);
    const int64_t stacked = plan().record().pool_bytes();
    QVERIFY(stacked >= plan().record().no_reuse_bytes());
    fixture->goTo("optimize-memory-pools");
    const int64_t reused = plan().record().pool_bytes();
    QVERIFY(reused < stacked);
    fixture->goTo("assembly");
    QCOMPARE(plan().record().pool_bytes(), reused);
    QVERIFY(plan().record().violations().empty());
  }

  void sharesItsSelection() {
    fixture->open("resources/samples/residual/residual.onnx");
    fixture->goTo("optimize-memory-pools");
    Selection &selection = fixture->workbench().selection;
    const int largest =
        std::ranges::max_element(plan().record().buffers(), {}, &Plan::Buffer::size) -
        plan().record().buffers().begin();
    click(largest);
    const MemoryPlan::Tensor tensor = plan().buffer(largest).tensors(0);
    QVERIFY(selection.contains(tensor.op()));
    QVERIFY(selection.nodes().contains(QString::fromStdString(tensor.name())));
    QVERIFY(child<QTextBrowser>().toPlainText().contains("Kept alive by"));

    selection.pickOps({});
    QCOMPARE(state().selected, -1);
    selection.pickOps({plan().record().steps(tensor.writers(0)).op()});
    QCOMPARE(state().selected, largest);
  }

  void sizeFieldsRedrawThePlan() {
    fixture->open("resources/samples/attention/attention.onnx");
    const MemoryPlan before = plan().record();
    QCOMPARE(before.sizes_size(), 2);
    child<QSpinBox>("size:" + QString::fromStdString(before.sizes(1).name())).setValue(301);
    QCOMPARE(plan().record().sizes(1).value(), 301);
    QVERIFY(plan().record().pool_bytes() > 2 * before.pool_bytes());
    QVERIFY(plan().record().violations().empty());
  }

  void plansAndComparesACsvFile() {
    openBuffers("id,lower,upper,size\na,0,2,100\nb,1,4,200\nc,2,4,300\n");
    QCOMPARE(plan().record().pool_bytes(), 500);
    child<QComboBox>("comparedStrategy").setCurrentText("First fit");
    QVERIFY(child<PlanCanvas>("comparedChart").isVisible());
    QCOMPARE(PlanText(child<PlanCanvas>("comparedChart").plan()).headline(),
             "First fit: 600 B, 20.0% over the lower bound");
    child<QComboBox>("comparedStrategy").setCurrentIndex(0);
    QVERIFY(!child<PlanCanvas>("comparedChart").isVisible());
  }

  void cursorTablesAndZoom() {
    openBuffers("id,lower,upper,size\na,0,2,100\nb,1,4,200\nc,2,4,300\n");
    auto &alive = child<SortedTable>("memoryAlive"), &all = child<SortedTable>("memoryBuffers");
    const QAbstractItemModelTester tester(all.model());
    const QPoint firstStep = canvas().chart().plotArea().bottomLeft().toPoint() + QPoint(5, 8);
    QTest::mouseClick(&canvas(), Qt::LeftButton, {}, firstStep);
    QCOMPARE(alive.model()->rowCount(), 1);
    QTest::keyClick(&canvas(), Qt::Key_Right);
    QCOMPARE(alive.model()->rowCount(), 2);
    fixture->trigger("memory.peak");
    QCOMPARE(state().cursor, 2);

    all.sortByColumn(2, Qt::DescendingOrder);
    all.setCurrentIndex(all.model()->index(0, 0));
    QCOMPARE(state().selected, 2);
    QVERIFY(child<QTextBrowser>().toPlainText().contains("Alive at the same time (1)"));

    turnWheel({});
    QVERIFY(!state().time.showsAll() && state().address.showsAll());
    turnWheel(Qt::ControlModifier);
    QVERIFY(!state().address.showsAll());
    fixture->trigger("memory.fit");
    QVERIFY(state().time.showsAll() && state().address.showsAll());
  }

  void aPointOfTheFrontierOrAnAdviceIsCompiledAndUndone() {
    fixture->open("resources/samples/residual/residual.onnx");
    const Compilation &compilation = fixture->workbench().compilation;
    const int64_t usual = plan().record().pool_bytes();
    QVERIFY(child<QTextBrowser>().toPlainText().contains("To lower the peak"));
    const int64_t advised = plan().record().advice(0).budget();
    Q_EMIT child<QTextBrowser>().anchorClicked(QUrl(QString("budget:%1").arg(advised)));
    fixture->settle();
    QVERIFY(plan().record().pool_bytes() <= advised && advised < usual);

    fixture->trigger("memory.frontier");
    auto &plot = child<FrontierPlot>();
    const int last = plot.frontier().points_size() - 1;
    QVERIFY(last > 0);
    QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.placeOf(last).toPoint());
    fixture->settle();
    QCOMPARE(plan().record().pool_bytes(), plot.frontier().points(last).pool_bytes());
    QVERIFY(!plan().record().chains().empty());

    child<QComboBox>("comparedStrategy").setCurrentText("Whole tensors");
    fixture->settle();
    auto &earlier = child<PlanCanvas>("earlierChart");
    QVERIFY(earlier.isVisible() && earlier.plan().record().chains().empty());
    QVERIFY(earlier.plan().record().pool_bytes() >= usual);

    fixture->trigger("edit.undo");
    fixture->trigger("edit.undo");
    QVERIFY(!compilation.recipe().has_memory_budget());
    QCOMPARE(plan().record().pool_bytes(), usual);
  }

  void showsFaultsAndWrongRows() {
    openBuffers("id,lower,upper,size,offset\n<b>a,0,2,8,0\nb,1,3,8,4\n");
    QVERIFY(child<QTextBrowser>().toPlainText().contains("b overlaps <b>a"));
    openBuffers("id,lower,upper,size\na,0,2,8\nb,1,x,8\n");
    QVERIFY(child<Placeholder>().message().contains("line 3"));
  }

  void exportsEveryFormat() {
    openBuffers("id,lower,upper,size\n<a&>,0,2,8\n");
    QCOMPARE(exported("plan.csv"), "id,lower,upper,size,offset\n<a&>,0,2,8,0\n");
    QCOMPARE(QJsonDocument::fromJson(exported("plan.json"))["pool_bytes"].toInt(), 8);
    QVERIFY(!QImage::fromData(exported("plan.png")).isNull());
    const QByteArray svg = exported("plan.svg");
    QVERIFY(QSvgRenderer(svg).isValid() && svg.contains("&lt;a&amp;&gt;"));
  }
};

QTEST_MAIN(MemoryViewTest)
#include "MemoryViewTest.moc"
