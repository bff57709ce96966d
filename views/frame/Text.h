#pragma once

// Names and figures from the compiler, as the views write them.

#include <google/protobuf/repeated_ptr_field.h>

#include <QStringList>

namespace stairwell {

QStringList toStringList(const google::protobuf::RepeatedPtrField<std::string> &names);

/// HTML that shows `text` as it is.
QString escaped(const std::string &text);

/// A tooltip that shows `text` as it is.
QString plainToolTip(const QString &text);

/// Seconds in the unit that suits them.
QString durationText(double seconds);

} // namespace stairwell
