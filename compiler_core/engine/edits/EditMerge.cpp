// A three-way merge of ops. Pairing the base with the edited module tells what the user did: ops
// were added, removed, or changed in name, attributes, types or operands. Pairing the base with the
// current module tells where to do it again. Whatever the user left alone is the current module's.
//
// A change that lands in the wrong place, or in only some of the right ones, would be a wrong
// program that nobody asked for. So every doubt is a conflict.

#include "compiler_core/engine/edits/EditMerge.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell {
namespace {

bool isConstantOp(Operation *op) {
  return op && op->getNumOperands() == 0 && op->getNumRegions() == 0 && op->getNumResults() == 1 &&
         isMemoryEffectFree(op);
}

DictionaryAttr propertiesOf(Operation *op) {
  auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  return properties ? properties : DictionaryAttr::get(op->getContext());
}

/// Whether an op that was written for one type of operand means the same for another.
bool adapts(Operation *op, Type before, Type now) {
  // An operand that is broadcast is laid along axes, like any other op's attributes.
  auto hasNoAxesOfItsOwn = [&](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return !shaped || (shaped.hasStaticShape() && shaped.getNumElements() == 1) ||
           succeeded(verifyCompatibleShape(type, before));
  };
  if ((op->hasTrait<OpTrait::Elementwise>() || op->hasTrait<onnx::Elementwise>()) &&
      llvm::all_of(op->getOperandTypes(), hasNoAxesOfItsOwn))
    return true;
  auto old = dyn_cast<ShapedType>(before), resized = dyn_cast<ShapedType>(now);
  // The same sizes in another order are another layout, in which axes mean something else.
  return op->getNumRegions() == 0 && old && resized && old.hasRank() && resized.hasRank() &&
         old.getRank() == resized.getRank() &&
         !std::ranges::is_permutation(old.getShape(), resized.getShape());
}

/// How often each function is called.
class CallCounts {
public:
  explicit CallCounts(ModuleOp module) {
    module.walk([&](CallOpInterface call) {
      if (auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
        ++counts[callee.getLeafReference()];
    });
  }

  int around(Operation *op) const {
    auto function = op->getParentOfType<FunctionOpInterface>();
    return function ? std::max(1, counts.lookup(function.getNameAttr())) : 1;
  }

private:
  DenseMap<StringAttr, int> counts;
};

class Merger {
public:
  Merger(const OpKeys &base, const OpKeys &edited, const OpKeys &current)
      : base(base), edited(edited), current(current), edit(base, edited, OpPairs::Differences),
        drift(base, current, OpPairs::Identity), baseCalls(base.ids.module()),
        currentCalls(current.ids.module()) {
    for (Operation *op : base.ids.ops()) {
      op->getAttrDictionary().walk([&](DenseResourceElementsAttr weight) { holders[weight] = op; });
      if (auto symbol = dyn_cast<SymbolOpInterface>(op); symbol && !isa<ModuleOp>(op))
        holders[symbol.getNameAttr()] = op;
    }
  }

  std::optional<EditConflict> run() {
    if (succeeded(mergeOp(edited.ids.module())) && succeeded(eraseRemovedOps()))
      (void)llvm::all_of(rewrites, [&](Rewrite &each) { return succeeded(rewrite(each)); });
    return conflict;
  }

private:
  /// These are made last, so that the pairs stay good until then.
  struct Rewrite {
    Operation *op;
    Operation *typed;
    OperationName name;
    NamedAttrList properties, attributes;
  };

  LogicalResult refuse(Operation *subject, const Twine &why) {
    if (!conflict)
      conflict = {place, ("'" + subject->getName().getStringRef() + "' " + why).str()};
    return failure();
  }

  /// The one op that does now what `old` did.
  FailureOr<Operation *> findAgain(Operation *old) {
    Operation *op = drift[old];
    if (!op)
      return refuse(old, "is no longer there, or cannot be told from others");
    if (baseCalls.around(old) != currentCalls.around(op))
      return refuse(old, "is in a kernel that is now shared differently");
    if (base[old].nodes != 0 && base.kinOf(old, base).size() != current.kinOf(op, current).size())
      return refuse(old, "now occurs another number of times for its nodes");
    return op;
  }

  /// A value whose op has become another, as a packed product does, is found through its users.
  Value findAgain(Value old) const {
    Operation *source = old.getDefiningOp();
    if (drift[old] || !source || base[source].nodes == 0)
      return drift[old];
    for (OpOperand &use : old.getUses()) {
      Operation *user = drift[use.getOwner()];
      if (!user || user->getNumOperands() != use.getOwner()->getNumOperands())
        continue;
      Value now = user->getOperand(use.getOperandNumber());
      if (current.ids.idOf(now.getDefiningOp()) >= 0 &&
          current[now.getDefiningOp()].nodes == base[source].nodes)
        return now;
    }
    return {};
  }

  bool isSameValue(Value old, Value now) const {
    return findAgain(old) == now ||
           (isConstantOp(old.getDefiningOp()) && current.ids.idOf(now.getDefiningOp()) >= 0 &&
            base[old.getDefiningOp()].form == current[now.getDefiningOp()].form);
  }

  /// The current value for one of the edited module, which `typedUser` uses.
  FailureOr<Value> valueFor(Value typed, Operation *typedUser, OpBuilder &builder) {
    if (Value own = added.lookupOrNull(typed))
      return own;
    Value old = edit[typed];
    if (Value now = old ? findAgain(old) : Value())
      return now;
    Operation *source = typed.getDefiningOp();
    if (isConstantOp(source) && succeeded(checkReferences(source->getAttrDictionary(), source)))
      return copy(source, builder, IRMapping())->getResult(0);
    return refuse(typedUser, "uses a value that is no longer there");
  }

  /// The names of weights and kernels are numbered, so a name may now mean another.
  LogicalResult checkReferences(Attribute attribute, Operation *typed) {
    auto check = [&](Attribute name) {
      Operation *holder = holders.lookup(name);
      bool isKept = !holder;
      if (holder && drift[holder])
        drift[holder]->getAttrDictionary().walk([&](Attribute held) { isKept |= held == name; });
      return isKept ? WalkResult::advance() : WalkResult::interrupt();
    };
    WalkResult result =
        attribute.walk([&](DenseResourceElementsAttr weight) { return check(weight); },
                       [&](SymbolRefAttr symbol) { return check(symbol.getLeafReference()); });
    return result.wasInterrupted() ? refuse(typed, "names a weight or a symbol that has changed")
                                   : success();
  }

  /// As in an edit that needs no merge, a new op comes from the op around it, unless it names a
  /// node.
  static Operation *copy(Operation *typed, OpBuilder &builder, IRMapping mapping) {
    Operation *made = builder.clone(*typed, mapping);
    Location location = made->getParentOp()->getLoc();
    made->walk([&](Operation *op) {
      auto named = dyn_cast<NameLoc>(op->getLoc());
      op->setLoc(named ? NameLoc::get(named.getName(), location) : location);
    });
    return made;
  }

  /// `before` and `after` are the ops of the base between which `typed` was put, or null.
  FailureOr<OpBuilder> placeFor(Operation *typed, Operation *before, Operation *after) {
    Operation *previous = before ? drift[before] : nullptr, *next = after ? drift[after] : nullptr;
    Block *block = drift[edit[typed->getBlock()]];
    if (isMemoryEffectFree(typed) || isa<SymbolOpInterface>(typed)) {
      if (next)
        return OpBuilder(next);
      if (previous)
        return OpBuilder(previous->getBlock(), afterAdded(previous));
    }
    if (!block || (before && (!previous || previous->getBlock() != block)) ||
        (after && (!next || next->getBlock() != block)))
      return refuse(typed, "was put beside an op that is no longer there");
    for (Operation *beside : {before, after})
      if (beside && !isConstantOp(beside) && failed(findAgain(beside)))
        return failure();
    auto end = next ? next->getIterator() : block->end();
    for (auto op = previous ? std::next(previous->getIterator()) : block->begin(); op != end; ++op)
      if (op == block->end() || (current.ids.idOf(&*op) >= 0 && !isMemoryEffectFree(&*op)))
        return refuse(typed, "was put where other ops now use memory");
    return OpBuilder(block, end);
  }

  Block::iterator afterAdded(Operation *op) const {
    while (op->getNextNode() && current.ids.idOf(op->getNextNode()) < 0)
      op = op->getNextNode();
    return std::next(op->getIterator());
  }

  LogicalResult addOp(Operation *typed, Operation *before, Operation *after) {
    FailureOr<OpBuilder> builder = placeFor(typed, before, after);
    if (failed(builder))
      return failure();
    SetVector<Value> used(typed->operand_begin(), typed->operand_end());
    getUsedValuesDefinedAbove(typed->getRegions(), used);
    IRMapping mapping;
    DenseMap<Type, Type> resized;
    for (Value value : used) {
      FailureOr<Value> now = valueFor(value, typed, *builder);
      if (failed(now))
        return failure();
      mapping.map(value, *now);
      Type type = now->getType();
      if (type != value.getType() && !adapts(typed, value.getType(), type))
        return refuse(typed, "was written for an operand of another type");
      resized.try_emplace(value.getType(), type);
    }
    for (Block *successor : typed->getSuccessors()) {
      if (!drift[edit[successor]])
        return refuse(typed, "leads to a block that is no longer there");
      mapping.map(successor, drift[edit[successor]]);
    }
    if (typed
            ->walk([&](Operation *op) {
              return WalkResult(checkReferences(op->getAttrDictionary(), op));
            })
            .wasInterrupted())
      return failure();
    Operation *made = copy(typed, *builder, mapping);
    for (Value result : made->getResults())
      result.setType(resized.lookup_or(result.getType(), result.getType()));
    added.map(typed->getResults(), made->getResults());
    return success();
  }

  LogicalResult removeOp(Operation *old) {
    if (isConstantOp(old)) {
      if (drift[old])
        removed.emplace_back(drift[old], place);
      return success();
    }
    FailureOr<Operation *> op = findAgain(old);
    if (failed(op))
      return failure();
    bool isSame = old->getNumRegions() > 0
                      ? base[old].content == current[*op].content
                      : propertiesOf(old) == propertiesOf(*op) &&
                            old->getRawDictionaryAttrs() == (*op)->getRawDictionaryAttrs();
    if (!isSame || !llvm::equal(old->getOperands(), (*op)->getOperands(),
                                [&](Value was, Value now) { return isSameValue(was, now); }))
      return refuse(old, "was removed, but has changed since");
    removed.emplace_back(*op, place);
    return success();
  }

  LogicalResult mergeBlock(Block &typed) {
    Block &old = *edit[&typed];
    Operation *before = nullptr;
    auto next = old.begin();
    auto removeUpToKept = [&] {
      for (; next != old.end() && !edit[&*next]; before = &*next++)
        if (failed(removeOp(&*next)))
          return failure();
      return success();
    };
    for (Operation &op : typed) {
      place = op.getLoc();
      if (failed(removeUpToKept()))
        return failure();
      if (failed(edit[&op] ? mergeOp(&op)
                           : addOp(&op, before, next == old.end() ? nullptr : &*next)))
        return failure();
      if (edit[&op])
        before = &*next++;
    }
    return removeUpToKept();
  }

  LogicalResult mergeAttributes(Operation *typed, DictionaryAttr was, DictionaryAttr wanted,
                                NamedAttrList &now) {
    SetVector<StringAttr> names;
    for (NamedAttribute attribute :
         llvm::concat<const NamedAttribute>(was.getValue(), wanted.getValue()))
      if (was.get(attribute.getName()) != wanted.get(attribute.getName()))
        names.insert(attribute.getName());
    for (StringAttr name : names) {
      Attribute value = wanted.get(name);
      if (now.get(name) != was.get(name) && now.get(name) != value)
        return refuse(typed, "has another '" + name.getValue() + "' than when it was edited");
      if (value && failed(checkReferences(value, typed)))
        return failure();
      if (value)
        now.set(name, value);
      else
        now.erase(name);
    }
    return success();
  }

  LogicalResult mergeTypes(Operation *typed, ValueRange values) {
    for (Value value : values) {
      Value old = edit[value];
      if (old.getType() == value.getType())
        continue;
      Value now = drift[old];
      if (!now || (now.getType() != old.getType() && now.getType() != value.getType()))
        return refuse(typed, "has another type than when it was edited");
      now.setType(value.getType());
    }
    return success();
  }

  /// Whether the edit has put a new value in the place of `was` everywhere. Then it does not matter
  /// what the users have become.
  bool supersedes(Value typed, Value was) const {
    Operation *source = was.getDefiningOp();
    return source && added.contains(typed) && !edit[was] && drift[was] &&
           added.lookup(typed).getType() == drift[was].getType() &&
           base[source].uses == current[drift[source]].uses &&
           llvm::all_of(was.getUses(), [&](OpOperand &use) {
             Operation *user = edit[use.getOwner()];
             return user && user->getOperand(use.getOperandNumber()) == typed;
           });
  }

  LogicalResult mergeOperands(Operation *typed) {
    Operation *old = edit[typed];
    for (auto [index, value] : llvm::enumerate(typed->getOperands())) {
      if (edit[value] == old->getOperand(index))
        continue;
      if (Value was = old->getOperand(index); !drift[old] && supersedes(value, was)) {
        drift[was].replaceAllUsesWith(added.lookup(value));
        continue;
      }
      FailureOr<Operation *> op = findAgain(old);
      if (failed(op))
        return failure();
      if (index >= (*op)->getNumOperands() ||
          !isSameValue(old->getOperand(index), (*op)->getOperand(index)))
        return refuse(old, "has other operands than when it was edited");
      OpBuilder builder(*op);
      FailureOr<Value> now = valueFor(value, typed, builder);
      if (failed(now))
        return failure();
      (*op)->setOperand(index, *now);
    }
    return success();
  }

  LogicalResult mergeOp(Operation *typed) {
    Operation *old = edit[typed];
    if (base[old].form != edited[typed].form) {
      FailureOr<Operation *> op = findAgain(old);
      if (failed(op))
        return failure();
      if (base[old].uses != current[*op].uses)
        return refuse(old, "now has other users than when it was edited");
      if (old->getName() != typed->getName() && old->getNumOperands() != (*op)->getNumOperands())
        return refuse(old, "has other operands than when it was edited");
      for (auto [was, meant, now] :
           llvm::zip(old->getOperandTypes(), typed->getOperandTypes(), (*op)->getOperandTypes()))
        if (now != was && now != meant && !adapts(typed, was, now))
          return refuse(typed, "was written for an operand of another type");
      Rewrite change{*op, typed, typed->getName(), propertiesOf(*op),
                     (*op)->getRawDictionaryAttrs()};
      if (failed(
              mergeAttributes(typed, propertiesOf(old), propertiesOf(typed), change.properties)) ||
          failed(mergeAttributes(typed, old->getRawDictionaryAttrs(),
                                 typed->getRawDictionaryAttrs(), change.attributes)) ||
          failed(mergeTypes(typed, typed->getResults())))
        return failure();
      rewrites.push_back(std::move(change));
    }
    if (failed(mergeOperands(typed)))
      return failure();
    for (Region &region : typed->getRegions())
      for (Block &block : region)
        if (failed(mergeTypes(typed, block.getArguments())) || failed(mergeBlock(block)))
          return failure();
    return success();
  }

  LogicalResult eraseRemovedOps() {
    DenseSet<Operation *> going(llvm::from_range, llvm::make_first_range(removed));
    auto isGoing = [&](Operation *op) {
      while (op && !going.contains(op))
        op = op->getParentOp();
      return op != nullptr;
    };
    for (auto [op, where] : removed) {
      place = where;
      if (llvm::all_of(op->getUsers(), isGoing))
        continue;
      if (!isConstantOp(op))
        return refuse(op, "was removed, but now has other users");
      going.erase(op);
    }
    for (Rewrite &change : rewrites)
      if (isGoing(change.op))
        return refuse(change.typed, "is now inside an op that was removed");
    auto outermost =
        llvm::filter_to_vector(going, [&](Operation *op) { return !isGoing(op->getParentOp()); });
    for (Operation *op : outermost)
      op->dropAllReferences();
    for (Operation *op : outermost)
      op->erase();
    return success();
  }

  LogicalResult rewrite(Rewrite &change) {
    place = change.typed->getLoc();
    Operation *op = change.op;
    MLIRContext *context = op->getContext();
    if (op->getBlock()) {
      OperationState state(op->getLoc(), change.name, op->getOperands(), op->getResultTypes(), {},
                           op->getSuccessors());
      for (Region &region : op->getRegions())
        state.addRegion()->takeBody(region);
      op = OpBuilder(op).create(state);
      change.op->replaceAllUsesWith(op);
      change.op->erase();
    }
    op->setDiscardableAttrs(change.attributes.getDictionary(context));
    if (!change.properties.empty() &&
        failed(op->setPropertiesFromAttribute(change.properties.getDictionary(context),
                                              [&] { return op->emitOpError(); })))
      return refuse(op, "does not take the attributes that it now has");
    return success();
  }

  const OpKeys &base, &edited, &current;
  /// Of the base with the edited module, and with the current one.
  const OpPairs edit, drift;
  const CallCounts baseCalls, currentCalls;
  /// The ops of the base that hold each weight and define each symbol.
  DenseMap<Attribute, Operation *> holders;
  IRMapping added;
  std::vector<std::pair<Operation *, Location>> removed;
  std::vector<Rewrite> rewrites;
  Location place = edited.ids.module().getLoc();
  std::optional<EditConflict> conflict;
};

} // namespace

std::optional<EditConflict> mergeEdit(const OpKeys &base, const OpKeys &edited,
                                      const OpKeys &current) {
  return Merger(base, edited, current).run();
}

} // namespace stairwell
