#include "compiler_core/session/Session.h"

#include "compiler_core/engine/PassCatalog.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/records/Diff.pb.h"
#include "compiler_core/records/Run.pb.h"
#include "compiler_core/records/TensorComparison.h"
#include "compiler_core/session/blame/Blame.h"
#include "compiler_core/stages/text/ScannedText.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

using namespace stairwell;
using llvm::cantFail;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace {

class SessionTest : public testing::Test, public Observer {
protected:
  SessionTest() {
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("session-test", folder));
    session.emplace(folder.str().str(), *this);
  }
  ~SessionTest() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(folder)); }

  void onActivity(const records::Activity &activity) override {
    if (activity.kind() == records::Activity::PASS)
      passesRun.push_back(activity.name());
  }
  void onDiagnostic(const records::Diagnostic &warning) override {
    warnings.push_back(warning.message());
  }

  static records::Recipe sample(const std::string &name) {
    records::Recipe recipe;
    recipe.set_file("resources/samples/" + name + "/" + name + ".onnx");
    return recipe;
  }

  records::Recipe fromText(llvm::StringRef text) {
    records::Recipe recipe;
    recipe.set_file((folder + "/input.mlir").str());
    cantFail(writeFile(recipe.file(), [&](auto &stream) { stream << text; }));
    return recipe;
  }

  /// Each time in a new session, as after a worker was killed.
  std::vector<records::Diagnostic> compile(const records::Recipe &recipe) {
    session.emplace(folder.str().str(), *this);
    stages.clear();
    passesRun.clear();
    return toDiagnostics(session->compile(
        recipe, [&](const records::Opened &found) { opened = found; },
        [&](const records::Stage &stage) {
          stages.push_back(stage);
          return true;
        }));
  }

  const records::Stage &after(llvm::StringRef pass) {
    return stages.at(llvm::find_if(stages, [&](auto &stage) { return stage.pass() == pass; }) -
                     stages.begin());
  }

  records::StageText textOf(const records::Stage &stage) {
    return cantFail(session->text(stage.key()));
  }

  records::Lineage traceNode(llvm::StringRef node) {
    records::LineageRequest request;
    request.set_stage(stages.front().key());
    request.set_node(node.str());
    for (const records::Stage &stage : stages)
      request.add_targets(stage.key());
    return cantFail(session->trace(request));
  }

  std::vector<std::string> nodesOfKind(llvm::StringRef opName) {
    std::vector<std::string> nodes;
    auto input = cantFail(session->load(stages.front().key()));
    for (mlir::Operation *op : input->ids.ops())
      if (op->getName().getStringRef() == opName)
        nodes.push_back(nodeNames(op->getLoc()).front().str());
    return nodes;
  }

  records::Tensor outputOf(const records::Stage &stage) {
    records::RunRequest request;
    request.set_stage(stage.key());
    return cantFail(session->run(request)).outputs(0);
  }

  llvm::SmallString<128> folder;
  std::optional<Session> session;
  records::Opened opened;
  std::vector<records::Stage> stages;
  std::vector<std::string> passesRun;
  std::vector<std::string> warnings;
};

TEST_F(SessionTest, ChangingAStepRerunsOnlyWhatFollows) {
  records::Recipe recipe = sample("digits");
  *recipe.mutable_pipeline() = cantFail(parsePipeline("shape-inference,canonicalize,cse,sccp"));
  ASSERT_THAT(compile(recipe), IsEmpty());
  recipe.mutable_pipeline()->mutable_steps(2)->set_disabled(true);
  ASSERT_THAT(compile(recipe), IsEmpty());
  EXPECT_THAT(passesRun, ElementsAre("sccp"));
  EXPECT_EQ(stages.back().step(), 3);
  EXPECT_EQ(stages.back().index(), 3);

  recipe.mutable_pipeline()->mutable_steps(2)->set_disabled(false);
  ASSERT_THAT(compile(recipe), IsEmpty());
  EXPECT_THAT(passesRun, IsEmpty());
}

TEST_F(SessionTest, EveryOpButConstantsHasAnOrigin) {
  for (const char *name : {"residual", "attention"}) {
    for (auto level : {records::Recipe::O0, records::Recipe::O3}) {
      records::Recipe recipe = sample(name);
      recipe.set_level(level);
      ASSERT_THAT(compile(recipe), IsEmpty());
      records::LineageRequest request;
      request.set_stage(stages.front().key());
      for (int op = 0; op < stages.front().ops(); ++op)
        request.add_ops(op);
      for (const records::Stage &stage : stages)
        request.add_targets(stage.key());
      records::Lineage lineage = cantFail(session->trace(request));

      for (auto [stage, related] : llvm::zip(stages, lineage.stages())) {
        if (stage.kind() != records::Stage::MLIR || !stage.changed())
          continue;
        auto loaded = cantFail(session->load(stage.key()));
        std::set<std::string> orphans;
        for (auto [id, op] : llvm::enumerate(loaded->ids.ops()))
          if (!op->hasTrait<mlir::OpTrait::ConstantLike>() &&
              !llvm::binary_search(related.ops(), static_cast<int32_t>(id)))
            orphans.insert(op->getName().getStringRef().str());
        EXPECT_THAT(orphans, IsEmpty()) << name << " after " << stage.pass();
      }
    }
  }
}

TEST_F(SessionTest, EachConvolutionReachesItsMultiplicationsAndBack) {
  ASSERT_THAT(compile(sample("residual")), IsEmpty());
  records::StageText assembly = textOf(stages.back());
  std::vector<llvm::StringRef> lines = splitLines(assembly.text());
  std::vector<std::string> convolutions = nodesOfKind("onnx.Conv");
  for (const std::string &node : convolutions) {
    records::Lineage forward = traceNode(node);
    records::LineageRequest back;
    back.set_stage(stages.back().key());
    for (int32_t line : forward.stages().rbegin()->ops())
      if (lines[line].contains("fmadd") || lines[line].contains("fmla") ||
          lines[line].contains("mulps"))
        back.add_ops(line);
    ASSERT_THAT(back.ops(), Not(IsEmpty())) << node;
    records::Lineage roots = cantFail(session->trace(back));
    EXPECT_THAT(roots.nodes(), Contains(node));
    EXPECT_FALSE(llvm::all_of(convolutions, [&](const std::string &other) {
      return llvm::is_contained(roots.nodes(), other);
    })) << node;
  }
}

TEST_F(SessionTest, AnEditKeepsWeightsAndLineageAndCanBeBlamed) {
  records::Recipe recipe = sample("digits");
  ASSERT_THAT(compile(recipe), IsEmpty());
  records::Tensor original = outputOf(stages.back());
  const records::Stage edited = after("convert-onnx-to-krnl");
  std::string text = textOf(edited).text();

  auto compileEdit = [&](const std::string &newText) {
    auto &steps = *(*recipe.mutable_pipeline() = opened.pipeline()).mutable_steps();
    if (steps[edited.step() + 1].has_pass()) {
      steps.Add();
      std::rotate(steps.begin() + edited.step() + 1, steps.end() - 1, steps.end());
    }
    steps[edited.step() + 1].set_edited_text(newText);
    return compile(recipe);
  };
  ASSERT_THAT(compileEdit("// a comment\n" + text), IsEmpty());
  EXPECT_THAT(passesRun, Not(Contains("convert-onnx-to-krnl")));
  EXPECT_TRUE(compareTensors(outputOf(stages.back()), original, {}).agrees());
  EXPECT_THAT(traceNode(nodesOfKind("onnx.Conv").front()).stages().rbegin()->ops(), Not(IsEmpty()));

  text.replace(text.find("arith.addf"), 10, "arith.subf");
  ASSERT_THAT(compileEdit(text), IsEmpty());
  EXPECT_FALSE(compareTensors(outputOf(stages.back()), original, {}).agrees());
  records::DiffRequest both;
  both.set_left(edited.key());
  both.set_right(after("edit").key());
  records::Diff diff = cantFail(session->diff(both));
  EXPECT_EQ(diff.changes_size() - llvm::count(diff.changes(), records::Diff::SAME), 1);

  records::BlameRequest request;
  *request.mutable_recipe() = recipe;
  records::Blame found = cantFail(blame(*session, request, [](const records::StageError &) {}));
  EXPECT_EQ(found.pass(), "edit");
  EXPECT_THAT(found.nodes(), Contains(nodesOfKind("onnx.Conv").front()));
}

TEST_F(SessionTest, CheckingAnEditGivesLineAndColumn) {
  ASSERT_THAT(compile(fromText("func.func @f() {\n  return\n}")), IsEmpty());
  records::CheckRequest request;
  request.set_stage(stages.front().key());
  request.set_text("func.func @f() {\n  return %x : f32\n}");
  records::Diagnostics found = cantFail(session->check(request));
  ASSERT_GE(found.diagnostics_size(), 1);
  EXPECT_EQ(found.diagnostics(0).line(), 2);
  EXPECT_EQ(found.diagnostics(0).column(), 10);
  request.set_text(textOf(stages.front()).text());
  EXPECT_THAT(cantFail(session->check(request)).diagnostics(), IsEmpty());
}

TEST_F(SessionTest, AFileThatDoesNotParseIsShownAsText) {
  std::vector<records::Diagnostic> errors = compile(fromText("func.func @f() {\n  retur\n}\n"));
  ASSERT_THAT(errors, Not(IsEmpty()));
  EXPECT_EQ(errors.front().line(), 2);
  ASSERT_EQ(stages.size(), 1U);
  EXPECT_THAT(textOf(stages.front()).text(), HasSubstr("retur\n"));
}

TEST_F(SessionTest, TextIsIndexedByOpAndValue) {
  ASSERT_THAT(compile(fromText(R"(func.func @f(%c: i1, %x: f32) -> f32 {
    %r = scf.if %c -> f32 { scf.yield %x : f32 } else { %n = arith.negf %x : f32
    scf.yield %n : f32 }
    return %r : f32 })")),
              IsEmpty());
  records::StageText text = textOf(stages.front());
  EXPECT_THAT(text.line_ops(), ElementsAre(0, 1, 2, 3, 2, 4, 5, 2, 6, 1, 0));
  EXPECT_EQ(text.last_lines(2), 7);
  EXPECT_EQ(text.functions(0).name(), "f");

  records::SymbolRequest request;
  request.set_stage(stages.front().key());
  request.set_line(2);
  request.set_column(splitLines(text.text())[2].find("%arg0"));
  records::Symbol symbol = cantFail(session->symbol(request));
  EXPECT_EQ(symbol.type(), "i1");
  EXPECT_EQ(symbol.definition().line(), 1);
}

TEST_F(SessionTest, FindsWhereSomethingFirstAppears) {
  ASSERT_THAT(compile(sample("digits")), IsEmpty());
  records::FindRequest request;
  request.set_pattern("KRNL.GETREF");
  for (const records::Stage &stage : stages)
    request.add_stages(stage.key());
  std::vector<std::string> found;
  cantFail(session->find(request, [&](const records::Matches &matches) {
    if (matches.count() > 0)
      found.push_back(matches.stage());
  }));
  EXPECT_EQ(found.at(0), after("enable-memory-pool").key());
}

TEST_F(SessionTest, RepeatsTheWarningsOfAStageThatIsReused) {
  records::Recipe recipe = fromText(R"(
    func.func @f(%places: memref<9xindex>, %out: memref<9xindex>) {
      %i = krnl.define_loops 1
      krnl.parallel(%i) : !krnl.loop
      krnl.iterate(%i) with (%i -> %n = 0 to 9) {
        %place = affine.load %places[%n] : memref<9xindex>
        memref.store %n, %out[%place] : memref<9xindex>
      }
      return
    })");
  for (int round = 0; round < 2; ++round) {
    warnings.clear();
    ASSERT_THAT(compile(recipe), IsEmpty());
    EXPECT_THAT(warnings, testing::Contains(HasSubstr("may break a dependence")));
  }
}

TEST(PassCatalog, DescribesOwnAndUpstreamPasses) {
  std::map<std::string, records::PassDescription> passes;
  records::PassCatalog catalog = makePassCatalog();
  for (const records::PassDescription &pass : catalog.passes())
    passes[pass.name()] = pass;
  EXPECT_THAT(passes.at("enable-memory-pool").description(), HasSubstr("krnl.getref"));
  auto &options = passes.at("canonicalize").options();
  auto option = llvm::find_if(options, [](auto &each) { return each.name() == "max-iterations"; });
  ASSERT_NE(option, options.end());
  EXPECT_EQ(option->default_value(), "10");
}

TEST(Steps, NestedPipelinesBecomeOneStepAPass) {
  EXPECT_EQ(pipelineText(cantFail(parsePipeline(
                "builtin.module( cse, func.func(cse, canonicalize{disable-patterns=a,b}))"))),
            "cse,func.func(cse),func.func(canonicalize{disable-patterns=a,b})");
  EXPECT_THAT(llvm::toString(parsePipeline("cse,csee").takeError()), HasSubstr("'csee'"));
}

} // namespace
