#pragma once

#include "compiler_core/records/Edit.pb.h"
#include "compiler_core/records/Stage.pb.h"
#include "compiler_core/records/Workspace.pb.h"
#include "views/frame/Channel.h"

#include <QUndoStack>

#include <optional>

namespace stairwell {

/// The open file: the recipe that the user has made, and the stages that it has given so far.
class Compilation : public QObject {
  Q_OBJECT

public:
  enum class State { Closed, Running, Finished, Failed, Cancelled };

  /// What a recipe gave. Its stages can be named in requests until another file is opened.
  struct Result {
    records::Recipe recipe;
    records::Opened opened;
    std::vector<records::Stage> stages;

    /// The stage from which a run or an export starts; null if there is none.
    const records::Stage *lastMlirStage() const;
  };

  /// A few words beside a stage in the pipeline list, such as its error against -O0.
  struct Verdict {
    QString text;
    bool isFault = false;

    bool operator==(const Verdict &) const = default;
  };

  explicit Compilation(Workers &workers);

  /// Forgets the file before, its undo history and its inputs. A recipe with no file only closes.
  void open(const records::Workspace &workspace);
  /// An undoable change, named by `description`. Stages that it does not affect stay.
  void change(records::Recipe recipe, const QString &description);
  void cancel();
  /// Goes on after a cancel or a failure.
  void resume();

  State state() const { return currentState; }
  const Result &result() const { return current; }
  const records::Recipe &recipe() const { return current.recipe; }
  const records::Opened &opened() const { return current.opened; }
  const std::vector<records::Stage> &stages() const { return current.stages; }
  /// How many of the stages are known to be this recipe's. The rest are about to be replaced.
  size_t confirmedStageCount() const { return confirmedStages; }
  /// The stage that an index, a pass's name or `NAME#2` stands for; -1 if there is none yet.
  int findStage(const QString &name) const;
  const records::Stage *lastMlirStage() const { return current.lastMlirStage(); }
  const std::vector<records::Diagnostic> &diagnostics() const { return messages; }
  /// What the compiler is doing, or was doing when it stopped.
  const QString &activity() const { return runningPass; }
  QUndoStack &undoStack() { return changes; }

  /// The inputs chosen for runs, which a workspace keeps. They do not cause a compile.
  const records::Inputs &inputs() const { return runInputs; }
  void setInputs(const records::Inputs &inputs);
  const records::RunOptions &runOptions() const { return options; }
  void setRunOptions(const records::RunOptions &chosen);

  /// The variant that the IR can be compared with.
  const std::optional<Result> &pinned() const { return pinnedResult; }
  void setPinned(const std::optional<Result> &result);

  /// By stage key. Verdicts last until the recipe changes.
  const std::map<std::string, Verdict> &verdicts() const { return stageVerdicts; }
  void setVerdicts(std::map<std::string, Verdict> verdicts);

Q_SIGNALS:
  /// Another file, or none: every stage key is void, and every request should be dropped.
  void fileChanged();
  void recipeChanged();
  /// The recipe has gained it, which is no change of the user's.
  void baseFound(const stairwell::records::FoundBase &found);
  void openedChanged();
  /// A stage was added, or the last ones were taken away.
  void stagesChanged();
  /// Also when activity() changes.
  void stateChanged();
  void diagnosticsChanged();
  /// Or the options of runs.
  void inputsChanged();
  void pinnedChanged();
  void verdictsChanged();

private:
  class RecipeChange;

  void compile(const records::Recipe &recipe);
  void addStage(records::Stage &stage);
  void finish(State state);

  Channel channel;
  Result current;
  std::optional<Result> pinnedResult;
  records::Inputs runInputs;
  records::RunOptions options;
  State currentState = State::Closed;
  size_t confirmedStages = 0;
  std::vector<records::Diagnostic> messages;
  std::map<std::string, Verdict> stageVerdicts;
  QString runningPass;
  QUndoStack changes;
};

} // namespace stairwell
