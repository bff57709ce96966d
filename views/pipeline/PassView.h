#pragma once

#include "compiler_core/records/Diff.pb.h"
#include "views/frame/View.h"
#include "views/pipeline/PassLibrary.h"

class QTextBrowser;

namespace stairwell {

/// What the current pass is for, and which ops it added and removed.
class PassView : public View {
  Q_OBJECT

public:
  explicit PassView(Workbench &workbench);

protected:
  void refresh() override;

private:
  void write();

  PassLibrary library;
  Channel channel;
  google::protobuf::RepeatedPtrField<records::Diff::OpCount> counts;
  QTextBrowser *text;
};

} // namespace stairwell
