// Opening, stepping, exporting and saving.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/User.h"
#include "views/diagnostics/DiagnosticsView.h"
#include "views/export/ExportDialog.h"
#include "views/frame/Theme.h"
#include "views/recipe/TargetDialog.h"
#include "views/run/RunSettings.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QJsonDocument>
#include <QMenu>
#include <QMimeData>
#include <QProcess>
#include <QSpinBox>
#include <QTextBrowser>

using namespace stairwell;
using State = Compilation::State;

class WindowTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

private Q_SLOTS:
  void init() { user = std::make_unique<User>(); }
  void cleanup() { user.reset(); }

  void stepsThroughASampleByKeys() {
    QAbstractItemModelTester tester(
        user->window().findChild<PipelineView *>()->findChild<QTreeView *>()->model());
    QTest::mouseClick(user->window().findChild<QWidget *>("sample.digits"), Qt::LeftButton);
    QTRY_VERIFY(user->compilation().state() != State::Closed);
    user->settle();
    QCOMPARE(user->compilation().state(), State::Finished);
    QVERIFY(user->text().contains("onnx.Conv"));
    QVERIFY(!user->pane(Left).isVisible());

    QString input = user->text();
    user->press("Alt+Down");
    QCOMPARE(user->text(Left), input);
    QCOMPARE(user->pipelineList().currentIndex().row(), 1);
    user->press("Alt+PgDown");
    QVERIFY(user->selection().stage()->changed());
    user->press("Alt+End");
    QCOMPARE(user->currentPass(), "assembly");
    QVERIFY(user->text(Left).contains("define "));
    QVERIFY(user->text().contains(".globl"));
    user->press("Alt+Home");
    QCOMPARE(user->text(), input);
  }

  void dimsPassesThatChangedNothing() {
    user->open(user->write("sum.mlir", repeatedSum));
    user->setPipeline("cse,cse");
    const QAbstractItemModel &model = *user->pipelineList().model();
    auto color = [&](int row) {
      return model.index(row, 0).data(Qt::ForegroundRole).value<QColor>();
    };
    QCOMPARE(color(1), Theme::colors().text);
    QVERIFY(color(2) != Theme::colors().text);
    QCOMPARE(model.index(1, PipelineModel::Ops).data().toInt(),
             model.index(0, PipelineModel::Ops).data().toInt() - 1);
  }

  void opensADroppedFileAndListsItAsRecent() {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(user->write("größe & <b>.mlir", repeatedSum))});
    QDragEnterEvent enter(QPoint(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&user->window(), &enter);
    QApplication::sendEvent(&user->window(), &drop);
    QTRY_COMPARE_WITH_TIMEOUT(user->compilation().state(), State::Finished, 60000);
    user->trigger("file.close");
    QCOMPARE(user->compilation().state(), State::Closed);

    auto *recent = user->window().findChild<QMenu *>("recent");
    Q_EMIT recent->aboutToShow();
    recent->actions().first()->trigger();
    user->settle();
    QVERIFY(user->text().contains("@twice"));
  }

  void marksASyntaxErrorAndOffersAReload() {
    user->open(
        user->write("sum.mlir", QByteArray(repeatedSum).replace("mulf %first", "mulf %nothing")));
    QVERIFY(user->banner("fault").message().startsWith("Line 6"));
    QVERIFY(user->pane().errors().contains(5));
    QVERIFY(user->view<DiagnosticsView>().findChild<QTextBrowser *>()->toPlainText().contains(
        "sum.mlir:6:"));

    user->write("sum.mlir", repeatedSum);
    QTRY_VERIFY(user->banner("offer").message().contains("changed on disk"));
    user->pressButton(user->banner("offer"));
    QCOMPARE(user->compilation().state(), State::Finished);
    QVERIFY(user->pane().errors().empty());
    QVERIFY(user->banner("fault").isHidden());
  }

  void namesAFileThatIsNoModel() {
    user->open(user->write("notes.onnx", "Buy milk."));
    QVERIFY(user->banner("fault").message().contains("notes.onnx"));
    QCOMPARE(user->selection().stageIndex(), -1);
  }

  void offersFunctionsAndTheRunLine() {
    QByteArray other = QByteArray(repeatedSum).replace("@twice", "@again");
    user->open(user->write("parts.mlir",
                           "// RUN: stairwell-opt %s -split-input-file --cse | FileCheck %s\n" +
                               QByteArray(repeatedSum) + "// -----\n" + other));
    user->pressButton(user->banner("offer"));
    QCOMPARE(user->passes(), QStringList{"cse"});

    auto *entries = user->window().findChild<QComboBox *>("entries");
    QVERIFY(entries->isVisible());
    QTest::keyClick(entries, Qt::Key_Down);
    user->settle();
    QCOMPARE(entries->currentText(), "@again");
    QVERIFY(user->text().contains("@again") && !user->text().contains("@twice"));
  }

  void fixesNamedSizesAndChoosesTheLevel() {
    user->application().document().open("resources/samples/attention/attention.onnx");
    user->trigger("recipe.O0");
    QVERIFY(!user->passes().contains("cse"));
    user->trigger("recipe.target");
    auto &dialog = user->dialog<TargetDialog>();
    dialog.findChild<QSpinBox *>("batch")->setValue(7);
    dialog.accept();
    user->settle();
    QVERIFY(user->text().contains("%arg0: tensor<7x?x"));
    user->trigger("edit.undo");
    QVERIFY(user->text().contains("%arg0: tensor<?x?x"));
  }

  void exports_data() {
    QTest::addColumn<QString>("format");
    QTest::addColumn<QString>("file");
    QTest::addColumn<QByteArray>("content");
    QTest::newRow("mlir") << "MLIR text" << "out.mlir" << QByteArray("affine.for");
    QTest::newRow("llvm") << "LLVM IR" << "out.ll" << QByteArray("fmul");
    QTest::newRow("object") << "Object file" << "out.o" << QByteArray("ELF");
  }

  void exports() {
    QFETCH(QString, format);
    QFETCH(QString, file);
    QFETCH(QByteArray, content);
    user->open(user->write("sum.mlir", repeatedSum));
    user->trigger("file.export");
    auto &dialog = user->dialog<ExportDialog>();
    dialog.findChild<QComboBox *>("format")->setCurrentText(format);
    dialog.findChild<QLineEdit *>("path")->setText("/no/such/folder/" + file);
    dialog.accept();
    user->settle();
    QVERIFY(dialog.findChild<QLabel *>("problem")->text().contains("/no/such/folder"));

    dialog.findChild<QLineEdit *>("path")->setText(user->temporaryPath(file));
    dialog.accept();
    user->settle();
    QVERIFY(User::contentOf(user->temporaryPath(file)).contains(content));
  }

  void reopensAWorkspaceThatWasMoved() {
    QVERIFY(QDir().mkdir(user->temporaryPath("here")));
    user->open(user->write("here/sum.mlir", repeatedSum));
    user->setPipeline("cse");
    user->retype("mulf", "divf");
    user->trigger("edit.apply");
    records::Inputs inputs;
    inputs.add_files("in=" + user->temporaryPath("here/in.npy").toStdString());
    inputs.add_files("a=b=" + user->temporaryPath("here/c=d.npy").toStdString());
    RunSettings{inputs, {.relative = 0.25, .absolute = 0}, 17}.applyTo(user->compilation());
    QVERIFY(user->window().isWindowModified());
    QVERIFY(user->application().document().saveAs(user->temporaryPath("here/work.stairwell")));
    QVERIFY(!user->window().isWindowModified());

    QVERIFY(QDir().rename(user->temporaryPath("here"), user->temporaryPath("there")));
    QString path = user->temporaryPath("there/work.stairwell");
    const QJsonDocument json = QJsonDocument::fromJson(User::contentOf(path));
    QCOMPARE(json["version"].toInt(), 1);
    QCOMPARE(json["recipe"]["file"].toString(), "sum.mlir");
    user->restart();
    user->open(path);
    QCOMPARE(user->currentPass(), "edit");
    QVERIFY(user->text().contains("arith.divf"));
    QCOMPARE(user->compilation().inputs().files(0),
             "in=" + user->temporaryPath("there/in.npy").toStdString());
    QCOMPARE(user->compilation().inputs().files(1),
             "a=b=" + user->temporaryPath("there/c=d.npy").toStdString());
    RunSettings settings = RunSettings::of(user->compilation());
    QCOMPARE(settings.runs, 17);
    QCOMPARE(settings.tolerance.relative, 0.25);
    QCOMPARE(settings.tolerance.absolute, 0);
  }

  void opensAWorkspaceWithoutRunningAnything() {
    user->write("sum.mlir", repeatedSum);
    QString kept = user->write("kept.txt", "mine");
    user->open(user->write("theirs.stairwell", QByteArray(R"({"version": 1, "inputs": {"seed": 1},
        "run": {"runs": 1}, "recipe": {"file": "sum.mlir", "pipeline": {"steps": [
          {"pass": "snapshot-op-locations{filename=KEPT}"},
          {"pass": "composite-fixed-point-pass{pipeline=snapshot-op-locations{filename=KEPT}}"},
          {"pass": "cse"}]}}})")
                                                   .replace("KEPT", kept.toUtf8())));
    for (const char *view : {"show.run", "show.profile", "show.comparison"})
      user->trigger(view);
    QCOMPARE(user->worker(Lane::Run), 0);
    QCOMPARE(user->passes(), QStringList{"cse"});
    QCOMPARE(User::contentOf(kept), "mine");

    user->pipelineList().model()->setData(user->pipelineList().model()->index(1, 0), Qt::Checked,
                                          Qt::CheckStateRole);
    user->settle();
    QVERIFY(User::contentOf(kept).contains("@twice"));
    QVERIFY(user->banner("offer").message().contains("snapshot-op-locations"));
  }

  void refusesABadWorkspace_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("cause");
    QTest::newRow("cut short") << QByteArray(R"({"version": 1, "recipe")") << "not JSON";
    QTest::newRow("newer") << QByteArray(R"({"version": 2, "more": 1})") << "newer Stairwell";
    QTest::newRow("misspelt") << QByteArray(R"({"version": 1, "recipie": {}})") << "recipie";
    QTest::newRow("plugin") << QByteArray(R"({"version": 1, "load_pass_plugin": "a.so"})")
                            << "load_pass_plugin";
    QTest::newRow("byte-order mark") << QByteArray("\xef\xbb\xbf{\"version\": 1}") << "no model";
  }

  void refusesABadWorkspace() {
    QFETCH(QByteArray, content);
    QFETCH(QString, cause);
    user->open(user->write("bad.stairwell", content));
    QVERIFY2(user->banner("fault").message().contains(cause),
             qPrintable(user->banner("fault").message()));
  }

  void asksAboutUnsavedEdits() {
    user->open(user->write("sum.mlir", repeatedSum));
    user->retype("mulf", "divf");
    user->willAnswer(QMessageBox::Cancel);
    QVERIFY(!user->window().close());
    user->willAnswer(QMessageBox::Discard);
    QVERIFY(user->window().close());
  }

  void remembersLayoutAndTheme() {
    QString path = user->write("sum.mlir", repeatedSum);
    user->open(path);
    user->window().findChild<QDockWidget *>("history")->close();
    user->press("Ctrl+Shift+N");
    user->window().close();
    Theme::instance().setDark(false);
    user->restart();
    user->open(path);
    QVERIFY(user->window().findChild<QDockWidget *>("history")->isHidden());
    QImage shown = user->pane().viewport()->grab().toImage();
    QVERIFY(shown.pixelColor(shown.rect().bottomRight()).lightness() < 60);
    user->press("Ctrl+Shift+N");
    QFontMetrics metrics = user->pane().fontMetrics();
    QCOMPARE(metrics.horizontalAdvance('i'), metrics.horizontalAdvance('W'));
    user->trigger("layout.reset");
    QVERIFY(!user->window().findChild<QDockWidget *>("history")->isHidden());
  }

  void leavesHiddenViewsIdle() {
    user->open(user->write("notes.onnx", "Buy milk."));
    auto *shown = user->view<DiagnosticsView>().findChild<QTextBrowser *>();
    user->trigger("show.search");
    user->open(user->write("sum.mlir", repeatedSum));
    QVERIFY(shown->toPlainText().contains("notes.onnx"));
    user->trigger("show.diagnostics");
    QVERIFY(!shown->toPlainText().contains("notes.onnx"));
  }

  void givesEveryCommandItsOwnShortcut() {
    std::map<QString, QString> owners;
    for (const auto &[menu, action] : user->workbench().commands.entries()) {
      if (action->isSeparator())
        continue;
      QVERIFY2(!action->shortcut().toString().isEmpty(), qPrintable(action->objectName()));
      auto [owner, isNew] = owners.emplace(action->shortcut().toString(), action->objectName());
      QVERIFY2(isNew, qPrintable(action->objectName() + " and " + owner->second));
    }
    user->choose("help.commands", "theme dark");
    QVERIFY(Theme::instance().isDark());
  }

  void takesAScreenshot() {
    auto run = [&](const QByteArray &source, const QString &stage) {
      QProcess program;
      QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
      environment.insert("XDG_CONFIG_HOME", user->temporaryPath("settings"));
      program.setProcessEnvironment(environment);
      program.start(User::program(), {user->write("sum.mlir", source), "--stage", stage,
                                      "--screenshot", user->temporaryPath("shot.png")});
      return program.waitForFinished(120000) ? program.exitCode() : -1;
    };
    QCOMPARE(run(repeatedSum, "no-such-pass"), 1);
    QVERIFY(!QFile::exists(user->temporaryPath("shot.png")));
    QCOMPARE(run("func.func @f(", ""), 1);
    QCOMPARE(run(repeatedSum, "lower-affine"), 0);
    QImage shot(user->temporaryPath("shot.png"));
    bool showsAddedLine = false;
    for (int y = 0; y < shot.height(); ++y)
      showsAddedLine |= shot.pixelColor(shot.width() * 2 / 3, y) == Theme::colors().addedFill;
    QVERIFY(showsAddedLine);
  }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
