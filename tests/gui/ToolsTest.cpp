#include "app/window/MainWindow.h"
#include "app/window/Recorder.h"
#include "compiler_core/records/ToolSteps.h"
#include "tests/gui/User.h"
#include "views/recipe/ToolDialog.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSignalSpy>

using namespace stairwell;

namespace {

const QByteArray arithmetic = R"(func.func @main(%a: f32, %b: f32) -> f32 {
  %one = arith.mulf %a, %b : f32
  %other = arith.mulf %a, %b : f32
  %y = arith.addf %one, %other : f32
  return %y : f32
}
)";

} // namespace

class ToolsTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

  /// mlir-opt, which notes each of its runs and first does `lines` of shell.
  QString writeTool(const QByteArray &lines = {}) {
    const QString path = user->write("my-opt", "#!/bin/bash\necho \"$*\" >> \"$0.runs\"\n" + lines +
                                                   "\nexec " MLIR_OPT " \"$@\"\n");
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
  }

  qsizetype runsOf(const char *pass) {
    return User::contentOf(user->temporaryPath("my-opt.runs")).count(pass);
  }

  void chooseTool(const QString &program, const QString &passes) {
    user->trigger("recipe.tool");
    auto &dialog = user->dialog<ToolDialog>();
    dialog.findChild<QLineEdit *>("program")->setText(program);
    dialog.findChild<QPlainTextEdit *>()->setPlainText(passes);
    dialog.accept();
    user->settle();
  }

private Q_SLOTS:
  void init() {
    user = std::make_unique<User>();
    qputenv("XDG_CONFIG_HOME", user->temporaryPath("config").toLocal8Bit());
    qputenv("XDG_CACHE_HOME", user->temporaryPath("cache").toLocal8Bit());
    user->restart();
  }
  void cleanup() { user.reset(); }

  void foreignTextHasDefinitionsAndFunctions() {
    user->open(user->write("f.mlir", "my.func @f(%x: !my.ptr<f32>) {\n  %y = my.load %x : "
                                     "!my.ptr<f32> -> f32\n  my.return %y : f32\n}\n"));
    QCOMPARE(user->fault(), "");
    QVERIFY(user->fault("offer").contains("another compiler's IR"));
    user->click("%y : f32", Right, Qt::ControlModifier);
    QVERIFY(user->selectedLines().contains("my.load"));
  }

  void aToolsPassesAreSwitchedAddedAndKept() {
    user->open(user->write("f.mlir", arithmetic));
    chooseTool(writeTool(), "sccp, cse");
    QCOMPARE(user->passes().mid(0, 3), (QStringList{"sccp", "cse", "import"}));
    QCOMPARE(user->compilation().stages().back().pass(), "assembly");
    user->goTo("input");
    user->click("arith.addf");
    user->goTo("convert-krnl-to-llvm");
    QVERIFY(user->selectedLines().contains("llvm.fadd"));

    user->goTo("cse");
    QCOMPARE(user->text().count("arith.mulf"), 1);
    user->trigger("pipeline.toggle");
    QCOMPARE(user->passes().mid(0, 2), (QStringList{"sccp", "import"}));
    QVERIFY(user->compilation().recipe().follows_level());
    user->trigger("edit.undo");
    user->goTo("cse");
    user->choose("pipeline.add", "symbol-dce");
    QCOMPARE(user->passes().mid(1, 3), (QStringList{"cse", "symbol-dce", "import"}));
    QCOMPARE(runsOf("--sccp") + runsOf("--cse"), 2);
    QCOMPARE(runsOf("--symbol-dce"), 1);

    chooseTool("", "");
    QVERIFY(!hasToolSteps(user->compilation().opened().pipeline()));
    QCOMPARE(user->compilation().stages().back().pass(), "assembly");
  }

  void theToolChecksAnEdit() {
    user->open(user->write("f.mlir", arithmetic));
    chooseTool(writeTool(), "cse");
    user->goTo("cse");
    user->retype("arith.addf", "arith.addx");
    user->trigger("edit.apply");
    QVERIFY(user->fault("editProblem").startsWith("Line 4"));
    user->retype("arith.addx", "arith.subf");
    user->trigger("edit.apply");
    QCOMPARE(user->passes().mid(0, 3), (QStringList{"cse", "edit", "import"}));
    user->goTo("llvm-ir");
    QVERIFY(user->text().contains("fsub"));
  }

  void aRebuiltToolRunsAgain() {
    user->open(user->write("f.mlir", arithmetic));
    chooseTool(writeTool("[[ $* == *--cse* ]] && kill -ABRT $$"), "sccp, cse");
    QCOMPARE(user->passes(), QStringList{"sccp"});
    QVERIFY(user->fault().contains("crashed"));
    QSignalSpy compiles(&user->compilation(), &Compilation::recipeChanged);
    writeTool();
    QVERIFY(compiles.wait(60'000));
    user->settle();
    QCOMPARE(user->compilation().stages().back().pass(), "assembly");
    QCOMPARE(runsOf("--sccp"), 2);
  }

  void aLitTestAsksFirstAndShowsItsFailure() {
    const QByteArray head = "// RUN: " + writeTool().toLocal8Bit() + " %s --cse | FileCheck %s\n";
    user->open(user->write("test.mlir", head + "// CHECK: arith.subf %0, %0\n" + arithmetic));
    user->pressButton(user->banner("offer"), 1);
    QVERIFY(user->fault("offer").contains("Agree only if"));
    QCOMPARE(runsOf("--"), 0);
    user->pressButton(user->banner("offer"));
    QVERIFY(user->fault().contains("CHECK: arith.subf"));
    QCOMPARE(user->currentPass(), "cse");
    QCOMPARE(user->pane().errors().size(), 1);
    QVERIFY(user->text().split('\n')[user->pane().errors().begin()->first].contains("arith.addf"));
  }

  void aRecordingOpensBeforeItEnds() {
    const QString tool = writeTool(MLIR_OPT " \"$@\"; sleep 600");
    user->application().recording().start(
        {tool, user->write("f.mlir", arithmetic), "--cse", "--sccp"}, user->temporaryPath(""),
        "dumps");
    QTRY_COMPARE_WITH_TIMEOUT(user->compilation().stages().size(), 1, 20'000);
    // The last dump counts as whole only when the command has ended.
    user->compilation().cancel();
    user->trigger("compile.resume");
    QCOMPARE(user->compilation().stages().size(), 2);
    QVERIFY(user->text().contains("arith.mulf"));
  }
};

QTEST_MAIN(ToolsTest)
#include "ToolsTest.moc"
