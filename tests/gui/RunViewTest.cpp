#include "views/run/RunView.h"
#include "compiler_core/records/TensorValues.h"
#include "tests/gui/WindowFixture.h"
#include "views/frame/Banner.h"
#include "views/run/RunSettingsDialog.h"
#include "views/run/TensorImage.h"
#include "views/run/TensorPane.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTest>

namespace stairwell {
namespace {

/// Each element holds its own row-major index.
SharedTensor counting(std::vector<int64_t> shape) {
  records::Tensor tensor = zeroTensor(records::FLOAT32, shape);
  for (int64_t index = 0; index < elementCount(tensor); ++index)
    setValue(tensor, index, static_cast<double>(index));
  return std::make_shared<records::Tensor>(std::move(tensor));
}

constexpr const char *logarithm = R"(
func.func @main_graph(%x: tensor<2x2xf32> {onnx.name = "x"}) -> (tensor<2x2xf32> {onnx.name = "y"}) {
  %0 = "onnx.Neg"(%x) {onnx_node_name = "negate"} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "onnx.Log"(%0) {onnx_node_name = "logarithm"} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "onnx.Abs"(%1) {onnx_node_name = "magnitude"} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
})";

} // namespace

class RunViewTest : public QObject {
  Q_OBJECT

  WindowFixture fixture;
  RunView *view = nullptr;

  template <typename Widget>
  Widget &child(const QString &name = {}) {
    return *view->findChild<Widget *>(name);
  }

  void open(const QString &path) {
    fixture.open(path);
    view = &fixture.view<RunView>();
  }

  void choose(const QString &box, int row) {
    child<QComboBox>(box).setCurrentIndex(row);
    Q_EMIT child<QComboBox>(box).activated(row);
    fixture.settle();
  }

  void giveInput(InputChoice::Kind kind, const QString &text) {
    child<TensorList>().choose(0);
    child<QComboBox>("run.inputKind").setCurrentIndex(kind);
    child<QLineEdit>("run.inputText").clear();
    QTest::keyClicks(&child<QLineEdit>("run.inputText"), text);
  }

  const TensorEntry &shown() { return *child<TensorList>().current(); }
  QString likeliest() { return child<QTreeWidget>("run.largest").topLevelItem(0)->text(1); }
  QString fault() { return child<Banner>("run.fault").message(); }
  QString finding() { return child<Banner>("run.finding").message(); }

private Q_SLOTS:
  void theSampleRunsOnItsTestDataAndOnAPicture() {
    open("resources/samples/digits/digits.onnx");
    fixture.trigger("run.run");
    QCOMPARE(fault(), "");
    QVERIFY(shown().comparison && shown().comparison->agrees());
    QVERIFY(child<QLabel>("run.status").text().contains("ms"));
    QCOMPARE(likeliest(), "seven");
    choose("run.data", 2);
    fixture.trigger("run.run");
    QCOMPARE(likeliest(), "five");
    giveInput(InputChoice::File, "resources/samples/digits/three.png");
    fixture.trigger("run.run");
    QCOMPARE(likeliest(), "three");
    QVERIFY(!shown().comparison);
  }

  void labelsAreReadAsPeopleSaveThem() {
    open("resources/samples/digits/digits.onnx");
    fixture.trigger("run.run");
    QString labels = "零\r\n一\r\n二\r\n三\r\n四\r\n五\r\n六\r\n七 \r\n八\r\n九\r\n\r\n";
    for (auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE}) {
      view->loadLabels(fixture.write("eleven.txt", "background\n" + labels.toUtf8()));
      QVERIFY2(fault().startsWith("eleven.txt has 11 label"), qPrintable(fault()));
      QStringEncoder encode(encoding, QStringEncoder::Flag::WriteBom);
      view->loadLabels(fixture.write("LABELS.TXT", encode(labels)));
      QCOMPARE(fault(), "");
      QCOMPARE(likeliest(), "七");
    }
  }

  void aWrongInputIsNamed() {
    open("resources/samples/digits/digits.onnx");
    giveInput(InputChoice::File, "resources/samples/residual/test_data_set_0/input_0.pb");
    fixture.trigger("run.run");
    QVERIFY2(fault().contains("'image' needs float32 1x1x28x28, and got float32 1x3x32x32"),
             qPrintable(fault()));
  }

  void aDifferenceIsLocatedAndATensorSaved() {
    open(fixture.write("logarithm.mlir", logarithm));
    giveInput(InputChoice::Typed, "-1");
    view->runs.compareWith({fixture.write("expected.csv", "0,0\n0.5,0\n")});
    fixture.settle();
    QCOMPARE(fault(), "");
    QCOMPARE(shown().comparison->mismatchCount, 1);
    QVERIFY(child<QLabel>("run.errors").text().contains("[1,&nbsp;0]"));
    choose("run.side", 2);
    QFile saved(fixture.temporaryPath("difference.csv"));
    view->saveTensor(saved.fileName());
    fixture.settle();
    QVERIFY(saved.open(QIODevice::ReadOnly));
    QCOMPARE(saved.readAll(), "0,0\n-0.5,0\n");
    choose("run.side", 0);
  }

  void anInputThatDecidesTheAxesIsCompiledFor() {
    open(fixture.write("sum.mlir", R"(
      func.func @main_graph(%axes: tensor<1xi64> {onnx.name = "axes"}, %x: tensor<2x3xf32>) -> tensor<*xf32> {
        %0 = "onnx.ReduceSum"(%x, %axes) {keepdims = 0 : si64} : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<*xf32>
        return %0 : tensor<*xf32>
      })"));
    for (auto [axis, result] : {std::pair{"0", "float32 3"}, {"1", "float32 2"}}) {
      giveInput(InputChoice::Typed, axis);
      fixture.trigger("run.run");
      QCOMPARE(fault(), "");
      QCOMPARE(shown().type, result);
    }
  }

  void sizesThatShareANameMayDiffer() {
    open(fixture.write("join.mlir", R"(
      func.func @main_graph(%a: tensor<?xf32> {onnx.name = "a", onnx.dim_params = "0:n"},
                            %b: tensor<?xf32> {onnx.name = "b", onnx.dim_params = "0:n"}) -> tensor<*xf32> {
        %0 = "onnx.Concat"(%a, %b) {axis = 0 : si64} : (tensor<?xf32>, tensor<?xf32>) -> tensor<*xf32>
        return %0 : tensor<*xf32>
      })"));
    Compilation &compilation = fixture.workbench().compilation;
    records::Inputs inputs;
    inputs.add_values("a=1, 2, 3");
    inputs.add_values("b=4");
    compilation.setInputs(inputs);
    fixture.trigger("run.run");
    QTRY_COMPARE_WITH_TIMEOUT(shown().type, "float32 4", 60'000);
    QCOMPARE(fault(), "");
  }

  void showsWhatTheProgramPrints() {
    open(fixture.write("print.mlir", R"(
      func.func @main(%x: f32) -> f32 {
        %answer = arith.constant 42 : i32
        vector.print %answer : i32
        return %x : f32
      })"));
    auto *printed = fixture.window().findChild<QPlainTextEdit *>("run.printed");
    QVERIFY(printed->isHidden());
    fixture.trigger("run.run");
    QVERIFY(printed->isVisible());
    QCOMPARE(printed->toPlainText(), "42");
  }

  void settingsShapeRandomInputs() {
    open("resources/samples/attention/attention.onnx");
    choose("run.data", 2);
    QTimer::singleShot(0, [this] {
      auto &dialog = child<RunSettingsDialog>();
      dialog.findChild<QSpinBox *>("size.length")->setValue(5);
      dialog.findChild<QLineEdit *>("range")->setText("2,5");
      dialog.accept();
      QString problem = dialog.findChild<QLabel *>("problem")->text();
      dialog.findChild<QLineEdit *>("range")->setText("2.5, 5/2");
      dialog.accept();
      QVERIFY(problem.contains("2,5"));
    });
    fixture.trigger("run.settings");
    fixture.trigger("run.run");
    const records::Tensor &input = *child<TensorList>().entries().front().values;
    QCOMPARE(describe(input), "float32 1x5x32");
    QCOMPARE(valueAt(input, 17), 2.5);
  }

  void probesAndTheFirstNanLookInside() {
    open(fixture.write("logarithm.mlir", logarithm));
    giveInput(InputChoice::Typed, "[[-1, -2], [3, -4]]");
    fixture.workbench().selection.pickNode("negate");
    fixture.trigger("run.probe");
    QCOMPARE(fault(), "");
    QCOMPARE(shown().role, TensorEntry::Probe);
    QCOMPARE(valueAt(*shown().values, 3), 4);
    QVERIFY2(finding().contains("prevented a fusion"), qPrintable(finding()));
    fixture.trigger("run.firstNan");
    QCOMPARE(fixture.workbench().selection.nodes(), QStringList{"logarithm"});
    QVERIFY(child<QLabel>("run.statistics").text().contains("1 NaN"));
  }

  void blameNamesAnEditAndClearsAGoodPipeline() {
    open(fixture.write("logarithm.mlir", logarithm));
    giveInput(InputChoice::Typed, "-0.5");
    fixture.trigger("run.blame");
    QVERIFY2(finding().startsWith("No pass is to blame"), qPrintable(finding() + fault()));

    Compilation &compilation = fixture.workbench().compilation;
    records::Recipe recipe = compilation.recipe();
    recipe.mutable_pipeline()->add_steps()->set_edited_text(
        QByteArray(logarithm).replace("onnx.Abs", "onnx.Exp").toStdString());
    recipe.mutable_pipeline()->MergeFrom(compilation.opened().pipeline());
    compilation.change(recipe, "Edit");
    fixture.settle();
    fixture.trigger("run.blame");
    QVERIFY2(finding().startsWith("edit (stage 1) is to blame"), qPrintable(finding() + fault()));
    QVERIFY(compilation.verdicts().at(compilation.stages()[1].key()).isFault);
    QCOMPARE(fixture.workbench().selection.stageIndex(), 1);
  }

  void nodesAreComparedWithReferenceValues() {
    fixture.restart();
    open(fixture.write("logarithm.mlir", logarithm));
    giveInput(InputChoice::Typed, "-0.5");
    // It holds log(0.5001), which is within the tolerance until that is tightened.
    QString references = "tests/gui/logarithm.npz";
    view->investigations.findBadNode(references);
    fixture.settle();
    QCOMPARE(fault() + finding(), "Every node agrees with its reference values.");
    RunSettings strict = RunSettings::of(fixture.workbench().compilation);
    strict.tolerance.relative = 1e-6;
    strict.applyTo(fixture.workbench().compilation);
    view->investigations.findBadNode(references);
    fixture.settle();
    QVERIFY2(finding().startsWith("The first bad node is logarithm"),
             qPrintable(finding() + fault()));
    QCOMPARE(fixture.workbench().selection.nodes(), QStringList{"logarithm"});
  }

  void aFaultIsReducedToACommandThatShowsIt() {
    fixture.restartWithFaultyPasses();
    open(fixture.write(
        "difference.mlir",
        QByteArray(logarithm)
            .replace(R"("onnx.Log"(%0) {onnx_node_name = "logarithm"} : ()",
                     R"("onnx.Sub"(%0, %x) {onnx_node_name = "less"} : (tensor<2x2xf32>, )")
            .replace("onnx.Abs", "onnx.Exp")));
    Compilation &compilation = fixture.workbench().compilation;
    records::Recipe recipe = compilation.recipe();
    recipe.mutable_pipeline()->add_steps()->set_pass("fault-swap-operands");
    recipe.mutable_pipeline()->MergeFrom(compilation.opened().pipeline());
    compilation.change(recipe, "Add Pass");
    fixture.settle();
    view->investigations.reduceInto(fixture.temporaryPath("a reproducer"));
    fixture.settle();
    QVERIFY2(finding().startsWith("1 op"), qPrintable(finding() + fault()));
    QVERIFY(compilation.verdicts().at(compilation.stages()[1].key()).isFault);
    QVERIFY(WindowFixture::contentOf(fixture.temporaryPath("a reproducer/reduced.mlir"))
                .contains("onnx.Sub"));

    child<Banner>("run.finding").findChild<QPushButton *>()->click();
    QProcess shell;
    shell.start("sh", {"-c", "PATH=\"$0\"; " + QApplication::clipboard()->text(),
                       QFileInfo(WindowFixture::program()).path()});
    QVERIFY(shell.waitForFinished());
    QByteArray said = shell.readAllStandardOutput() + shell.readAllStandardError();
    QVERIFY2(shell.exitCode() == 1 && said.contains("4 of 4 values differ"), said);
  }

  void theTableSlicesAnyRank() {
    TensorPane pane;
    QAbstractItemModel &model = *pane.findChild<QTableView *>()->model();
    QAbstractItemModelTester tester(&model);
    pane.setTensor(counting({2, 1, 3, 4, 5}));
    QCOMPARE(std::pair(model.rowCount(), model.columnCount()), std::pair(4, 5));
    pane.findChild<QSpinBox *>("run.axis0")->setValue(1);
    QCOMPARE(model.index(2, 3).data().toString(), "73");
    pane.showElement(47);
    QCOMPARE(pane.findChild<QTableView *>()->currentIndex().data().toString(), "47");
    pane.setTensor(counting({}));
    QCOMPARE(model.index(0, 0).data().toString(), "0");
    pane.setTensor(counting({3, 0}));
    QCOMPARE(model.rowCount(), 0);
  }

  void aPictureFindsItsChannels_data() {
    QTest::addColumn<bool>("channelsLast");
    QTest::addColumn<QRgb>("pixel");
    QTest::newRow("first") << false << qRgb(7, 27, 47);
    QTest::newRow("last") << true << qRgb(21, 22, 23);
  }

  void aPictureFindsItsChannels() {
    QFETCH(bool, channelsLast);
    TensorImage image;
    image.setSlice(TensorSlice(channelsLast ? counting({1, 4, 5, 3}) : counting({1, 3, 4, 5})),
                   true, 0, 255);
    QCOMPARE(image.picture().size(), QSize(5, 4));
    QTEST(image.picture().pixel(2, 1), "pixel");
  }
};

} // namespace stairwell

QTEST_MAIN(stairwell::RunViewTest)
#include "RunViewTest.moc"
