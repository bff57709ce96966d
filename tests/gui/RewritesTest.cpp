#include "tests/gui/User.h"
#include "views/history/HistoryView.h"
#include "views/why/WhyView.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace stairwell;

class RewritesTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

  OpenPass &pass() { return user->view<PipelineView>().openPass(); }
  int rewrite() { return user->selection().rewrite() ? user->selection().rewrite()->number : 0; }

private Q_SLOTS:
  void initTestCase() { user = std::make_unique<User>(); }
  void cleanupTestCase() { user.reset(); }
  void init() { user->open("resources/samples/residual/residual.onnx"); }

  void aPassOpensIntoItsRewrites() {
    QTreeView &list = user->pipelineList();
    QAbstractItemModelTester tester(list.model());
    user->goTo("onnx-channels-last");
    const QString before = user->text(Left), after = user->text();
    const QModelIndex row = list.currentIndex();
    list.expand(row);
    user->settle();
    const int count = list.model()->rowCount(row);
    QVERIFY(count > 8);

    list.setCurrentIndex(list.model()->index(0, 0, row));
    user->settle();
    QCOMPARE(list.currentIndex().data().toString(), "ConvolveChannelsLast");
    QCOMPARE(user->text(Left), before);
    QCOMPARE(user->text().count("onnx.ChannelsLastConv"), 1);
    QCOMPARE(user->selection().nodes(), QStringList{"/stem/Conv"});
    const QString first = user->text();
    user->trigger("rewrite.next");
    QCOMPARE(user->text(Left), first);
    QCOMPARE(user->selection().nodes(), QStringList{"/stem/Relu"});
    QCOMPARE(list.currentIndex().row(), 1);
    user->trigger("go.back");
    QCOMPARE(user->text(), first);

    list.setCurrentIndex(list.model()->index(count - 1, 0, row));
    user->settle();
    QCOMPARE(user->text(), after);
    user->trigger("rewrite.open");
    QCOMPARE(list.model()->rowCount(row), 0);
    QCOMPARE(user->text(Left), before);
  }

  void steppingKeepsToTheFilter() {
    user->goTo("onnx-fuse");
    user->trigger("rewrite.open");
    auto *patterns = user->window().findChild<QComboBox *>("rewrites.patterns");
    patterns->setCurrentIndex(patterns->findText("FuseEpilogue (9)"));
    user->window().findChild<QLineEdit *>("rewrites.words")->setText("BLOCK1/");
    QCOMPARE(std::ssize(pass().listed()), 2);
    for (int wanted : std::vector(pass().listed())) {
      user->trigger("rewrite.next");
      QCOMPARE(rewrite(), wanted);
    }
    user->trigger("rewrite.next");
    QCOMPARE(rewrite(), pass().listed().back());
  }

  void theNextRewriteOfTheSelection() {
    user->goTo("onnx-fuse");
    user->selection().pickNode("/block1/Add");
    user->settle();
    for (const char *pattern : {"ElementwiseToKernel", "FuseEpilogue"}) {
      user->trigger("rewrite.nextOfSelection");
      QCOMPARE(user->selection().rewrite()->pattern, pattern);
      VERIFY_CONTAINS(user->selectedLines(), "arith.addf");
    }
  }

  void aChangeOfThePipelineLeavesThePass() {
    user->goTo("onnx-fuse");
    user->trigger("rewrite.next");
    QCOMPARE(rewrite(), 1);
    user->trigger("recipe.O0");
    QCOMPARE(rewrite(), 0);
    QCOMPARE(pass().stageIndex(), -1);
  }

  void historyNamesPatternsAndLeadsToThem() {
    user->selection().pickNode("/stem/Relu");
    auto *list = user->view<HistoryView>().findChild<QTreeWidget *>();
    const QList<QTreeWidgetItem *> found = list->findItems("FuseEpilogue", Qt::MatchRecursive);
    QCOMPARE(found.size(), 1);
    list->setCurrentItem(found.front());
    user->settle();
    QCOMPARE(user->currentPass(), "onnx-fuse");
    QCOMPARE(pass().patternOf(rewrite()), "FuseEpilogue");
  }

  void whyAnswersForAnOpOfAnyStage() {
    user->goTo("hoist-memory-pool");
    user->click("call @Transpose_Conv_Add_Relu");
    const QString said = user->view<WhyView>().findChild<QTextBrowser *>()->toPlainText();
    for (const char *words : {"channels go last", "is not fused with", "its tile of", "in place"})
      VERIFY_CONTAINS(said, words);
    QVERIFY(!said.contains("/block3/"));
  }

  void aLoweringIsAlignedByLineageAndOpensPastItsConstants() {
    user->goTo("convert-onnx-to-krnl");
    const Rows &rows = user->pane().rows();
    QVERIFY(rows.isByLineage());
    const int formula = rows.rowOf(user->find("\"Transpose_Conv_Add_Relu\"", Left).line, Left);
    QCOMPARE(rows.rowOf(user->find("krnl.contract").line, Right), formula);
    QVERIFY(rows.bandOf(formula) >= 0);
    for (const Rows::Strip &strip : rows.strips())
      if (int line = rows.lineAt(strip.row, Right); line >= 0 && !strip.hiddenRows)
        QVERIFY(!QString::fromUtf8(rows.listing(Right)->line(line)).contains("arith.constant"));

    user->click("memref.alloc");
    VERIFY_CONTAINS(user->selectedLines(), "memref.alloc");
  }

  void aStageOpensAtItsFirstChangeThatMatters() {
    user->goTo("expand-contractions");
    user->trigger("ir.hideUnchanged");
    user->goTo("thread-loops");
    const int line = user->find("omp.parallel").line;
    QVERIFY(line > 100);
    QVERIFY(user->pane().topLine() <= line && line < user->pane().topLine() + 12);
    user->trigger("ir.hideUnchanged");
  }
};

QTEST_MAIN(RewritesTest)
#include "RewritesTest.moc"
