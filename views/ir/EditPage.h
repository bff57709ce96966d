#pragma once

#include "views/frame/Workbench.h"
#include "views/ir/CodeEditor.h"

#include <QTimer>
#include <QWidget>

class QLabel;

namespace stairwell {

class Banner;
class ReplaceBar;

/// Edits the IR of one stage, checks it as the user types, and makes the result a step.
class EditPage : public QWidget {
  Q_OBJECT

public:
  explicit EditPage(Workbench &workbench);

  void begin(const records::Stage &stage, std::shared_ptr<const CodeListing> listing,
             CodeEditor::Start start);
  /// If the compile stopped at an edit just after the current stage, opens the text of that edit.
  bool beginFailedEdit();
  bool isEditing() const { return edited.has_value(); }
  /// Whether there is typing that has not been applied.
  bool hasDraft() const;
  /// The recipe as it would be with the draft applied.
  records::Recipe recipeWithDraft() const;
  bool isBusy() const;
  ReplaceBar &replaceBar() const { return *replacing; }

Q_SIGNALS:
  void editingChanged();
  void draftChanged();

private:
  /// Where the edit goes, in terms of the recipe when it was begun.
  struct Place {
    records::Opened::Entry entry;
    records::Pipeline pipeline;
    int position;
    /// Whether the step there is an edit, of which this is the next version.
    bool replaces;
    /// The stage that has the text's weights; empty if there is none.
    std::string weights;
    std::optional<records::EditBase> base;
  };

  void open(const records::Stage &stage, std::shared_ptr<const CodeListing> listing,
            CodeEditor::Start start);
  void followRecipe();
  void followCompile();
  void check();
  void showProblems(const records::Diagnostics &problems);
  void apply(std::function<void()> then = {});
  void finishCheck();
  void discard();
  void end();

  Workbench &workbench;
  Channel channel, baseChannel, namesChannel;
  QTimer pause;
  std::optional<Place> edited;
  bool appliesIfGood = false;
  /// What waits for the check of the draft, and then for the compile as far as `appliedIndex`.
  std::function<void()> afterCheck, afterCompile;
  int appliedIndex = 0;
  QLabel *title, *verdict;
  Banner *problem;
  CodeEditor *editor;
  ReplaceBar *replacing;
  QAction *applyAction, *discardAction, *completeAction;
};

} // namespace stairwell
