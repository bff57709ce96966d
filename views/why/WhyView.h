#pragma once

#include "compiler_core/records/Rewrites.pb.h"
#include "views/frame/View.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QTextBrowser;

namespace stairwell {

/// What the passes decided and declined about the selection or, with none, in the current stage.
class WhyView : public View {
  Q_OBJECT

public:
  explicit WhyView(Workbench &workbench);

protected:
  void refresh() override;

private:
  void write();
  QString htmlOf(const records::Remark &remark, int index) const;
  void follow(const QUrl &target);

  Channel channel;
  records::Remarks all;
  QLabel *subject;
  QComboBox *kinds;
  QLineEdit *words;
  QTextBrowser *text;
  Placeholder *placeholder;
};

} // namespace stairwell
