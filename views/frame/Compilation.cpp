#include "views/frame/Compilation.h"

#include "compiler_core/records/RecipeEdits.h"

#include <google/protobuf/util/message_differencer.h>

#include "compiler_core/records/ToolSteps.h"
#include <algorithm>

namespace stairwell {

using google::protobuf::util::MessageDifferencer;

class Compilation::RecipeChange : public QUndoCommand {
public:
  RecipeChange(Compilation &compilation, records::Recipe recipe, const QString &description)
      : QUndoCommand(description), compilation(compilation), other(std::move(recipe)) {}

  void redo() override { compilation.compile(std::exchange(other, compilation.recipe())); }
  void undo() override { redo(); }

private:
  Compilation &compilation;
  records::Recipe other;
};

Compilation::Compilation(Workers &workers) : channel(workers, Lane::Compile) {
  channel.on<records::Opened>([this](records::Opened &opened) {
    current.opened = std::move(opened);
    setPhases(current.opened, current.stages);
    Q_EMIT openedChanged();
  });
  channel.on<records::Stage>([this](records::Stage &stage) { addStage(stage); });
  channel.on<records::FoundBase>([this](records::FoundBase &found) {
    keepBase(*current.recipe.mutable_pipeline(), found);
    keepBase(*current.opened.mutable_pipeline(), found);
    Q_EMIT baseFound(found);
  });
  channel.on<records::Diagnostic>([this](records::Diagnostic &diagnostic) {
    messages.push_back(std::move(diagnostic));
    Q_EMIT diagnosticsChanged();
  });
  connect(&channel, &Channel::activity, this, [this](const QString &pass) {
    runningPass = pass;
    Q_EMIT stateChanged();
  });
  connect(&channel, &Channel::failed, this,
          [this](const QString &, const records::Diagnostics &failure) {
            messages.insert(messages.begin(), failure.diagnostics().begin(),
                            failure.diagnostics().end());
            Q_EMIT diagnosticsChanged();
          });
  connect(&channel, &Channel::finished, this,
          [this](bool succeeded) { finish(succeeded ? State::Finished : State::Failed); });
}

void Compilation::open(const records::Workspace &workspace) {
  channel.drop();
  runInputs = workspace.inputs();
  options = workspace.run();
  current = {.recipe = workspace.recipe()};
  currentState = recipe().file().empty() ? State::Closed : State::Running;
  confirmedStages = 0;
  pinnedResult.reset();
  messages.clear();
  changes.clear();
  Q_EMIT fileChanged();
  Q_EMIT openedChanged();
  Q_EMIT stagesChanged();
  Q_EMIT inputsChanged();
  Q_EMIT pinnedChanged();
  compile(current.recipe);
}

void Compilation::change(records::Recipe recipe, const QString &description) {
  if (MessageDifferencer::Equals(recipe, current.recipe))
    return;
  // What follows a tool's passes depends on their result, so it stays the default while it can.
  if (recipe.has_tool() && recipe.has_pipeline() &&
      (current.recipe.follows_level() || !current.recipe.has_pipeline()) &&
      haveSameOwnPasses(recipe.pipeline(), opened().pipeline()))
    recipe.set_follows_level(true);
  giveUpMissingBases(recipe, current.recipe.pipeline());
  changes.push(new RecipeChange(*this, std::move(recipe), description));
}

void Compilation::cancel() {
  if (currentState != State::Running)
    return;
  channel.cancel();
  finish(State::Cancelled);
}

void Compilation::resume() { compile(current.recipe); }

int Compilation::findStage(const QString &name) const {
  bool isIndex = false;
  if (int index = name.toInt(&isIndex); isIndex)
    return index >= 0 && index < std::ssize(stages()) ? index : -1;
  std::string pass = name.section('#', 0, 0).toStdString();
  int run = name.contains('#') ? name.section('#', 1).toInt() : 1;
  for (const records::Stage &stage : stages())
    if (stage.pass() == pass && --run == 0)
      return stage.index();
  return -1;
}

const records::Stage *Compilation::Result::lastMlirStage() const {
  auto found = std::find_if(stages.rbegin(), stages.rend(), [](const records::Stage &stage) {
    return stage.kind() == records::Stage::MLIR ||
           (stage.kind() == records::Stage::TEXT && stage.can_run());
  });
  return found == stages.rend() ? nullptr : &*found;
}

void Compilation::setInputs(const records::Inputs &inputs) {
  if (MessageDifferencer::Equals(inputs, runInputs))
    return;
  runInputs = inputs;
  Q_EMIT inputsChanged();
}

void Compilation::setRunOptions(const records::RunOptions &chosen) {
  options = chosen;
  Q_EMIT inputsChanged();
}

void Compilation::setPinned(const std::optional<Result> &result) {
  auto lastKeyOf = [](const std::optional<Result> &one) {
    return one ? one->stages.back().key() : "";
  };
  if (lastKeyOf(result) == lastKeyOf(pinnedResult))
    return;
  pinnedResult = result;
  Q_EMIT pinnedChanged();
}

void Compilation::setVerdicts(std::map<std::string, Verdict> verdicts) {
  stageVerdicts = std::move(verdicts);
  Q_EMIT verdictsChanged();
}

void Compilation::compile(const records::Recipe &recipe) {
  current.recipe = recipe;
  confirmedStages = 0;
  messages.clear();
  runningPass.clear();
  if (!recipe.file().empty()) {
    currentState = State::Running;
    records::CompileRequest request;
    *request.mutable_recipe() = recipe;
    channel.send(request);
  }
  setVerdicts({});
  Q_EMIT recipeChanged();
  Q_EMIT diagnosticsChanged();
  Q_EMIT stateChanged();
}

void Compilation::addStage(records::Stage &stage) {
  // The last recipe's stages stay until one differs, so that the views do not flicker.
  size_t index = confirmedStages++;
  if (index < stages().size() && stages()[index].key() == stage.key()) {
    current.stages[index] = std::move(stage);
  } else {
    current.stages.resize(index);
    current.stages.push_back(std::move(stage));
  }
  Q_EMIT stagesChanged();
}

void Compilation::finish(State state) {
  currentState = state;
  current.stages.resize(confirmedStages);
  Q_EMIT stagesChanged();
  Q_EMIT stateChanged();
}

} // namespace stairwell
