#include "compiler_core/support/ir/RewriteWatch.h"

using namespace mlir;

namespace stairwell {
namespace {

thread_local RewriteWatch *currentWatch = nullptr;

} // namespace

std::string Rewrite::shortName() const {
  std::string plain;
  int depth = 0;
  for (char character : name) {
    depth += character == '<' || character == '(';
    if (depth == 0)
      plain += character;
    depth -= character == '>' || character == ')';
  }
  // The last of a path is all of it, if there is no separator.
  StringRef last = StringRef(plain).substr(plain.rfind(':') + 1).trim();
  if (last.empty() || last == "FnPattern")
    return ("pattern of " + root.getStringRef()).str();
  return last.str();
}

RewriteWatch::RewriteWatch(Operation *top) : top(top), outer(std::exchange(currentWatch, this)) {}

RewriteWatch::~RewriteWatch() { currentWatch = outer; }

RewriteWatch *RewriteWatch::current() { return currentWatch; }

RewriteStep::RewriteStep(StringRef name, Operation *root)
    : watch(currentWatch && !currentWatch->isInsideRewrite ? currentWatch : nullptr), name(name),
      root(root->getName()) {
  if (!watch)
    return;
  watch->isInsideRewrite = true;
  watch->folded = nullptr;
  watch->locations.assign({root->getLoc()});
}

RewriteStep::~RewriteStep() {
  if (!watch)
    return;
  if (!name.empty())
    watch->onRewrite(
        {.serial = watch->nextSerial++, .name = name, .root = root, .locations = watch->locations});
  watch->isInsideRewrite = false;
}

void RewriteStep::deferReplacement(Operation *op, ValueRange values) {
  if (watch)
    watch->onDeferred(op, values);
}

DraftBody::DraftBody(Block &old, Block &draft) {
  if (currentWatch)
    currentWatch->onDraft(&old, &draft);
}

DraftBody::~DraftBody() {
  if (currentWatch)
    currentWatch->onDraft(nullptr, nullptr);
}

} // namespace stairwell
