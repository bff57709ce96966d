// One kernel in focus, edits of many ops, kept experiments, and room to read.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/User.h"
#include "views/comparison/ComparisonView.h"
#include "views/frame/NameShortener.h"
#include "views/frame/SortedTable.h"
#include "views/graph/GraphView.h"
#include "views/ir/AttributeDialog.h"
#include "views/ir/ReplaceBar.h"
#include "views/profile/ProfileView.h"
#include "views/search/SearchView.h"

#include <QComboBox>
#include <QLabel>
#include <QScrollBar>

using namespace Qt::StringLiterals;

using namespace stairwell;

class WorkdayTest : public QObject {
  Q_OBJECT

  static constexpr const char *residual = "resources/samples/residual/residual.onnx";
  std::unique_ptr<User> user;

  /// The right pane's own lines, from `firstStrip` on.
  QString linesOnShow(int firstStrip = 0, int count = INT_MAX) {
    const Rows &rows = user->pane().rows();
    QStringList lines;
    for (const Rows::Strip &strip : std::span(rows.strips()).subspan(firstStrip))
      if (int line = rows.lineAt(strip.row, Right); count-- > 0 && line >= 0 && !strip.hiddenRows)
        lines << QString::fromUtf8(rows.listing(Right)->line(line));
    return lines.join('\n');
  }

  QStringList listedPasses() {
    QTreeView &list = user->pipelineList();
    QStringList names;
    for (int row = 0; row < list.model()->rowCount(); ++row)
      if (!list.isRowHidden(row, {}))
        names << list.model()->index(row, 0).data().toString();
    return names;
  }

  void resize(int width, int height) {
    user->window().resize(width, height);
    QTRY_COMPARE(user->window().findChild<QMainWindow *>()->width(), width);
    user->trigger("layout.reset");
  }

private Q_SLOTS:
  void init() { user = std::make_unique<User>(); }
  void cleanup() { user.reset(); }

  void twoKeysLeadFromANodeToItsInnerLoop() {
    user->open(residual);
    user->trigger("profile.start");
    auto &kernels = *user->view<ProfileView>().findChild<SortedTable *>();
    const int allRows = kernels.model()->rowCount(),
              allNodes = user->view<GraphView>().scene().nodes().size();
    const qsizetype allPasses = listedPasses().size();
    user->selection().pickNode("/stem/Conv");
    user->press("F4");
    VERIFY_CONTAINS(linesOnShow(), "/stem/Relu");
    QVERIFY(!linesOnShow().contains("/block1/"));
    QVERIFY(listedPasses().contains("onnx-fuse") && listedPasses().size() < allPasses);
    QVERIFY(kernels.model()->rowCount() > 0 && kernels.model()->rowCount() < allRows);
    QVERIFY(user->view<GraphView>().scene().nodes().size() < allNodes);

    user->press("Alt+End");
    const QString top = linesOnShow(user->pane().verticalScrollBar()->value(), 25);
    VERIFY_CONTAINS(top, "Inner Loop Header");
    QVERIFY2(top.contains(QRegularExpression("\t(vfm|v?mulp|fml)")), qPrintable(top));
    QVERIFY(!linesOnShow().contains("\n\t."));

    user->trigger("recipe.O0");
    user->goTo("0");
    QVERIFY(linesOnShow().contains("/stem/Conv") && !linesOnShow().contains("/stem/Relu"));
    user->press("Shift+F4");
    VERIFY_CONTAINS(linesOnShow(), "/block1/");
  }

  void aFunctionOfADumpIsFollowedAlone() {
    QByteArray log;
    for (auto [pass, function] :
         {std::pair("one", "f"), {"two", "g"}, {"three", "f"}, {"four", "g"}})
      log += u"// -----// IR Dump After P (%1) //----- //\nfunc.func @%2() {\n  toy.%1\n}\n"_s
                 .arg(pass, function)
                 .toUtf8();
    user->open(user->write("toy.log", log));
    user->goTo("three");
    user->click("toy.three");
    user->press("F4");
    QCOMPARE(listedPasses(), QStringList({"one", "three"}));
    QVERIFY(!linesOnShow().contains("@g"));
    user->press("Alt+Up");
    QCOMPARE(user->currentPass(), "one");
  }

  void anAttributeIsSetOnAllOpsOfAKind() {
    user->open(user->write("sum.mlir", repeatedSum));
    user->click("arith.addf");
    user->press("Ctrl+F2");
    QCOMPARE(user->selection().ops().size(), 2U);
    user->trigger("ir.setAttribute");
    auto &dialog = user->dialog<AttributeDialog>();
    QCOMPARE(dialog.findChild<QComboBox *>()->currentText(), "fastmath");
    dialog.findChild<QLineEdit *>("value")->setText("quick");
    dialog.accept();
    user->settle();
    VERIFY_CONTAINS(dialog.findChild<QLabel *>("problem")->text(), "cannot be quick");
    dialog.findChild<QLineEdit *>("value")->setText("#arith.fastmath<fast>");
    dialog.accept();
    user->settle();
    QCOMPARE(user->currentPass(), "edit");
    QCOMPARE(user->text().count("fastmath<fast>"), 2);
    QCOMPARE(user->selection().ops().size(), 2U);
  }

  void theEditorKeepsTheSelectionReplacesAndCompletes() {
    user->open(user->write("sum.mlir", repeatedSum));
    const TextPosition word = user->find("addf");
    user->pane().selectText(word, {word.line, word.column + 4});
    user->trigger("ir.edit");
    auto &editor = *user->window().findChild<CodeEditor *>();
    QCOMPARE(editor.textCursor().selectedText(), "addf");
    user->press("Ctrl+F");
    auto &bar = *user->window().findChild<ReplaceBar *>();
    QVERIFY(bar.isVisible() && bar.request().pattern() == "addf");
    bar.findChild<QLineEdit *>("replacement")->setText("subf");
    bar.findChild<QAction *>("replaceAll")->trigger();
    QCOMPARE(editor.toPlainText().count("arith.subf"), 2);
    editor.undo();
    QCOMPARE(editor.toPlainText().count("arith.addf"), 2);

    auto complete = [&](const QString &over, const QString &typed) {
      user->retype(over, typed);
      QVERIFY(QApplication::activePopupWidget());
      QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
    };
    complete("arith.mulf", "arith.maximu");
    VERIFY_CONTAINS(editor.toPlainText(), "= arith.maximumf %1");
    complete("return", "return %ar");
    VERIFY_CONTAINS(editor.toPlainText(), QRegularExpression(R"(return %arg\d)"));
  }

  void variantsAndTheirMeasuresAreSaved() {
    user->open(digitsSample);
    user->trigger("variants.keep");
    user->trigger("recipe.O0");
    auto &profile = user->view<ProfileView>();
    QVERIFY(profile.profile().runs() > 0);
    VERIFY_CONTAINS(profile.findChild<QLabel *>("summary")->text(), "Before your change");
    user->trigger("variants.time");
    auto &view = user->view<ComparisonView>();
    VERIFY_CONTAINS(view.findChild<Summary *>()->topLevelItem(0)->text(3),
                    QRegularExpression("(faster|slower) ±|within noise"));
    user->trigger("variants.keep");
    const QString saved = user->temporaryPath("two.stairwell");
    QVERIFY(user->application().document().isModified());
    QVERIFY(user->application().document().saveAs(saved));
    QVERIFY(!user->application().document().isModified());

    user->restart();
    user->open(saved);
    const std::vector<records::Variant> &variants = user->workbench().experiments.variants();
    QCOMPARE(variants.size(), 2U);
    QCOMPARE(variants[1].name(), "-O0");
    for (const records::Variant &variant : variants)
      QVERIFY(variant.measures().pool_bytes() > 0 && variant.measures().outputs_size() == 1);
    QVERIFY(user->view<ProfileView>().profile().runs() > 0);
    auto &again = user->view<ComparisonView>();
    auto &first = *again.findChild<QComboBox *>("variantA");
    first.setCurrentIndex(0);
    Q_EMIT first.activated(0);
    user->settle();
    QVERIFY(again.findChild<SortedTable *>()->model()->rowCount() > 2);
    user->choose("variants.use", "-O3");
    QVERIFY(user->passes().contains("onnx-fuse"));
  }

  void aLaptopShowsAPageOfIr() {
    user->open(residual);
    resize(1366, 768);
    user->goTo("onnx-fuse");
    QVERIFY(user->pane().stripsInSight() >= 25);
    QVERIFY(user->pane().columnsInSight() >= 80);
    QVERIFY(user->pane().rows().isStacked() && user->pane().rows().changedLines(Left) > 0);

    const QSize before = user->pane().size();
    user->trigger("show.ir");
    user->press("F11");
    QVERIFY(user->pane(Left).isVisible() && !user->pane().rows().isStacked());
    QVERIFY(user->pane().height() > before.height());
    user->press("F11");
    QCOMPARE(user->pane().size(), before);
    user->trigger("layout.lowering");
    QVERIFY(user->pane(Left).isVisible());
  }

  void anEmptyPanelGivesItsRoomBack() {
    user->open(digitsSample);
    const int before = user->pane().height();
    user->view<ProfileView>();
    QVERIFY(user->pane().height() > before + 100);
    user->trigger("profile.start");
    QVERIFY(std::abs(user->pane().height() - before) < 4);
  }

  void switchingAPassKeepsTheStageOnShow() {
    user->open(digitsSample);
    user->goTo("outline-kernels");
    QTreeView &list = user->pipelineList();
    const QRect row =
        list.visualRect(list.model()->index(user->compilation().findStage("onnx-fuse"), 0));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {row.left() + 8, row.center().y()});
    user->settle();
    QVERIFY(!user->passes().contains("onnx-fuse"));
    QCOMPARE(user->currentPass(), "outline-kernels");

    user->trigger("pipeline.hideIdle");
    QVERIFY(listedPasses().contains("shape-inference") &&
            !listedPasses().contains("onnx-specialize"));
    user->choose("pipeline.add", "onnx fusion");
    QVERIFY(user->passes().contains("onnx-fuse"));
  }

  void aLitFileIsSeenWholeBesideItsText() {
    user->open(user->write("two.mlir", "// RUN: stairwell-opt %s --cse | FileCheck %s\n"
                                       "// CHECK-LABEL: @f\nfunc.func @f() { return }\n"
                                       "func.func @g() { return }\n"));
    VERIFY_CONTAINS(user->text(Left), "CHECK-LABEL");
    QVERIFY(!user->text().contains("@g"));
    auto &entries = *user->window().findChild<QComboBox *>("entries");
    Q_EMIT entries.activated(entries.count() - 1);
    user->settle();
    QVERIFY(user->text().contains("@f") && user->text().contains("@g"));
  }

  void namesKeepWhatTellsThemApart() {
    const QFontMetricsF metrics(QApplication::font());
    auto shortened = [&](const QStringList &names, const QString &asWideAs) {
      return NameShortener(names).fit(names.first(), metrics,
                                      metrics.horizontalAdvance(asWideAs) + 1);
    };
    QCOMPARE(shortened({"node_linear_1", "node_linear_2", "node_add_1"}, "…linear_1"), "…linear_1");
    QCOMPARE(shortened({"/features/features.3/conv/Conv", "/features/features.4/conv/Conv"},
                       "…features.3…"),
             "…features.3…");
    VERIFY_CONTAINS(
        shortened({"iree-codegen-fuse-with-consumer", "iree-codegen-tile", "iree-flow-form"},
                  "…fuse-with-consumer"),
        "fuse-with-consumer");
  }
};

QTEST_MAIN(WorkdayTest)
#include "WorkdayTest.moc"
