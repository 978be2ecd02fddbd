// The Animate menu: keying, mirroring, interpolation and the clipboard.

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QMenu>
#include <algorithm>

#include "animate/install.h"
#include "animate/key_copies.h"
#include "animate/key_icons.h"
#include "animate/posing.h"
#include "document/strings.h"
#include "emberbox/internal/easing.h"
#include "model/model_icons.h"

namespace emberbox::editor::animate {
namespace {

QString Tr(const char* text) { return QObject::tr(text); }

bool HasClip(const Document& document) { return !CurrentClip(document).empty(); }

/// The selected keys that interpolate.
std::vector<const Json*> CurvedKeys(const Document& document) {
  std::vector<const Json*> keys;
  for (const KeyRef& key : SessionOf(document).keys) {
    const Json& written = document.Get(PathOf(CurrentClip(document), key));
    if (key.lane.is_motion() && written.is_object()) keys.push_back(&written);
  }
  return keys;
}

void GoToKey(Document& document, bool forwards) {
  const double now = HoldTime(document);
  const std::string clip = CurrentClip(document);
  std::vector<double> times = KeyTimes(document.definition(), clip, LanesInHand(document));
  std::erase_if(times,
                [&](double time) { return SameTime(time, now) || (time > now) != forwards; });
  const double end = forwards ? document.playback().length() : 0;
  document.playback().Seek(times.empty() ? end : forwards ? times.front() : times.back());
}

std::string SelectedText(const Document& document) {
  return CopyKeys(document.definition(), CurrentClip(document), SessionOf(document).keys);
}

void Copy(Document& document) {
  const std::string text = SelectedText(document);
  if (!text.empty()) QGuiApplication::clipboard()->setText(FromUtf8(text));
}

void Paste(Document& document, const std::string& text, bool mirrored) {
  const ModelPtr model = document.asset()->model;
  PasteOptions options{.time = HoldTime(document), .mirror = mirrored ? model.get() : nullptr};
  if (const std::vector<Target> parts = PosedParts(document); parts.size() == 1)
    options.part = LaneOf(document, parts[0].part, SessionOf(document).channel).part;
  ChangeKeys(document, Tr("Paste keys"), [&](Edit& edit, const std::string& clip) {
    return PasteKeys(edit, clip, text, options);
  });
}

std::string Clipboard() { return QGuiApplication::clipboard()->text().toStdString(); }

void SelectAll(Document& document) {
  const std::string clip = CurrentClip(document);
  KeySet keys;
  for (const Lane& lane : LanesInHand(document)) {
    for (std::size_t i = 0; i < KeysOf(document.Get(PathOf(clip, lane))).size(); ++i)
      keys.insert({lane, i});
  }
  SelectKeys(document, std::move(keys));
}

void AddVerbs(Shell& shell) {
  const auto add = [&](Verb verb, std::function<void(Document&)> run) {
    shell.AddVerb(verb, nullptr, kAnimateSpace, std::move(run));
  };
  add(Verb::kCopy, Copy);
  add(Verb::kCut, [](Document& document) {
    if (SelectedText(document).empty()) return;
    Copy(document);
    DeleteSelectedKeys(document);
  });
  add(Verb::kPaste, [](Document& document) { Paste(document, Clipboard(), false); });
  add(Verb::kDuplicate, [](Document& document) {
    const std::string text = SelectedText(document);
    if (!text.empty()) Paste(document, text, false);
  });
  add(Verb::kDelete, DeleteSelectedKeys);
  add(Verb::kSelectAll, SelectAll);
}

QAction* AddInterpolation(Shell& shell, Command command, const std::string& name,
                          const std::string& easing) {
  command.workspaces = kAnimateSpace;
  command.run = [=](Document& document) {
    ChangeKeys(document, Tr("Change interpolation"), [&](Edit& edit, const std::string& clip) {
      SetInterpolation(edit, clip, SessionOf(document).keys, name, easing);
      return SessionOf(document).keys;
    });
  };
  command.enabled = [](const Document& document) { return !CurvedKeys(document).empty(); };
  command.checked = [=](const Document& document) {
    const Json& clip = document.Get(ClipPath(CurrentClip(document)));
    const std::vector<const Json*> keys = CurvedKeys(document);
    return !keys.empty() && std::ranges::all_of(keys, [&](const Json* key) {
      return (*key)["easing"].string() == easing &&
             (!easing.empty() || InterpolationOf(*key, clip) == name);
    });
  };
  return shell.AddCommand(std::move(command));
}

void AddInterpolations(Shell& shell, QMenu& menu) {
  const auto add = [&](const char* name, const char* text, KeyIcon icon, const char* help) {
    menu.addAction(AddInterpolation(shell,
                                    {.id = QString("interpolation.") + name,
                                     .menu = "Animate/Interpolation",
                                     .text = Tr(text),
                                     .icon = MakeKeyIcon(icon),
                                     .tool_group = "interpolation",
                                     .help = Tr(help)},
                                    name, {}));
  };
  add("linear", "&Linear", KeyIcon::kLinear, "The selected keys are joined by straight lines.");
  add("catmullRom", "S&mooth", KeyIcon::kSmooth, "A curve runs through the selected keys.");
  add("bezier", "&Bezier", KeyIcon::kBezier, "The selected keys get handles in the Graph.");
  add("step", "S&tep", KeyIcon::kStep, "Each selected key holds until the next.");
  QMenu* easings = menu.addMenu(Tr("&Easing"));
  for (const std::string& easing : vm::EasingNames()) {
    QString text = FromUtf8(easing).replace('_', ' ');
    text[0] = text[0].toUpper();
    easings->addAction(AddInterpolation(
        shell, {.id = "easing." + FromUtf8(easing), .menu = "Animate/Easing", .text = text},
        "linear", easing));
  }
}

void AddSnapChoice(Shell& shell) {
  auto* rates = new QComboBox;
  rates->setObjectName("frame_rate");
  rates->setToolTip(Tr("Keys and the playhead snap to these frames. Ctrl drags freely."));
  rates->setFocusPolicy(Qt::TabFocus);
  for (const int rate : {10, 12, 20, 24, 30, 60}) rates->addItem(Tr("%1 fps").arg(rate), rate);
  rates->addItem(Tr("No snap"), 0);
  shell.AddToolWidget(rates, "snap", kAnimateSpace);
  QObject::connect(rates, &QComboBox::activated, &shell, [&shell, rates] {
    if (shell.document() == nullptr) return;
    SessionOf(*shell.document()).frame_rate = rates->currentData().toInt();
    Q_EMIT shell.document()->StateChanged();
  });
  QObject::connect(&shell, &Shell::DocumentChanged, rates, [rates](const Document* document) {
    if (document != nullptr)
      rates->setCurrentIndex(rates->findData(SessionOf(*document).frame_rate));
  });
}

}  // namespace

QMenu* InstallKeyCommands(Shell& shell) {
  const auto add = [&](const char* id, const char* text, const QIcon& icon,
                       const QKeySequence& keys, const char* help,
                       std::function<void(Document&)> run) {
    return shell.AddCommand({id, "Animate", Tr(text), icon, keys, kAnimateSpace,
                             icon.isNull() ? "" : "keying", Tr(help), std::move(run), HasClip});
  };
  shell.AddCommand(
      {.id = "auto_key",
       .menu = "Animate",
       .text = Tr("&Auto-key"),
       .icon = MakeKeyIcon(KeyIcon::kAutoKey),
       .keys = Qt::SHIFT | Qt::Key_K,
       .workspaces = kAnimateSpace,
       .tool_group = "keying",
       .help = Tr("Posing a part keys it. While this is off, a pose is kept only if you key it."),
       .run = [](Document& document) { SessionOf(document).auto_key ^= true; },
       .checked = [](const Document& document) { return SessionOf(document).auto_key; }});
  add("previous_key", "&Previous Key", MakeKeyIcon(KeyIcon::kPreviousKey), Qt::Key_BracketLeft,
      "Of the selected parts, or of all.", [](Document& document) { GoToKey(document, false); });
  add("key_pose", "&Key the Pose", MakeKeyIcon(KeyIcon::kKey), Qt::Key_K,
      "Keys the selected parts as they stand, or all that have keys.", KeyPose);
  add("next_key", "&Next Key", MakeKeyIcon(KeyIcon::kNextKey), Qt::Key_BracketRight,
      "Of the selected parts, or of all.", [](Document& document) { GoToKey(document, true); });
  add("add_event", "Add &Event", MakeKeyIcon(KeyIcon::kEvent), Qt::Key_E,
      "Tells the game of this moment, or starts a sound or an effect.",
      [](Document& document) { AddEvent(document, HoldTime(document)); });
  shell.AddSeparator("Animate");
  add("mirror_pose", "&Mirror Pose", MakeIcon(ModelIcon::kMirror), Qt::Key_M,
      "Gives the selected parts' pose to their twins. With none selected, flips the whole pose.",
      [](Document& document) { (PosedParts(document).empty() ? FlipPose : MirrorPose)(document); });
  add("flip_pose", "&Flip Whole Pose", {}, Qt::SHIFT | Qt::Key_M,
      "Swaps left and right throughout, at the playhead.", FlipPose);
  QAction* paste_mirrored =
      add("paste_mirrored", "Paste M&irrored", {}, Qt::CTRL | Qt::SHIFT | Qt::Key_V,
          "Pastes keys on the other side: the second half of a walk.",
          [](Document& document) { Paste(document, Clipboard(), true); });
  shell.AddSeparator("Animate");

  auto* menu = new QMenu(&shell);
  AddInterpolations(shell, *menu);
  menu->addSeparator();
  for (const char* id : {"cut", "copy", "paste", "delete"}) {
    if (auto* action = shell.findChild<QAction*>(id)) menu->addAction(action);
  }
  menu->addAction(paste_mirrored);
  AddVerbs(shell);
  AddSnapChoice(shell);
  return menu;
}

}  // namespace emberbox::editor::animate
