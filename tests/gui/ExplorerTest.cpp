// Reading IR, following ops through the stages, and experiments.

#include "tests/gui/User.h"
#include "views/comparison/ComparisonView.h"
#include "views/history/HistoryView.h"
#include "views/ir/FindBar.h"
#include "views/pipeline/PassView.h"
#include "views/pipeline/PipelineTextDialog.h"
#include "views/search/SearchView.h"

#include <QClipboard>
#include <QLabel>
#include <QMimeData>
#include <QProcess>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolTip>
#include <QTreeWidget>

using namespace stairwell;
using namespace Qt::StringLiterals;

class ExplorerTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

  void openSum(const QString &pipeline = {}) {
    user->open(user->write("it's a sum.mlir", repeatedSum));
    if (!pipeline.isEmpty())
      user->setPipeline(pipeline);
  }

  /// Two ops for `cse` to remove, each followed by a hundred that it only renumbers.
  void openLongChain() {
    QByteArray text = "func.func @chain(%v0: f32) -> f32 {\n";
    for (int index = 0; index < 200; ++index) {
      if (index % 100 == 0)
        text += QString("%unused%1 = arith.negf %v%1 : f32\n").arg(index).toUtf8();
      text += QString("%v%2 = arith.addf %v%1, %v0 : f32\n").arg(index).arg(index + 1).toUtf8();
    }
    user->open(user->write("chain.mlir", text + "return %v200 : f32\n}\n"));
    user->setPipeline("cse");
    user->goTo("cse");
  }

  template <typename ViewClass>
  QStringList column(int index) {
    auto *list = user->view<ViewClass>().template findChild<QTreeWidget *>();
    QStringList cells;
    for (int row = 0; row < list->topLevelItemCount(); ++row)
      cells << list->topLevelItem(row)->text(index);
    return cells;
  }

private Q_SLOTS:
  void init() { user = std::make_unique<User>(); }
  void cleanup() { user.reset(); }

  void followsANodeToAssemblyAndBack() {
    user->open(digitsSample);
    user->click("onnx.Conv");
    QStringList nodes = user->selection().nodes();
    QCOMPARE(nodes.size(), 1);
    user->goTo("convert-onnx-to-krnl");
    QVERIFY(user->selectedLines().contains("krnl."));
    QVERIFY(user->selectedLines(Left).contains("Conv"));
    QVERIFY(user->pane().offsetOfSelection());
    QStringList history = column<HistoryView>(0);
    QVERIFY(history.contains("convert-onnx-to-krnl") && history.contains("convert-krnl-to-llvm"));
    QVERIFY(!history.contains("onnx-specialize"));

    user->goTo("assembly");
    QVERIFY(user->selectedLines().contains("mul") || user->selectedLines().contains("fm"));
    user->press("Alt+Left");
    QCOMPARE(user->currentPass(), "convert-onnx-to-krnl");
    user->press("Alt+Right");
    QCOMPARE(user->currentPass(), "assembly");

    int line = user->pane().selectedLines()[user->pane().selectedLines().size() / 2];
    user->pane().bringIntoSight({line, 0});
    QTest::mouseClick(user->pane().viewport(), Qt::LeftButton, {}, user->pane().pointOf({line, 2}));
    user->goTo("0");
    QVERIFY(user->selection().nodes().contains(nodes.first()));
    QVERIFY(user->selectedLines().contains("onnx.Conv"));
  }

  void aSelectionInManyFunctionsIsShownInItsFullest() {
    QString text;
    for (auto [function, count] : {std::pair(0, 1), {1, 3}, {2, 2}, {3, 2}}) {
      text += u"func.func @f%1(%x: f32) {\n"_s.arg(function);
      for (int line = 0; line < 100; ++line)
        text += u"%v%1 = math.%2 %x : f32\n"_s.arg(line).arg(line < count ? "exp" : "sin");
      if (function < 3)
        text += u"call @f%1(%x) : (f32) -> ()\n"_s.arg(function + 1);
      text += "return\n}\n";
    }
    user->open(user->write("spread.mlir", text.toUtf8()));
    user->goTo("0");
    user->click("math.exp");
    user->press("Ctrl+F2");
    user->pane().showSelection(0);
    QCOMPARE(user->pane().topLine(), user->find("@f1(%arg0: f32)").line + 1);
  }

  void showsOnlyTheRealChange() {
    openLongChain();
    Rows &rows = user->pane().rows();
    QCOMPARE(rows.changedLines(Left), 2);
    QCOMPARE(rows.changedLines(Right), 0);
    QVERIFY(rows.strips().size() < 20);
    QString description =
        user->view<PassView>().findChild<QTextBrowser *>()->toPlainText().simplified();
    QVERIFY2(description.contains("arith.negf −2"), qPrintable(description));

    user->press("F8");
    int first = user->pane(Left).textCursor()->line;
    QVERIFY(user->pane(Left).selectedText().contains("negf"));
    user->press("F8");
    QCOMPARE(user->pane(Left).textCursor()->line, first + 101);
    user->press("Shift+F8");
    QCOMPARE(user->pane(Left).textCursor()->line, first);

    QTest::mouseClick(user->pane().viewport(), Qt::LeftButton, {}, user->pane().pointOf({50, 0}));
    QVERIFY(rows.strips().size() > 100 && rows.strips().size() < 150);
    user->trigger("ir.hideUnchanged");
    user->pane(Left).scrollToLine(120);
    QCOMPARE(user->pane(Right).topLine(), 118);
  }

  void comparesAnyTwoStages() {
    openSum("cse,lower-affine");
    user->goTo("lower-affine");
    QCOMPARE(user->text(Left).count("addf"), 1);
    user->choose("ir.compare", "0 input");
    QCOMPARE(user->text(Left).count("addf"), 2);
    QVERIFY(user->text().contains("scf.for"));
    user->click("mulf", Left);
    QVERIFY(user->selectedLines().contains("mulf"));
  }

  void findsDefinitionsUsesAndTypes() {
    openSum();
    user->click("%0, %0");
    QCOMPARE(user->pane().symbol().uses_size(), 4);
    user->press("F12");
    QCOMPARE(user->pane().textCursor()->line, user->find("affine.load").line);
    user->press("Shift+F12");
    QCOMPARE(user->pane().textCursor()->line, user->find("addf").line);

    QPoint point = user->pane().pointOf(user->find("%arg1["));
    QHelpEvent hover(QEvent::ToolTip, point, user->pane().viewport()->mapToGlobal(point));
    QApplication::sendEvent(user->pane().viewport(), &hover);
    QTRY_VERIFY(QToolTip::text().contains("%arg1 : memref&lt;4xf32&gt;"));
  }

  void foldsRegionsCopiesAndResizesText() {
    openSum();
    auto isShown = [&](const char *words) {
      return std::ranges::count(user->pane().rows().strips(), user->find(words).line,
                                &Rows::Strip::row) > 0;
    };
    user->click("arith.mulf");
    user->press("Ctrl+C");
    QCOMPARE(QApplication::clipboard()->text().trimmed(), "%3 = arith.mulf %1, %2 : f32");
    user->click(" %1, %2", Right, Qt::ShiftModifier);
    user->press("Ctrl+C");
    QCOMPARE(QApplication::clipboard()->text(), "arith.mulf");

    user->press("Ctrl+[");
    QVERIFY(!isShown("mulf") && isShown("affine.for") && isShown("return"));
    user->choose("ir.functions", "twice");
    QCOMPARE(user->pane().textCursor()->line, user->find("func.func").line);
    user->press("Ctrl+]");
    QVERIFY(isShown("mulf"));

    int columns = user->pane().columnsInSight();
    user->press("Ctrl+=");
    QVERIFY(user->pane().columnsInSight() < columns);
    user->press("Ctrl+0");
    QCOMPARE(user->pane().columnsInSight(), columns);
  }

  void wrapsLongLinesWithoutLosingText() {
    user->open(user->write("long.mlir", "module attributes {a.b = \"" +
                                            QByteArray("word ").repeated(1000) + "\"} {}"));
    QVERIFY(user->pane().rows().strips()[1].isCut);
    QTest::mouseClick(user->pane().viewport(), Qt::LeftButton, {}, user->pane().pointOf({0, 1000}));
    std::string joined;
    for (const Rows::Strip &strip : user->pane().rows().strips()) {
      QVERIFY(strip.end[Right] - strip.begin[Right] <= user->pane().columnsInSight());
      joined += user->pane().listing()->between({strip.row, strip.begin[Right]},
                                                {strip.row, strip.end[Right]});
    }
    QCOMPARE(QString::fromStdString(joined), user->text().remove('\n'));
    user->press("Alt+Z");
    QCOMPARE(int(user->pane().rows().strips().size()), user->pane().listing()->lineCount());
    QVERIFY(user->pane().horizontalScrollBar()->maximum() > 0);
  }

  void findsInOneStageAndInAll() {
    openSum("cse,lower-affine");
    user->goTo("0");
    user->press("Ctrl+F");
    auto *bar = user->window().findChild<FindBar *>();
    bar->findChild<QLineEdit *>()->setText("ADDF");
    user->settle();
    QCOMPARE(user->pane().selectedText(), "addf");
    user->press("F3");
    QCOMPARE(bar->findChild<QLabel *>("tally")->text(), "2 of 2");

    bar->findChild<QLineEdit *>()->setText("scf.for");
    user->press("Ctrl+Shift+F");
    QCOMPARE(column<SearchView>(0), QStringList{"2 · lower-affine"});
    auto *results = user->view<SearchView>().findChild<QTreeWidget *>();
    results->setCurrentItem(results->topLevelItem(0));
    user->settle();
    QCOMPARE(user->currentPass(), "lower-affine");
    QCOMPARE(user->pane().selectedText(), "scf.for");
  }

  void changesThePipelineAndUndoesIt() {
    openSum("cse,lower-affine");
    user->goTo("cse");
    records::Stage kept = *user->selection().stage();
    user->choose("pipeline.add", "canonicalize");
    QCOMPARE(user->passes(), (QStringList{"cse", "canonicalize", "lower-affine"}));
    QCOMPARE(user->currentPass(), "canonicalize");
    // The very same time, since it did not run again.
    QCOMPARE(user->compilation().stages()[1].seconds(), kept.seconds());

    user->trigger("pipeline.moveDown");
    QCOMPARE(user->passes(), (QStringList{"cse", "lower-affine", "canonicalize"}));
    user->trigger("pipeline.toggle");
    QCOMPARE(user->passes(), (QStringList{"cse", "lower-affine"}));
    user->trigger("pipeline.toggle");
    QCOMPARE(user->currentPass(), "canonicalize");

    QAbstractItemModel &model = *user->pipelineList().model();
    std::unique_ptr<QMimeData> dragged(model.mimeData({model.index(3, 0)}));
    model.dropMimeData(dragged.get(), Qt::MoveAction, 1, 0, {});
    user->settle();
    QCOMPARE(user->passes(), (QStringList{"canonicalize", "cse", "lower-affine"}));
    user->trigger("pipeline.remove");
    QCOMPARE(user->passes(), (QStringList{"cse", "lower-affine"}));
    user->trigger("edit.undo");
    user->trigger("edit.undo");
    user->trigger("edit.redo");
    QCOMPARE(user->passes(), (QStringList{"canonicalize", "cse", "lower-affine"}));
  }

  void setsOptionsAndCopiesTheCommandLine() {
    openSum("func.func(affine-loop-unroll)");
    user->goTo("1");
    user->trigger("pipeline.options");
    auto &dialog = user->dialog<PipelineTextDialog>();
    dialog.findChild<QLineEdit *>("unroll-factor")->setText("many");
    dialog.accept();
    user->settle();
    QVERIFY(dialog.isVisible());
    dialog.findChild<QLineEdit *>("unroll-factor")->setText("2");
    dialog.accept();
    user->settle();
    QCOMPARE(user->text().count("mulf"), 2);

    user->trigger("recipe.copyCommand");
    QProcess shell;
    shell.start("sh", {"-c", "PATH=\"$0\"; " + QApplication::clipboard()->text(),
                       QFileInfo(User::program()).path()});
    QVERIFY(shell.waitForFinished());
    QCOMPARE(QString::fromUtf8(shell.readAllStandardOutput()), user->text());
  }

  void editsIrWithLiveErrors() {
    openSum("cse,lower-affine");
    user->goTo("cse");
    int line = user->find("mulf").line;
    auto *editor = user->window().findChild<CodeEditor *>();
    user->retype("mulf", "muli");
    QCOMPARE(editor->errorLines(), std::vector{line});
    user->trigger("edit.apply");
    QVERIFY(editor->isVisible());

    user->retype("muli", "divf");
    QVERIFY(editor->errorLines().empty());
    user->trigger("edit.apply");
    QCOMPARE(user->passes(), (QStringList{"cse", "edit", "lower-affine"}));
    QCOMPARE(user->currentPass(), "edit");
    std::span<const int32_t> marks = user->pane().rows().marksOf(line, Right);
    QCOMPARE(marks.size(), 3);
    QVERIFY(user->pane().listing()->between({line, marks[1]}, {line, marks[2]}).ends_with("divf"));

    user->retype("divf", "subf");
    user->trigger("edit.apply");
    QCOMPARE(user->passes().count("edit"), 1);
    user->goTo("lower-affine");
    QVERIFY(user->text().contains("subf") && user->text().contains("scf.for"));
    user->trigger("edit.undo");
    QVERIFY(user->text().contains("divf"));
  }

  void reopensAnEditThatDoesNotParse() {
    openSum("cse");
    user->retype("mulf", "nonsense");
    user->trigger("file.reload");
    QCOMPARE(user->compilation().state(), Compilation::State::Failed);
    user->retype("nonsense", "divf");
    user->trigger("edit.apply");
    QCOMPARE(user->passes().count("edit"), 1);
    QVERIFY(user->text().contains("divf"));
  }

  void comparesWithAPinnedPipeline() {
    openSum();
    user->trigger("variants.keep");
    user->choose("pipeline.add", "cse");
    user->trigger("variants.time");
    QCOMPARE(column<ComparisonView>(3)[2], "+cse");
    QVERIFY(column<ComparisonView>(0).last().startsWith("Output"));
    QCOMPARE(column<ComparisonView>(3).last(), "the same");

    user->retype("mulf", "subf");
    user->trigger("edit.apply");
    user->trigger("variants.time");
    QVERIFY(column<ComparisonView>(3).last().contains("4 of 4 values differ"));
    user->goTo("lower-affine");
    user->trigger("variants.compareIr");
    QVERIFY(user->text(Left).contains("scf.for") && user->text(Left).contains("mulf"));
    QVERIFY(user->text().contains("subf"));
  }

  void opensAnotherCompilersDumps() {
    user->open(user->write("dumps.log", R"(// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  toy.first <odd syntax>
  return
}
a stray line
// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @f() {
  toy.second <odd syntax>
  return
}
)"));
    user->goTo("canonicalize");
    QVERIFY(user->text(Left).contains("toy.first"));
    QCOMPARE(user->pane().rows().changedLines(Right), 1);
    QVERIFY(!user->workbench().commands.find("pipeline.add")->isEnabled());
  }
};

QTEST_MAIN(ExplorerTest)
#include "ExplorerTest.moc"
