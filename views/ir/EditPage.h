#pragma once

#include "views/frame/Workbench.h"
#include "views/ir/CodeListing.h"

#include <QTimer>
#include <QWidget>

class QLabel;

namespace stairwell {

class Banner;
class CodeEditor;

/// Edits the IR of one stage, checks it as the user types, and makes the result a step.
class EditPage : public QWidget {
  Q_OBJECT

public:
  explicit EditPage(Workbench &workbench);

  void begin(const records::Stage &stage, std::shared_ptr<const CodeListing> listing, int line);
  /// If the compile stopped at an edit just after the current stage, opens the text of that edit.
  bool beginFailedEdit();
  bool isEditing() const { return edited.has_value(); }
  /// Whether there is typing that has not been applied.
  bool hasDraft() const;
  /// The recipe as it would be with the draft applied.
  records::Recipe recipeWithDraft() const;
  bool isBusy() const;

Q_SIGNALS:
  void editingChanged();
  void draftChanged();

private:
  void check();
  void showProblems(const records::Diagnostics &problems);
  void apply();
  void finishCheck();
  void discard();
  void end();

  Workbench &workbench;
  Channel channel;
  QTimer pause;
  std::optional<records::Stage> edited;
  bool appliesIfGood = false;
  QLabel *title, *verdict;
  Banner *problem;
  CodeEditor *editor;
  QAction *applyAction, *discardAction;
};

} // namespace stairwell
