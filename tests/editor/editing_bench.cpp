// Times edits as the editor makes them, with its window and panels open but no OpenGL.

#include <fmt/core.h>

#include <QApplication>
#include <QFile>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <stdexcept>

#include "model/nodes.h"
#include "shell/main_window.h"
#include "shell/theme.h"
#include "viewport/gizmo_tool.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

constexpr int kRounds = 41;
constexpr int kParts = 1000;
constexpr int kBoxesOnEach = 5;

void Time(std::string_view name, const std::function<void(int)>& step) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  std::vector<double> painted;
  for (int round = 0; round < kRounds; ++round) {
    const auto elapsed = [start = Clock::now()] {
      return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    };
    step(round);
    times.push_back(elapsed());
    QApplication::processEvents();
    painted.push_back(elapsed());
  }
  std::ranges::sort(times);
  std::ranges::sort(painted);
  fmt::print("| {:<40} | {:6.1f} | {:6.1f} | {:6.1f} |\n", name, times.front(), times[kRounds / 2],
             painted[kRounds / 2]);
}

void Require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

/// A wall of parts, in columns that hang from their first.
std::string Wall() {
  constexpr int kColumn = 25;
  Json::Array columns;
  for (int part = 0; part < kParts; ++part) {
    Json::Array boxes;
    for (int box = 0; box < kBoxesOnEach; ++box) {
      const int index = part * kBoxesOnEach + box;
      boxes.emplace_back(Json::Object{{"texOffs", std::array{index % 64 * 8, index / 64 * 4}},
                                      {"origin", std::array{0, 0, box * 3}},
                                      {"size", std::array{2, 2, 2}}});
    }
    const bool first = part % kColumn == 0;
    Json fields = Json::Object{{"name", fmt::format("brick{}", part)},
                               {"pos", first ? std::array{part / kColumn * 3, 22, 0}
                                             : std::array{0, part % kColumn * -3, 0}},
                               {"boxes", std::move(boxes)}};
    if (first) fields.Set("children", Json::Array{});
    first ? columns.emplace_back(std::move(fields))
          : columns.back().Find("children")->Push(std::move(fields));
  }
  return WriteJson(Json::Object{{"texSize", std::array{512, 512}}, {"parts", std::move(columns)}});
}

void TimeDragon(MainWindow& window) {
  window.Open("emberbox:dragon");
  Document& document = *window.document();
  document.playback().SetPlaying(false);
  document.Select({PartPath("body")});
  Time("Dragon: edit to updated asset", [&](int round) {
    document.Set({"parts", "body", "pos", 1}, round + 2);
    Require(document.asset()->model->parts()[0].pos[1] == static_cast<float>(round + 2),
            "the edit was lost");
  });
}

void TimeWall(MainWindow& window, const QString& path) {
  window.Open(path);
  Document& document = *window.document();
  document.playback().SetPlaying(false);
  document.LookFrom(0, 0, true);
  ShownModel shown;
  const auto context = [&] {
    shown.Update(document.playback().player());
    return ToolContext{document, Lens(document.camera(), {1000, 1000}), shown};
  };
  const auto brick = [&](int column) {
    return *context().lens.Project(Point(column * 3 + 1, 31, 0) / 16.0);
  };
  ViewportTool& selector = *window.view().tools().back();
  Time("5,000 boxes: click to select", [&](int round) {
    Require(selector.Click(context(), {brick(round % 40)}), "the click missed");
  });
  auto& tool = dynamic_cast<GizmoTool&>(*window.view().tool());
  for (const bool box : {false, true}) {
    document.Select({box ? PartPath("brick500") / "boxes" / 2 : PartPath("brick500")});
    const QPointF grip = *GripOf(tool.Handles(context()).back(), context().lens);
    const std::string before(document.text());
    Require(tool.Press(context(), {grip}), "the press missed");
    Time(box ? "5,000 boxes: a step of dragging a box" : "5,000 boxes: a step of dragging a part",
         [&](int round) {
           Overlay overlay(context().lens);
           tool.Drag(context(), {grip + QPointF(round + 1, 0) * 10});
           tool.Draw(context(), overlay);
           selector.Draw(context(), overlay);
         });
    tool.Release(context(), {grip});
    Require(document.text() != before, "the drag was lost");
  }
  Time("5,000 boxes: edit to updated asset",
       [&](int round) { document.Set({"parts", "brick7", "pos", 2}, round + 1); });
}

int Main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");  // That platform has much to say.
  QStandardPaths::setTestModeEnabled(true);
  QApplication application(argc, argv);
  theme::Apply(application);
  const QTemporaryDir folder;
  QFile wall(folder.filePath("wall.model.json"));
  Require(wall.open(QIODevice::WriteOnly) && wall.write(Wall().c_str()) > 0,
          "cannot write the model");
  wall.close();
  MainWindow window;
  window.show();
  fmt::print(
      "Milliseconds, over {} rounds.\n\n| Edit | Best | Median | With panels repainted "
      "|\n|---|---|---|---|\n",
      kRounds);
  TimeDragon(window);
  TimeWall(window, wall.fileName());
  return 0;
}

}  // namespace
}  // namespace emberbox::editor

int main(int argc, char** argv) {
  try {
    return emberbox::editor::Main(argc, argv);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
