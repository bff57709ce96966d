// Edits of the IR last through changes to all else, and what is typed is what is used.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/User.h"
#include "views/comparison/ComparisonView.h"
#include "views/export/ExportDialog.h"
#include "views/profile/ProfileView.h"
#include "views/run/RunView.h"

#include <QClipboard>
#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QProcess>
#include <QTextBlock>
#include <QTreeWidget>
#include <QWindow>

using namespace stairwell;

namespace {

constexpr const char *twoFunctions = R"(func.func @add(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "onnx.Add"(%a, %a) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
func.func @mul(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "onnx.Mul"(%a, %a) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
)";

} // namespace

class EditsTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

  /// After `cse`, with its editor still open.
  void typeInSum(const QString &words, const QString &replacement) {
    user->open(user->write("sum.mlir", repeatedSum));
    user->setPipeline("cse,lower-affine");
    user->goTo("cse");
    user->retype(words, replacement);
  }

  void toggleStep(int position) {
    QAbstractItemModel &model = *user->pipelineList().model();
    model.setData(model.index(position + 1, 0), Qt::Unchecked, Qt::CheckStateRole);
    user->settle();
  }

  void chooseFunction(int index) {
    Q_EMIT user->window().findChild<QComboBox *>("entries")->activated(index);
    user->settle();
  }

  QString textAfter(const QString &stage) {
    user->goTo(stage);
    return user->text();
  }

  CodeEditor &editor() { return *user->window().findChild<CodeEditor *>(); }

  QString outputOfCopiedCommand() {
    user->trigger("recipe.copyCommand");
    QProcess shell;
    shell.start("sh", {"-c", "PATH=\"$0\"; " + QApplication::clipboard()->text(),
                       QFileInfo(User::program()).path()});
    shell.waitForFinished(120'000);
    return QString::fromUtf8(shell.readAllStandardOutput() + shell.readAllStandardError());
  }

private Q_SLOTS:
  void init() { user = std::make_unique<User>(); }
  void cleanup() { user.reset(); }

  void anEditFollowsThePassesAboveIt() {
    typeInSum("mulf", "divf");
    user->trigger("edit.apply");
    toggleStep(0);
    QCOMPARE(user->passes(), (QStringList{"edit", "lower-affine"}));
    VERIFY_CONTAINS(textAfter("edit"), "arith.divf %1, %2");

    user->setPipeline("canonicalize,cse,lower-affine");
    QCOMPARE(user->passes(), (QStringList{"canonicalize", "cse", "edit", "lower-affine"}));
    VERIFY_CONTAINS(textAfter("edit"), "arith.divf %1, %1");
  }

  void aDraftFollowsThemToo() {
    typeInSum("mulf", "divf");
    user->setPipeline("canonicalize,lower-affine");
    user->trigger("edit.apply");
    QCOMPARE(user->passes(), (QStringList{"edit", "canonicalize", "lower-affine"}));
    QCOMPARE(user->currentPass(), "edit");
    VERIFY_CONTAINS(user->text(), "arith.divf %1, %2");
  }

  void aConflictStopsThePipelineAndKeepsTheText() {
    typeInSum("addf", "subf");
    user->retype("mulf", "divf");
    user->trigger("edit.apply");
    toggleStep(0);
    VERIFY_CONTAINS(user->fault(), "no longer fits");
    user->trigger("run.run");
    VERIFY_CONTAINS(user->fault("run.fault"), "nothing to run");

    user->pressButton(user->banner("fault"));
    VERIFY_CONTAINS(editor().textCursor().block().text(), "arith.subf");
    user->retype("subf", "addf");
    user->trigger("edit.apply");
    VERIFY_CONTAINS(textAfter("edit"), "arith.divf %1, %2");
  }

  void aConflictCanBeSwitchedOff() {
    typeInSum("addf", "subf");
    user->trigger("edit.apply");
    toggleStep(0);
    user->pressButton(user->banner("fault"), 1);
    QCOMPARE(user->passes(), QStringList{"lower-affine"});
    VERIFY_CONTAINS(user->compilation().recipe().pipeline().steps(1).edited_text().c_str(), "subf");
  }

  void anEditOutlastsTheLevelAndTheFile() {
    QByteArray sample = User::contentOf(digitsSample);
    user->open(user->write("digits.onnx", sample));
    user->goTo("onnx-sink-reshapes");
    user->retype("onnx.Relu", "onnx.Tanh");
    user->trigger("edit.apply");
    const QStringList tuned = user->passes();
    user->trigger("recipe.O0");
    QVERIFY(!user->passes().contains("onnx-pack-weights"));
    QCOMPARE(textAfter("edit").count("onnx.Tanh"), 1);
    QVERIFY(!user->text().contains("onnx.ChannelsLast"));
    user->trigger("recipe.O3");
    QCOMPARE(user->passes(), tuned);

    user->write("digits.onnx", sample.replace("Softmax", "Sigmoid"));
    user->trigger("file.reload");
    QCOMPARE(textAfter("edit").count("onnx.Tanh"), 1);
    VERIFY_CONTAINS(user->text(), "onnx.Sigmoid");
  }

  void anEditWithNoBaseGainsOneUnnoticed() {
    user->write("sum.mlir", repeatedSum);
    user->open(user->temporaryPath("sum.mlir"));
    const QJsonObject edit{{"edited_text", user->text().replace("mulf", "divf")}};
    const QJsonObject recipe{{"file", "sum.mlir"},
                             {"pipeline", QJsonObject{{"steps", QJsonArray{edit}}}}};
    user->open(user->write(
        "old.stairwell", QJsonDocument(QJsonObject{{"version", 1}, {"recipe", recipe}}).toJson()));
    QVERIFY(!user->window().isWindowModified());
    user->write("sum.mlir", QByteArray(repeatedSum).replace('4', '8'));
    user->trigger("file.reload");
    VERIFY_CONTAINS(textAfter("edit"), "0 to 8");
    VERIFY_CONTAINS(user->text(), "divf");
  }

  void eachFunctionKeepsItsEdits() {
    user->open(user->write("two.mlir", twoFunctions));
    user->retype("onnx.Add", "onnx.Sub");
    user->trigger("edit.apply");
    VERIFY_CONTAINS(user->window().windowHandle()->title(), "two.mlir*");
    chooseFunction(1);
    QVERIFY(!user->passes().contains("edit"));
    QVERIFY(user->window().isWindowModified());
    user->retype("onnx.Mul", "onnx.Div");
    chooseFunction(0);
    QVERIFY(!editor().isVisible());
    VERIFY_CONTAINS(textAfter("edit"), "onnx.Sub");

    QVERIFY(user->application().document().saveAs(user->temporaryPath("two.stairwell")));
    user->restart();
    user->open(user->temporaryPath("two.stairwell"));
    chooseFunction(1);
    VERIFY_CONTAINS(textAfter("edit"), "onnx.Div");
  }

  void aRunUsesWhatIsTyped_data() {
    QTest::addColumn<QString>("command");
    QTest::newRow("model") << "run.run";
    QTest::newRow("stage") << "run.runStage";
  }

  void aRunUsesWhatIsTyped() {
    QFETCH(QString, command);
    typeInSum("mulf", "muli");
    records::Inputs inputs;
    inputs.add_values("input_0=3");
    user->compilation().setInputs(inputs);
    user->trigger(command);
    QVERIFY(editor().isVisible());
    QCOMPARE(user->worker(Lane::Run), 0);
    user->retype("muli", "addf");
    user->trigger(command);
    VERIFY_CONTAINS(user->view<RunView>().findChild<QLabel *>("run.statistics")->text(), "12");
  }

  void aProfileAnExportAndAComparisonUseWhatIsTyped() {
    typeInSum("%2 = arith.mulf %1, %1", "%n = arith.mulf %1, %1 : f32 %2 = arith.mulf %n, %n");
    user->trigger("profile.start");
    QCOMPARE(user->view<ProfileView>().profile().kernels(0).flops(), 12);

    user->trigger("variants.keep");
    user->retype("addf", "subf");
    user->trigger("variants.time");
    auto *table = user->view<ComparisonView>().findChild<QTreeWidget *>();
    QCOMPARE(table->topLevelItem(2)->text(3), "+edit, −edit");
    VERIFY_CONTAINS(table->topLevelItem(table->topLevelItemCount() - 1)->text(3), "differ");

    user->retype("subf", "divf");
    user->trigger("file.export");
    auto &dialog = user->dialog<ExportDialog>();
    dialog.findChild<QLineEdit *>("path")->setText(user->temporaryPath("out.mlir"));
    dialog.accept();
    user->settle();
    VERIFY_CONTAINS(User::contentOf(user->temporaryPath("out.mlir")), "divf");
  }

  void savingKeepsWhatIsTypedAndLeavesNothingUnsaved() {
    typeInSum("mulf", "divf");
    QVERIFY(user->application().document().saveAs(user->temporaryPath("work.stairwell")));
    QVERIFY(editor().isVisible() && !user->window().isWindowModified());
    VERIFY_CONTAINS(User::contentOf(user->temporaryPath("work.stairwell")), "divf");
    user->retype("divf", "subf");
    QVERIFY(user->window().isWindowModified());
  }

  void theCopiedCommandGivesWhatIsShown() {
    typeInSum("mulf", "divf");
    QString output = outputOfCopiedCommand();
    VERIFY_CONTAINS(output, "divf");
    QCOMPARE(output, user->text());

    toggleStep(0);
    user->goTo("lower-affine");
    QVERIFY(user->application().document().saveAs(user->temporaryPath("my work.stairwell")));
    QCOMPARE(outputOfCopiedCommand(), user->text());
    VERIFY_CONTAINS(QApplication::clipboard()->text(), "my work.stairwell");
  }
};

QTEST_MAIN(EditsTest)
#include "EditsTest.moc"
