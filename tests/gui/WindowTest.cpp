// Opening, stepping, failing, exporting and saving.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/User.h"
#include "views/diagnostics/DiagnosticsView.h"
#include "views/export/ExportDialog.h"
#include "views/frame/Theme.h"
#include "views/recipe/TargetDialog.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QJsonDocument>
#include <QMenu>
#include <QMimeData>
#include <QProcess>
#include <QRandomGenerator>
#include <QSpinBox>
#include <QTextBrowser>

#include <csignal>

using namespace stairwell;
using State = Compilation::State;

class WindowTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

  static QByteArray contentOf(const QString &path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
  }

  bool killWorker(Lane lane) {
    qint64 processId = user->application().workers().processId(lane);
    return processId > 0 && kill(processId, SIGKILL) == 0;
  }

  void waitForFirstStage() {
    QEventLoop loop;
    connect(&user->selection(), &Selection::stageChanged, &loop, &QEventLoop::quit);
    loop.exec();
  }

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
    QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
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

  void survivesAKilledWorker() {
    user->application().document().open(digitsSample);
    waitForFirstStage();
    QVERIFY(killWorker(Lane::Compile));
    user->settle();
    QCOMPARE(user->compilation().state(), State::Failed);
    QVERIFY(user->banner("fault").message().contains("ended unexpectedly"));
    QVERIFY(user->text().contains("onnx.Conv"));

    QVERIFY(killWorker(Lane::Query));
    QTRY_COMPARE(user->application().workers().processId(Lane::Query), 0);
    user->pressButton(user->banner("fault"));
    QCOMPARE(user->compilation().state(), State::Finished);
    user->goTo("assembly");
    QVERIFY(user->text().contains(".globl"));
  }

  void cancelsAndResumes() {
    user->application().document().open(digitsSample);
    waitForFirstStage();
    user->trigger("compile.cancel");
    QCOMPARE(user->compilation().state(), State::Cancelled);
    QCOMPARE(user->compilation().findStage("assembly"), -1);
    QVERIFY(user->text().contains("onnx.Conv"));
    user->trigger("compile.resume");
    QVERIFY(user->compilation().findStage("assembly") > 0);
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
    QVERIFY(dialog.findChild<QLabel *>("status")->text().contains("/no/such/folder"));

    dialog.findChild<QLineEdit *>("path")->setText(user->temporaryPath(file));
    dialog.accept();
    user->settle();
    QVERIFY(contentOf(user->temporaryPath(file)).contains(content));
  }

  void reopensAWorkspaceThatWasMoved() {
    QVERIFY(QDir().mkdir(user->temporaryPath("here")));
    user->open(user->write("here/sum.mlir", repeatedSum));
    user->setPipeline("cse");
    user->retype("mulf", "divf");
    user->trigger("edit.apply");
    records::Inputs inputs;
    inputs.add_files("in=" + user->temporaryPath("here/in.npy").toStdString());
    user->compilation().setInputs(inputs);
    QVERIFY(user->window().isWindowModified());
    QVERIFY(user->application().document().saveAs(user->temporaryPath("here/work.stairwell")));
    QVERIFY(!user->window().isWindowModified());

    QVERIFY(QDir().rename(user->temporaryPath("here"), user->temporaryPath("there")));
    QString path = user->temporaryPath("there/work.stairwell");
    const QJsonDocument json = QJsonDocument::fromJson(contentOf(path));
    QCOMPARE(json["version"].toInt(), 1);
    QCOMPARE(json["recipe"]["file"].toString(), "sum.mlir");
    user->restart();
    user->open(path);
    QCOMPARE(user->currentPass(), "edit");
    QVERIFY(user->text().contains("arith.divf"));
    QCOMPARE(user->compilation().inputs().files(0),
             "in=" + user->temporaryPath("there/in.npy").toStdString());
  }

  void refusesABadWorkspace_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("cause");
    QTest::newRow("cut short") << QByteArray(R"({"version": 1, "recipe")") << "not JSON";
    QTest::newRow("newer") << QByteArray(R"({"version": 2, "more": 1})") << "newer Stairwell";
    QTest::newRow("misspelt") << QByteArray(R"({"version": 1, "recipie": {}})") << "recipie";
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

  void offersWhatAKilledApplicationLeft() {
    user->open(user->write("sum.mlir", repeatedSum));
    user->retype("mulf", "divf");
    QDir unsaved(user->temporaryPath("settings/stairwell/unsaved"));
    auto kept = [&] {
      return unsaved.filePath(unsaved.entryList({"*.stairwell"}).value(0, "none"));
    };
    QTRY_VERIFY(contentOf(kept()).contains("divf"));
    // While its window lives, the file is not for offer.
    user->application().document().offerRecovery();
    QVERIFY(user->banner("offer").isHidden());

    QVERIFY(QFile::copy(kept(), unsaved.filePath("left.stairwell")));
    user->restart();
    user->application().document().offerRecovery();
    user->pressButton(user->banner("offer"));
    user->goTo("edit");
    QVERIFY(user->text().contains("arith.divf"));
    QVERIFY(user->window().isWindowModified());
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

  void survivesRandomActions() {
    QString sum = user->write("sum.mlir", repeatedSum);
    QStringList files{sum, sum, digitsSample, user->write("bad.mlir", "func.func @f(")};
    // Dialogs are answered at once, and nothing is saved.
    QTimer answerer;
    connect(&answerer, &QTimer::timeout, [] {
      auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget());
      if (box && box->button(QMessageBox::Discard))
        box->button(QMessageBox::Discard)->click();
      else if (QWidget *open = QApplication::activeModalWidget())
        open->close();
      else if (QWidget *popup = QApplication::activePopupWidget())
        popup->close();
    });
    answerer.start(1);
    std::vector<QAction *> actions;
    for (const auto &[menu, action] : user->workbench().commands.entries())
      if (!action->objectName().contains(
              QRegularExpression("^$|quit|dark|save|open|[eE]xport|reduce")))
        actions.push_back(action);

    QRandomGenerator random(1);
    auto *ir = user->window().findChild<IrView *>();
    for (int count = 0; count < 2000; ++count) {
      int kind = random.bounded(100);
      if (kind < 1 || user->compilation().state() == State::Closed)
        user->application().document().open(files[random.bounded(files.size())]);
      else if (kind < 20)
        QTest::mouseClick(ir->pane(Side(kind % 2)).viewport(), Qt::LeftButton, {},
                          {random.bounded(1, 300), random.bounded(1, 200)});
      else if (kind < 25)
        QTest::keyClick(&ir->pane(Side(kind % 2)), Qt::Key(Qt::Key_Home + random.bounded(8)));
      else if (kind < 28)
        QTest::keyClicks(ir->findChild<CodeEditor *>(), " ");
      else if (kind < 38)
        user->selection().setStage(random.bounded(20));
      else
        actions[random.bounded(int(actions.size()))]->trigger();
      QTest::qWait(random.bounded(10) == 0 ? 20 : 0);
    }
    user->open(sum);
    user->goTo("lower-affine");
    QVERIFY(user->text().contains("scf.for"));
  }

  void takesAScreenshot() {
    auto run = [&](const QString &stage) {
      QProcess program;
      QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
      environment.insert("XDG_CONFIG_HOME", user->temporaryPath("settings"));
      program.setProcessEnvironment(environment);
      program.start(User::program(), {user->write("sum.mlir", repeatedSum), "--stage", stage,
                                      "--screenshot", user->temporaryPath("shot.png")});
      return program.waitForFinished(120000) ? program.exitCode() : -1;
    };
    QCOMPARE(run("no-such-pass"), 1);
    QVERIFY(!QFile::exists(user->temporaryPath("shot.png")));
    QCOMPARE(run("lower-affine"), 0);
    QImage shot(user->temporaryPath("shot.png"));
    bool showsAddedLine = false;
    for (int y = 0; y < shot.height(); ++y)
      showsAddedLine |= shot.pixelColor(shot.width() * 2 / 3, y) == Theme::colors().addedFill;
    QVERIFY(showsAddedLine);
  }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
