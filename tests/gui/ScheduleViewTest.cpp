#include "views/schedule/ScheduleView.h"
#include "tests/gui/WindowFixture.h"
#include "views/frame/Banner.h"
#include "views/frame/SortedTable.h"
#include "views/ir/IrView.h"
#include "views/profile/HotCodeView.h"
#include "views/profile/Roofline.h"
#include "views/profile/RooflineView.h"
#include "views/recipe/ConstantsBox.h"
#include "views/schedule/TrialPlot.h"
#include "views/schedule/TuningControls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QTest>

using namespace stairwell;

class ScheduleViewTest : public QObject {
  Q_OBJECT

  static ScheduleView &openAtStem(WindowFixture &fixture) {
    fixture.open("resources/samples/residual/residual.onnx");
    auto &view = fixture.view<ScheduleView>();
    fixture.workbench().selection.pickNode("/stem/Conv");
    fixture.settle();
    return view;
  }

  static void type(ScheduleView &view, const QString &field, const QString &value) {
    auto &box = *view.findChild<QComboBox *>("field." + field);
    box.setEditText(value);
    QTest::keyClick(&box, Qt::Key_Return);
  }

  /// For a look at what the test saw.
  static void keepPicture(const QWidget &view, const QString &name) {
    if (const QString folder = qEnvironmentVariable("STAIRWELL_PICTURES"); !folder.isEmpty())
      view.window()->grab().save(folder + '/' + name + ".png");
  }

private Q_SLOTS:
  void anEditIsTimedKeptSavedAndUndone() {
    WindowFixture fixture;
    ScheduleView &view = openAtStem(fixture);
    Compilation &compilation = fixture.workbench().compilation;
    QVERIFY(std::ranges::count(view.kernel()->nodes(), "/stem/Conv") > 0);
    QVERIFY(view.findChild<QLabel *>("trial")->text().isEmpty());
    const std::string key = view.kernel()->key();

    type(view, "tile", "[3, 9999]");
    fixture.settle();
    QVERIFY(view.findChild<Banner *>()->message().contains("up to [64, 256]"));
    QVERIFY(!compilation.recipe().has_steering());

    type(view, "tile", "[3, 8]");
    fixture.settle();
    QVERIFY(view.findChild<QLabel *>("trial")->text().contains("plain loops"));
    QVERIFY(compilation.recipe().steering().schedules().at(key).find("[3, 8]") !=
            std::string::npos);
    QCOMPARE(view.kernel()->levels().rbegin()->text(), "3 x 8 sums in registers");

    view.tuning().save(fixture.temporaryPath("kept.json"));
    fixture.settle();
    compilation.undoStack().undo();
    fixture.settle();
    QVERIFY(view.kernel()->schedule().find("[3, 8]") == std::string::npos);
    view.tuning().load(fixture.temporaryPath("kept.json"));
    fixture.settle();
    QVERIFY(view.kernel()->schedule().find("[3, 8]") != std::string::npos);

    view.findChild<QSpinBox *>("tuneSeconds")->setValue(4);
    fixture.trigger("tune.kernel");
    QVERIFY(view.findChild<TrialPlot *>()->isVisible());
    QVERIFY(!view.tuning().isTuning());
    QCOMPARE(compilation.state(), Compilation::State::Finished);
    keepPicture(view, "schedule");
  }

  void aFusionIsForbiddenAndAllowedAgain() {
    WindowFixture fixture;
    ScheduleView &view = openAtStem(fixture);
    const std::string fused = view.kernel()->label();
    QVERIFY(fused.find("Relu") != std::string::npos);
    for (bool isAllowed : {false, true}) {
      view.findChild<QCheckBox *>("fuse./stem/Conv")->click();
      fixture.settle();
      QCOMPARE(view.kernel()->label() == fused, isAllowed);
    }
  }

  void theRooflineFollowsTheSelection() {
    WindowFixture fixture;
    fixture.open("resources/samples/residual/residual.onnx");
    fixture.trigger("profile.start");
    auto &view = fixture.view<RooflineView>();
    auto &table = *view.findChild<SortedTable *>();
    auto &plot = *view.findChild<Roofline *>();
    const std::optional<QPointF> point = plot.pointOf(table.itemAt(0));
    QVERIFY(point && plot.rect().contains(point->toPoint()));
    QTest::mouseClick(&plot, Qt::LeftButton, {}, point.value_or(QPointF()).toPoint());
    fixture.settle();
    QVERIFY(!fixture.workbench().selection.nodes().empty());
    QVERIFY(table.currentIndex().isValid());
    keepPicture(view, "roofline");
  }

  void samplesColourTheLinesOfAStage() {
    WindowFixture fixture;
    fixture.open("resources/samples/residual/residual.onnx");
    auto &view = fixture.view<HotCodeView>();
    fixture.trigger("hot.start");
    auto &table = *view.findChild<SortedTable *>();
    table.setCurrentIndex(table.model()->index(0, 0));
    fixture.settle();
    const CodePane &pane = fixture.view<IrView>().pane(Right);
    double share = 0;
    for (int line : pane.selectedLines())
      share += pane.heatOf(line);
    QVERIFY(share > 0);
    QVERIFY(std::abs(share - view.hotCode().loops(table.itemAt(0)).share()) < 1e-9);
    keepPicture(view, "hot");
  }

  void anInputBecomesAConstant() {
    WindowFixture fixture;
    fixture.open("resources/samples/digits/digits.onnx");
    Compilation &compilation = fixture.workbench().compilation;
    ConstantsBox box(compilation);
    box.addFile("wrong.npy");
    box.addFile("resources/samples/digits/test_data_set_0/input_0.pb");
    records::Recipe recipe = compilation.recipe();
    box.applyTo(recipe);
    compilation.change(recipe, "constant");
    fixture.settle();
    QCOMPARE(compilation.state(), Compilation::State::Finished);
    QCOMPARE(compilation.opened().signature().inputs_size(), 0);
  }
};

QTEST_MAIN(ScheduleViewTest)
#include "ScheduleViewTest.moc"
