#pragma once

#include "compiler_core/records/PassCatalog.pb.h"
#include "compiler_core/records/Recipe.pb.h"
#include "views/frame/Channel.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;

namespace stairwell {

/// Takes passes in MLIR's pipeline syntax, and closes only once the compiler has accepted them.
/// It deletes itself when it closes.
class PipelineTextDialog : public QDialog {
  Q_OBJECT

public:
  /// With a `pass`, it also offers a field for each of its options, which rewrites the text.
  PipelineTextDialog(QWidget *parent, Workers &workers, const QString &text,
                     const records::PassDescription *pass,
                     std::function<void(const records::Pipeline &)> use);

  /// The compile then checks the passes.
  void setIsForTool(bool isTools) { isForTool = isTools; }

  void accept() override;

private:
  QWidget *makeOptionFields(const records::PassDescription &pass);

  Channel channel;
  QPlainTextEdit *editor;
  QLabel *problem;
  bool isForTool = false;
};

} // namespace stairwell
