// A model whose every name would mean something to HTML, Qt, Graphviz, a shell or a spreadsheet.

#include "tests/gui/User.h"
#include "views/diagnostics/DiagnosticsView.h"
#include "views/export/ExportDialog.h"
#include "views/graph/GraphView.h"
#include "views/graph/Inspector.h"
#include "views/history/HistoryView.h"
#include "views/memory/MemoryView.h"
#include "views/memory/PlanPanel.h"
#include "views/memory/PlanText.h"
#include "views/profile/ProfileView.h"
#include "views/recipe/TargetDialog.h"
#include "views/run/RunView.h"

#include <QClipboard>
#include <QLabel>
#include <QProcess>
#include <QSpinBox>
#include <QTextDocumentFragment>
#include <QToolButton>
#include <QWindow>
#include <QXmlStreamReader>

using namespace Qt::StringLiterals;

using namespace stairwell;

namespace {

const QString odd = "<b>&lt;&a %1%2 '\"\\N $(x)";
const QString fileName = odd + "[*].mlir";

/// With `odd` in place of ODD.
constexpr const char *model = R"(
func.func @main_graph(%x: tensor<?x512xf32> {onnx.name = "=inODD", onnx.dim_params = "0:nODD"})
    -> (tensor<?x512xf32> {onnx.name = "=out\0AODD"}) {
  %0 = "onnx.Softmax"(%x) {axis = 1 : si64, onnx_node_name = "=a\01\0AODD"}
      : (tensor<?x512xf32>) -> tensor<?x512xf32>
  %1 = "onnx.Neg"(%0) {onnx_node_name = "=bODD"} : (tensor<?x512xf32>) -> tensor<?x512xf32>
  %2 = "onnx.Log"(%1) {onnx_node_name = "=cODD"} : (tensor<?x512xf32>) -> tensor<?x512xf32>
  return %2 : tensor<?x512xf32>
})";

QByteArray withOddNames(const char *text) {
  return QByteArray(text).replace("ODD", odd.toUtf8().replace('\\', "\\5C").replace('"', "\\22"));
}

/// As a tooltip or a label would show it.
QString rendered(const QString &text) {
  return Qt::mightBeRichText(text) ? QTextDocumentFragment::fromHtml(text).toPlainText() : text;
}

/// Empty unless the file is well-formed.
QString textOfSvg(const QString &path) {
  QXmlStreamReader xml(User::contentOf(path));
  xml.readNextStartElement();
  QString text = xml.readElementText(QXmlStreamReader::IncludeChildElements);
  return xml.hasError() ? QString() : text;
}

} // namespace

class NamesTest : public QObject {
  Q_OBJECT

  User user;

  /// Every label and every list's tooltip that has a part of the name shows all of it, unless it is
  /// elided. Returns how many do.
  int countWholeNames(QWidget &within) {
    QStringList shown;
    for (const QLabel *label : within.findChildren<QLabel *>())
      shown << (label->textFormat() == Qt::PlainText ? label->text() : rendered(label->text()))
            << rendered(label->toolTip());
    for (const QTreeView *list : within.findChildren<QTreeView *>())
      for (int row = 0; row < list->model()->rowCount(); ++row)
        for (int column = 0; column < list->model()->columnCount(); ++column)
          shown << rendered(list->model()->index(row, column).data(Qt::ToolTipRole).toString());
    shown = shown.filter("$(x)");
    shown.removeIf([](const QString &text) { return text.contains(u'…'); });
    for (const QString &text : shown)
      if (!text.contains(odd))
        QTest::qFail(qPrintable(text), __FILE__, __LINE__);
    return shown.size();
  }

private Q_SLOTS:
  void init() {
    user.open(user.write(fileName, withOddNames(model)));
    QCOMPARE(user.fault(), "");
    user.selection().pickNode("=b" + odd);
    user.settle();
  }

  void inTheFrameAndItsDialogs() {
    VERIFY_CONTAINS(user.window().windowHandle()->title(), fileName);
    QVERIFY(countWholeNames(user.view<HistoryView>()) >= 2);
    QVERIFY(countWholeNames(user.window()) > countWholeNames(user.view<HistoryView>()));

    user.trigger("recipe.target");
    auto &target = user.dialog<TargetDialog>();
    QCOMPARE(countWholeNames(target), 2);
    target.findChild<QSpinBox *>("n" + odd)->setValue(3);
    target.accept();
    user.settle();
    QAction *sizes = user.workbench().commands.find("recipe.target");
    for (QObject *holder : sizes->associatedObjects())
      if (auto *button = qobject_cast<QToolButton *>(holder))
        QVERIFY(QKeySequence::mnemonic(button->text()).isEmpty());

    user.trigger("recipe.copyCommand");
    QProcess shell;
    shell.start("sh", {"-c", "PATH=\"$0\"; " + QApplication::clipboard()->text(),
                       QFileInfo(User::program()).path()});
    QVERIFY(shell.waitForFinished());
    QCOMPARE(shell.readAllStandardError(), "");
    QCOMPARE(QString::fromUtf8(shell.readAllStandardOutput()), user.text());

    user.write(fileName, withOddNames(model));
    QTRY_VERIFY(user.banner("offer").message().startsWith(fileName));
    QVERIFY(countWholeNames(user.banner("offer")) > 0);
    user.trigger("file.export");
    auto &exporter = user.dialog<ExportDialog>();
    auto *path = exporter.findChild<QLineEdit *>("path");
    QCOMPARE(QFileInfo(path->text()).fileName(), fileName);
    path->setText(user.temporaryPath(fileName));
    int inQuestion = 0;
    QTimer::singleShot(0, this, [&] {
      inQuestion = countWholeNames(*QApplication::activeModalWidget());
      QApplication::activeModalWidget()->close();
    });
    exporter.accept();
    exporter.reject();
    QCOMPARE(inQuestion, 1);
  }

  void inTheGraph() {
    auto &graph = user.view<GraphView>();
    int node = graph.scene().nodes().search("=b").front();
    VERIFY_CONTAINS(rendered(graph.scene().toolTipOf({.node = node})), "=b" + odd);
    VERIFY_CONTAINS(graph.findChild<Inspector *>()->toPlainText(), "=b" + odd);
    graph.exportTo(user.temporaryPath("graph.svg"));
    user.settle();
    // Graphviz drew it from the text of the DOT file.
    for (const QString &name : {"=in" + odd, "=out " + odd, "n" + odd + u"×512"_s})
      VERIFY_CONTAINS(textOfSvg(user.temporaryPath("graph.svg")), name);
  }

  void inTheMemoryPlan() {
    user.trigger("recipe.O0");
    auto &memory = user.view<MemoryView>();
    QVERIFY(countWholeNames(memory) >= 2);
    const Plan &plan = memory.findChild<PlanPanel *>()->plan();
    VERIFY_CONTAINS(rendered(PlanText(plan).toolTipHtml(0)), odd);
    VERIFY_CONTAINS(memory.findChild<QTextBrowser *>()->toPlainText(), odd);
    memory.exportTo(user.temporaryPath("pool.svg"));
    VERIFY_CONTAINS(textOfSvg(user.temporaryPath("pool.svg")), odd);
  }

  void inRunsAndProfiles() {
    user.trigger("run.run");
    QCOMPARE(user.fault("run.fault"), "");
    QVERIFY(countWholeNames(user.view<RunView>()) >= 2);
    user.trigger("run.firstNan");
    VERIFY_CONTAINS(user.banner("run.finding").message(), "=c" + odd);
    QVERIFY(countWholeNames(user.view<RunView>()) >= 4);
    user.trigger("profile.start");
    QVERIFY(countWholeNames(user.view<ProfileView>()) > 0);
  }

  void inDiagnostics() {
    user.open(user.write("wrong.mlir", withOddNames(model).replace("axis = 1", "axis = 7")));
    QCOMPARE(user.compilation().state(), Compilation::State::Failed);
    VERIFY_CONTAINS(user.view<DiagnosticsView>().findChild<QTextBrowser *>()->toPlainText(), odd);
  }
};

QTEST_MAIN(NamesTest)
#include "NamesTest.moc"
