#pragma once

#include "views/frame/Channel.h"
#include "views/frame/Compilation.h"
#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace stairwell {

/// Chooses an outside tool and its passes, which is also to agree to it. It deletes itself when it
/// closes.
class ToolDialog : public QDialog {
  Q_OBJECT

public:
  /// `suggestion` is a tool that the file's RUN line names, and that has yet to be found.
  ToolDialog(QWidget *parent, Compilation &compilation, Workers &workers,
             const QString &suggestion = {});

  void accept() override;

private:
  void complain(const QString &message);
  void use(const records::Pipeline &typed);

  Compilation &compilation;
  Channel channel;
  QLineEdit *program, *arguments;
  QPlainTextEdit *passes;
  QSpinBox *seconds;
  QLabel *problem;
  records::Tool tool;
};

} // namespace stairwell
