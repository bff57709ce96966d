#pragma once

#include "compiler_core/records/Blame.pb.h"
#include "views/frame/Selection.h"
#include "views/run/RunController.h"

namespace stairwell {

/// The ways of looking inside a run: probes, the first bad node, blame and reduction. It has no
/// widgets.
class Investigations : public QObject {
  Q_OBJECT

public:
  Investigations(RunController &runs, Compilation &compilation, Selection &selection);

  /// Of what is selected.
  void probe();
  /// Against the tensors of an .npz file or, given none, for NaN and infinity.
  void findBadNode(const QString &referenceValues);
  void blame();
  void reduceInto(const QString &folder);

Q_SIGNALS:
  void found(const QString &finding);
  /// A finding that can be reduced to a small reproducer.
  void blamed(const QString &finding);
  /// `command` shows the fault.
  void reduced(const QString &finding, const QString &command);
  /// The tensors may be moved from.
  void probed(google::protobuf::RepeatedPtrField<stairwell::records::Tensor> &tensors,
              const QString &remark);

private:
  void markCulprit(const records::Blame &blame);
  template <typename Request>
  Request newRequest() const;
  /// Clears the status before `handle` is called.
  template <typename Request, typename Handler>
  void ask(const Request &request, const QString &doing, Handler handle);

  RunController &runs;
  Compilation &compilation;
  Selection &selection;
};

} // namespace stairwell
