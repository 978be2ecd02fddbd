#include "model/model_commands.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <algorithm>
#include <utility>

#include "document/document_camera.h"
#include "document/strings.h"
#include "model/clipboard.h"
#include "model/gizmos.h"
#include "model/mirror.h"
#include "model/model_icons.h"
#include "model/model_panels.h"
#include "model/outliner.h"
#include "model/references.h"
#include "model/selection_layer.h"
#include "model/structure.h"
#include "viewport/part_marks.h"
#include "viewport/view_area.h"
#include "viewport/view_commands.h"
#include "viewport/viewport.h"

namespace emberbox::editor {
namespace {

QString Tr(const char* text) { return QObject::tr(text); }

bool HasNodes(const Document& document) { return KindOf(document.current()) != NodeKind::kNone; }

std::string CurrentPart(const Document& document) {
  return PartOf(document.definition(), document.current());
}

/// A command that is one change to the selected nodes.
std::function<void(Document&)> OnNodes(const char* label, void (*change)(Edit&, const Selection&)) {
  return [=](Document& document) {
    if (!HasNodes(document)) return;
    document.Change(Tr(label), [&](Edit& edit) { change(edit, document.selection()); });
  };
}

/// One that adds to the selected part, and keeps what it adds in view.
std::function<void(Document&)> Adding(
    const QWidget& view, const char* label,
    std::function<void(Edit&, const Model&, const std::string&)> add) {
  return [&view, label, add = std::move(add)](Document& document) {
    const ModelPtr model = document.asset()->model;
    const std::string part = CurrentPart(document);
    document.Change(Tr(label), [&](Edit& edit) { add(edit, *model, part); });
    KeepSelectionInView(document, 1.0 * view.width() / view.height());
  };
}

void Copy(Document& document) {
  const std::string text = CopyNodes(document.definition(), document.selection());
  if (!text.empty()) QGuiApplication::clipboard()->setText(FromUtf8(text));
}

void Paste(Document& document) {
  const std::string text = QGuiApplication::clipboard()->text().toStdString();
  const std::string part = CurrentPart(document);
  document.Change(Tr("Paste"), [&](Edit& edit) { PasteNodes(edit, text, part); });
}

void SelectAllParts(Document& document) {
  Selection parts;
  for (const WrittenPart& part : document.definition().parts())
    parts.push_back(PartPath(part.name));
  document.Select(std::move(parts));
}

void CentrePivots(Document& document) {
  const std::vector<Target> targets = TargetsInReach(document, document.selection());
  const ModelPtr model = document.playback().player()->pose()->model;
  document.Change(Tr("Centre pivot"), [&](Edit& edit) {
    for (const Target& target : targets) {
      Nudges plan;
      PlanPivot(edit, target, WayToCentre(*model, target), plan);
      Nudger().Apply(edit, plan);
    }
  });
}

/// Marks the selected parts, or if all are marked, takes the marks off.
void ToggleMarks(Document& document, PartSet& marked) {
  PartSet parts;
  for (const JsonPath& path : document.selection())
    parts.insert(PartOf(document.definition(), path));
  parts.erase("");
  if (std::ranges::includes(marked, parts)) {
    std::erase_if(marked, [&](const std::string& part) { return parts.contains(part); });
  } else {
    marked.merge(parts);
  }
  Q_EMIT document.StateChanged();
}

template <typename Tool>
void AddTransformTool(Shell& shell, const char* id, const char* text, ModelIcon icon, Qt::Key key,
                      const char* help) {
  AddViewportTool(shell,
                  {id, "Model", Tr(text), MakeIcon(icon), key, kModelSpace, "transform", Tr(help)},
                  std::make_unique<Tool>());
}

void AddTools(Shell& shell) {
  for (const Workspace workspace : {kModelSpace, kPaintSpace, kAnimateSpace}) {
    shell.view().AddLayer(workspace, std::make_unique<SelectionLayer>(workspace));
  }
  AddTransformTool<MoveTool>(
      shell, "tool.move", "Mo&ve", ModelIcon::kMove, Qt::Key_V,
      "Moves by whole pixels: quarters with Shift, freely with Ctrl. The arrow keys move too.");
  AddTransformTool<ResizeTool>(shell, "tool.resize", "Re&size", ModelIcon::kResize, Qt::Key_S,
                               "Moves one face of a box, or with Alt the opposite one too.");
  AddTransformTool<RotateTool>(shell, "tool.rotate", "&Rotate", ModelIcon::kRotate, Qt::Key_R,
                               "Turns by 5 degrees: by 1 with Shift, freely with Ctrl.");
  AddTransformTool<PivotTool>(
      shell, "tool.pivot", "&Pivot", ModelIcon::kPivot, Qt::Key_P,
      "Moves the point that it turns about, and leaves its boxes in place.");
}

QList<QAction*> AddAddingCommands(Shell& shell) {
  const auto add = [&](const char* id, const char* text, const QIcon& icon,
                       const QKeySequence& keys, const char* help,
                       std::function<void(Document&)> run) {
    return shell.AddCommand({id,
                             "Model",
                             Tr(text),
                             icon,
                             keys,
                             kModelSpace,
                             {},
                             Tr(help),
                             std::move(run),
                             &Document::editable});
  };
  const auto part = [](bool with_box) {
    return [with_box](Edit& edit, const Model& model, const std::string& parent) {
      AddPart(edit, model, parent, with_box);
    };
  };
  return {add("model.add_part", "Add Par&t", MakeIcon(ModelIcon::kAddPart), Qt::Key_N,
              "A joint with a box, on the selected part or else on the ground.",
              Adding(shell.view(), "Add part", part(true))),
          add("model.add_box", "Add &Box", MakeIcon(ModelIcon::kAddBox), Qt::Key_B,
              "Another box on the selected part.", Adding(shell.view(), "Add box", AddBox)),
          add("model.add_locator", "Add &Locator", MakeIcon(ModelIcon::kAddLocator), {},
              "A named point on the selected part, for effects and carried things.",
              Adding(shell.view(), "Add locator",
                     [](Edit& edit, const Model& /*model*/, const std::string& on) {
                       AddLocator(edit, on);
                     })),
          add("model.add_group", "Add &Empty Part", {}, Qt::SHIFT | Qt::Key_N,
              "A joint with no box, to hang others from.",
              Adding(shell.view(), "Add part", part(false))),
          add("model.add_skin_box", "Add Sk&in Box", {}, {},
              "A box that stays when an override bit hides its part.",
              Adding(shell.view(), "Add skin box", AddSkinBox))};
}

QList<QAction*> AddSelectionCommands(Shell& shell) {
  const auto add = [&](Command command) {
    command.menu = "Model";
    if (!command.enabled) command.enabled = HasNodes;
    return shell.AddCommand(std::move(command));
  };
  return {add({.id = "model.mirror",
               .text = Tr("&Mirror"),
               .icon = MakeIcon(ModelIcon::kMirror),
               .keys = Qt::Key_M,
               .workspaces = kModelSpace,
               .tool_group = "mirror",
               .help = Tr("Makes the twin on the other side of X, or brings that up to date."),
               .run = OnNodes("Mirror", MirrorNodes)}),
          add({.id = "model.flip",
               .text = Tr("&Flip"),
               .keys = Qt::SHIFT | Qt::Key_M,
               .workspaces = kModelSpace,
               .help = Tr("Turns it into its mirror image across X."),
               .run = OnNodes("Flip", FlipNodes)}),
          add({.id = "model.centre_pivot",
               .text = Tr("&Centre Pivot"),
               .workspaces = kModelSpace,
               .run = CentrePivots}),
          add({.id = "model.hide",
               .text = Tr("&Hide or Show"),
               .keys = Qt::Key_H,
               .workspaces = kModelSpaces,
               .run = [](Document& d) { ToggleMarks(d, d.State<PartMarks>().hidden); }}),
          add({.id = "model.lock",
               .text = Tr("Loc&k or Unlock"),
               .keys = Qt::Key_K,
               .workspaces = kModelSpace,
               .run = [](Document& d) { ToggleMarks(d, d.State<PartMarks>().locked); }}),
          add({.id = "model.show_all",
               .text = Tr("Show and Unlock &All"),
               .keys = Qt::SHIFT | Qt::Key_H,
               .workspaces = kModelSpaces,
               .run =
                   [](Document& document) {
                     document.State<PartMarks>() = {};
                     Q_EMIT document.StateChanged();
                   },
               .enabled =
                   [](const Document& document) {
                     const auto& marks = document.State<PartMarks>();
                     return !marks.hidden.empty() || !marks.locked.empty();
                   }})};
}

void AddVerbs(Shell& shell, Outliner* outliner) {
  const std::function<void(Document&)> remove = OnNodes("Delete", DeleteNodes);
  const std::pair<Verb, std::function<void(Document&)>> verbs[] = {
      {Verb::kCopy, Copy},
      {Verb::kPaste, Paste},
      {Verb::kDelete, remove},
      {Verb::kDuplicate, OnNodes("Duplicate", DuplicateNodes)},
      {Verb::kSelectAll, SelectAllParts},
      {Verb::kCut,
       [remove](Document& document) {
         Copy(document);
         remove(document);
       }},
      {Verb::kRename, [&shell, outliner](Document& /*document*/) {
         shell.ShowPanel("outline");
         outliner->RenameCurrent();
       }}};
  for (const auto& [verb, run] : verbs) {
    shell.AddVerb(verb, nullptr, kModelSpace, run);
    // In Animate the others act on keys, also just after a part has been clicked here.
    shell.AddVerb(verb, outliner, verb == Verb::kRename ? kModelSpaces : kModelSpace | kPaintSpace,
                  run);
  }
}

}  // namespace

bool RenameNode(Document& document, const JsonPath& path, const std::string& name) {
  const bool renamed = document.Change(Tr("Rename"), [&](Edit& edit) {
    const JsonPath result = RenameWithReferences(edit, path, name);
    Selection selection = document.selection();
    for (JsonPath& selected : selection) {
      if (selected.StartsWith(path)) selected[path.size() - 1] = result.back();
    }
    edit.Select(std::move(selection));
  });
  if (renamed && KindOf(path) == NodeKind::kPart) {
    auto& marks = document.State<PartMarks>();
    // The old name keeps its marks too, for when the renaming is undone.
    for (PartSet* marked : {&marks.hidden, &marks.locked}) {
      if (marked->contains(path[1].key)) marked->insert(name);
    }
    Q_EMIT document.StateChanged();
  }
  return renamed;
}

void InstallModel(Shell& shell) {
  AddTools(shell);
  shell.AddSeparator("Model");
  const QList<QAction*> adding = AddAddingCommands(shell);
  shell.AddSeparator("Model");
  const QList<QAction*> changing = AddSelectionCommands(shell);

  auto* menu = new QMenu(&shell);
  menu->addActions(adding);
  menu->addSeparator();
  for (const char* id : {"cut", "copy", "paste", "duplicate", "rename", "delete"}) {
    if (auto* action = shell.findChild<QAction*>(id)) menu->addAction(action);
  }
  menu->addSeparator();
  menu->addActions(changing);
  if (Viewport* viewport = shell.view().viewport()) {
    QObject::connect(viewport, &Viewport::MenuWanted, menu, [&shell, menu, viewport](QPointF at) {
      if (shell.workspace() == kModelSpace) menu->popup(viewport->mapToGlobal(at.toPoint()));
    });
  }
  auto* outliner = new Outliner(adding.first(3), menu);
  shell.AddPanel({"outline", Tr("Outliner"), Place::kLeft, kModelSpaces, 0}, outliner);
  AddVerbs(shell, outliner);
  AddModelPanels(shell);
}

}  // namespace emberbox::editor
