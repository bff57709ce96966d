#include "views/run/RunController.h"

#include "compiler_core/records/Protocol.pb.h"

#include <QSignalSpy>
#include <QTest>

namespace stairwell {

/// Keeps the last request of each lane, for the test to answer.
class ScriptedWorkers : public Workers {
public:
  RequestId send(Lane lane, const google::protobuf::Message &body, Receiver receive,
                 std::function<void(const records::Activity &)>) override {
    asked[lane] = {++lastId, std::shared_ptr<google::protobuf::Message>(body.New()),
                   std::move(receive)};
    asked[lane].body->CopyFrom(body);
    return lastId;
  }

  void abandon(RequestId id, int) override {
    std::erase_if(asked, [&](const auto &lane) { return lane.second.id == id; });
  }

  void interrupt(RequestId id) override { abandon(id, 0); }

  bool isPending(RequestId id) const override {
    return std::ranges::any_of(asked, [&](const auto &lane) { return lane.second.id == id; });
  }

  template <typename Body>
  void reply(Lane lane, Body body) {
    asked.at(lane).receive(body);
  }

  void end(Lane lane) {
    records::Outcome outcome;
    asked.extract(lane).mapped().receive(outcome);
  }

  /// Null if no run has been asked for.
  const records::RunRequest *run() const {
    return asked.contains(Lane::Run)
               ? static_cast<const records::RunRequest *>(asked.at(Lane::Run).body.get())
               : nullptr;
  }

private:
  struct Asked {
    RequestId id = 0;
    std::shared_ptr<google::protobuf::Message> body;
    Receiver receive;
  };

  std::map<Lane, Asked> asked;
  RequestId lastId = 0;
};

class RunControllerTest : public QObject {
  Q_OBJECT

  struct Bench {
    explicit Bench(bool canRun = true) {
      records::Workspace workspace;
      workspace.mutable_recipe()->set_file("model.mlir");
      compilation.open(workspace);
      records::Stage stage;
      stage.set_key("input");
      stage.set_can_run(canRun);
      workers.reply(Lane::Compile, stage);
    }

    ScriptedWorkers workers;
    Compilation compilation{workers};
    RunController runs{compilation, workers};
  };

private Q_SLOTS:
  void waitsForThePipeline() {
    Bench bench;
    bench.runs.runModel();
    QVERIFY(bench.runs.isWorking() && !bench.workers.run());
    bench.workers.end(Lane::Compile);
    QCOMPARE(bench.workers.run()->stage(), "input");
    QVERIFY(!bench.runs.canStart());
    bench.workers.end(Lane::Run);
    QVERIFY(bench.runs.canStart());
  }

  void aChangeOfTheRecipeCancelsTheRun() {
    Bench bench;
    bench.workers.end(Lane::Compile);
    bench.runs.runModel();
    QSignalSpy statuses(&bench.runs, &RunController::statusChanged);
    records::Recipe recipe = bench.compilation.recipe();
    recipe.set_threads(3);
    bench.compilation.change(recipe, "Threads");
    QVERIFY(!bench.workers.run() && !bench.runs.isWorking());
    QCOMPARE(statuses.last().front().toString(), "Cancelled.");
  }

  void aStageThatCannotRunStartsNothing() { QVERIFY(!Bench(false).runs.canStart()); }

  void expectedOutputsMustBelongToTheInputs_data() {
    QTest::addColumn<bool>("isTyped");
    QTest::addColumn<bool>("hasFiles");
    QTest::addColumn<int>("expected");
    QTest::newRow("the folder's inputs") << false << false << 1;
    QTest::newRow("a typed input") << true << false << 0;
    QTest::newRow("a typed input, and files to compare with") << true << true << 1;
  }

  void expectedOutputsMustBelongToTheInputs() {
    QFETCH(bool, isTyped);
    QFETCH(bool, hasFiles);
    Bench bench;
    bench.workers.end(Lane::Compile);
    bench.runs.chooseData("folder");
    if (isTyped)
      bench.runs.chooseInput("x", {InputChoice::Typed, "1, 2"});
    bench.runs.compareWith(hasFiles ? QStringList{"y.npy"} : QStringList());
    int kept = -1;
    connect(&bench.runs, &RunController::ran, this,
            [&](records::RunResult &result) { kept = result.expected_size(); });
    records::RunResult result;
    result.add_expected();
    bench.workers.reply(Lane::Run, result);
    QTEST(kept, "expected");
  }
};

} // namespace stairwell

QTEST_GUILESS_MAIN(stairwell::RunControllerTest)
#include "RunControllerTest.moc"
