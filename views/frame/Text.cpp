#include "views/frame/Text.h"

#include <QCoreApplication>

namespace stairwell {
namespace {

struct Text {
  Q_DECLARE_TR_FUNCTIONS(stairwell::Text)
};

} // namespace

QStringList toStringList(const google::protobuf::RepeatedPtrField<std::string> &names) {
  QStringList list;
  for (const std::string &name : names)
    list << QString::fromStdString(name);
  return list;
}

QString escaped(const std::string &text) { return QString::fromStdString(text).toHtmlEscaped(); }

QString plainToolTip(const QString &text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString durationText(double seconds) {
  if (seconds >= 1)
    return Text::tr("%L1 s").arg(seconds, 0, 'f', seconds >= 10 ? 1 : 2);
  return Text::tr("%L1 ms").arg(1000 * seconds, 0, 'f', seconds >= 0.01 ? 0 : 1);
}

} // namespace stairwell
