#pragma once

#include "compiler_core/records/Run.pb.h"
#include "views/run/InputChoice.h"
#include "views/run/RunSettings.h"

namespace stairwell {

/// Decides when, and on what, the model runs. It has no widgets.
class RunController : public QObject {
  Q_OBJECT

public:
  RunController(Compilation &compilation, Workers &workers);

  RunSettings settings() const { return RunSettings::of(compilation); }
  records::Inputs inputs() const { return settings().inputs; }
  /// All inputs come from a test-data folder or, if that is empty, by chance.
  void chooseData(const QString &folder);
  void chooseInput(const std::string &name, const InputChoice &choice);

  /// Whether it runs, or waits for the pipeline in order to.
  bool isWorking() const { return channel.isBusy() || waitsForPipeline; }
  bool canStart() const;

  /// Waits for the pipeline if it is still running.
  void runModel();
  /// Past MLIR, or given none, it runs the model.
  void runStage(const records::Stage *stage);
  void compareWith(const QStringList &expectedOutputs);
  const QStringList &expectedOutputs() const { return expectedFiles; }
  /// At the user's wish, which is answered with where the run was.
  void stop();

  /// Gives the worker of runs another job, such as a probe. `doing` is the status meanwhile.
  template <typename Request>
  void ask(const Request &request, const QString &doing,
           std::function<void(records::ReplyTo<Request> &)> handle) {
    Q_EMIT started();
    Q_EMIT statusChanged(doing);
    channel.ask(request, std::move(handle));
    Q_EMIT workingChanged();
  }

  /// For replies that come before the last.
  template <typename Body>
  void on(std::function<void(Body &)> handle) {
    channel.on<Body>(std::move(handle));
  }

Q_SIGNALS:
  void started();
  void statusChanged(const QString &status);
  void workingChanged();
  void failed(const QString &message);
  void cancelled();
  /// The result has expected outputs only if they belong to its inputs. It may be moved from.
  void ran(stairwell::records::RunResult &result);
  /// The recipe has changed since the last run ended.
  void outdated();

private:
  void protectFiles();
  bool isCompiledForInputs() const;
  void compileForInputs();
  void start(const std::string &stage);
  void finish(records::RunResult &result);
  /// For a run that no longer fits the file or the pipeline.
  void cancel();

  Compilation &compilation;
  Channel channel;
  QStringList expectedFiles;
  bool waitsForPipeline = false;
};

} // namespace stairwell
