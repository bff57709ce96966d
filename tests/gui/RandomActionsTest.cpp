// Seeded actions at a pace that leaves the workers behind. Now and then the window settles, and
// each view is checked against what a worker answers when it is asked directly.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/User.h"
#include "views/graph/GraphView.h"
#include "views/memory/MemoryView.h"
#include "views/memory/PlanPanel.h"
#include "views/pipeline/Steps.h"
#include "views/run/RunView.h"

#include <QRandomGenerator>
#include <QSpinBox>

using namespace Qt::StringLiterals;

using namespace stairwell;
using State = Compilation::State;

class RandomActionsTest : public QObject {
  Q_OBJECT

  User user;
  QRandomGenerator random{1};
  QStringList files;
  std::vector<QAction *> actions;
  int edits = 0, runs = 0, cancels = 0, checkedStages = 0;

  QAction &action(const char *name) { return *user.workbench().commands.find(name); }

  /// Empty if the request fails.
  template <typename Request, typename Reply = records::ReplyTo<Request>>
  Reply ask(const Request &request) {
    Reply answer;
    Channel channel(user.workbench().workers, Lane::Query);
    channel.ask(request, [&](Reply &reply) { answer = std::move(reply); });
    user.settle();
    return answer;
  }

  void openAnother() { user.application().document().open(files[random.bounded(files.size())]); }

  void edit() {
    user.selection().setStage(random.bounded(3));
    user.settle();
    action("ir.edit").trigger();
    user.settle();
    auto *editor = user.window().findChild<CodeEditor *>();
    if (!editor->isVisible())
      return;
    editor->moveCursor(QTextCursor::Start);
    QTest::keyClicks(editor, editor->find("addf") ? "subf" : " ");
    action("edit.apply").trigger();
  }

  void runToTheEnd() {
    action("run.run").trigger();
    user.settle();
    runs +=
        std::ranges::any_of(user.window().findChild<TensorList *>()->entries(), [](auto &entry) {
          return entry.role == TensorEntry::Output && entry.values;
        });
  }

  void cancelACompile() {
    action(random.bounded(2) ? "recipe.O0" : "recipe.O3").trigger();
    QTest::qWait(random.bounded(2) * 30);
    action("compile.cancel").trigger();
    cancels += user.compilation().state() == State::Cancelled;
  }

  void act() {
    int kind = random.bounded(100);
    CodePane &pane = user.window().findChild<IrView *>()->pane(Side(kind % 2));
    if (kind < 2 || user.compilation().state() == State::Closed)
      openAnother();
    else if (kind < 4)
      edit();
    else if (kind < 5)
      runToTheEnd();
    else if (kind < 6)
      cancelACompile();
    else if (kind < 20)
      QTest::mouseClick(pane.viewport(), Qt::LeftButton, {},
                        {random.bounded(1, 300), random.bounded(1, 200)});
    else if (kind < 25)
      QTest::keyClick(&pane, Qt::Key(Qt::Key_Home + random.bounded(8)));
    else if (kind < 40)
      user.selection().setStage(random.bounded(30));
    else
      actions[random.bounded(int(actions.size()))]->trigger();
    QTest::qWait(random.bounded(10) == 0 ? 20 : 0);
  }

  void checkPipeline() {
    const auto &rows = static_cast<PipelineModel *>(user.pipelineList().model())->rows();
    QStringList listed, compiled;
    for (const PipelineModel::Row &row : rows)
      if (row.stage >= 0)
        listed << row.name + QString::number(row.ops);
    for (const records::Stage &stage : user.compilation().stages())
      compiled << QString::fromStdString(stage.pass()) + QString::number(stage.ops());
    QCOMPARE(listed, compiled);
    // A step that made no stage stands for the last stage before it.
    int current = -1;
    QModelIndex chosen = user.pipelineList().currentIndex();
    for (int row = 0; row <= (chosen.parent().isValid() ? chosen.parent() : chosen).row(); ++row)
      current = std::max(current, rows[row].stage);
    QCOMPARE(current, user.selection().stageIndex());
  }

  void checkIr(const std::string &key) {
    records::TextRequest request;
    request.set_stage(key);
    QCOMPARE(user.text(), QString::fromStdString(ask(request).text()));
  }

  void checkGraph(const std::string &key) {
    records::GraphRequest request;
    request.set_stage(key);
    std::string wanted = ask(request).stage();
    QCOMPARE(user.view<GraphView>().scene().nodes().graph().stage(), wanted);
  }

  void checkMemory(const std::string &key) {
    // A stage of tensors shows the pool that they end up in.
    const Compilation &compilation = user.compilation();
    records::MemoryRequest request;
    request.set_stage(key);
    if (int pool = compilation.findStage("optimize-memory-pools"),
        index = user.selection().stageIndex();
        index < compilation.findStage("convert-onnx-to-krnl") && index < pool)
      request.set_stage(compilation.stages()[pool].key());
    const auto wanted = ask(request);
    const Plan &shown = user.view<MemoryView>().findChild<PlanPanel *>()->plan();
    QCOMPARE(shown.count(), wanted.buffers_size());
    QCOMPARE(shown.record().layout(), wanted.layout());
    QCOMPARE(shown.record().pool_bytes(), wanted.pool_bytes());
  }

  void checkViews() {
    user.settle();
    if (user.compilation().state() == State::Closed)
      return;
    std::string key = user.selection().stage() ? user.selection().stage()->key() : "";
    checkedStages += !key.empty();
    checkPipeline();
    checkIr(key);
    checkGraph(key);
    checkMemory(key.empty() ? key : user.selection().wholeStage()->key());
  }

private Q_SLOTS:
  void twoThousandActionsLeaveNoViewStale() {
    files = {user.write("sum.mlir", repeatedSum), digitsSample, digitsSample,
             "resources/samples/attention/attention.onnx", user.write("bad.mlir", "func.func @f(")};
    const QRegularExpression leftOut("^$|quit|dark|save|open|[eE]xport|reduce|load");
    user.window().findChild<QSpinBox *>("tuneSeconds")->setValue(1);
    for (const auto &[menu, command] : user.workbench().commands.entries())
      if (!command->objectName().contains(leftOut) || command->objectName() == "graph.openGroups" ||
          command->objectName() == "rewrite.open")
        actions.push_back(command);
    connect(&user.compilation(), &Compilation::stagesChanged, this, [this] {
      edits += !user.compilation().stages().empty() && isEdit(user.compilation().stages().back());
    });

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

    for (int count = 1; count <= 2000; ++count) {
      act();
      if (count % 25 == 0)
        checkViews();
      QVERIFY2(!QTest::currentTestFailed(), qPrintable(u"after action %1"_s.arg(count)));
    }
    qInfo("%d edits, %d runs, %d cancels, %d stages checked", edits, runs, cancels, checkedStages);
    QVERIFY(edits >= 3 && runs >= 3 && cancels >= 3 && checkedStages >= 20);
  }
};

QTEST_MAIN(RandomActionsTest)
#include "RandomActionsTest.moc"
