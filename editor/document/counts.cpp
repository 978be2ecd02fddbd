#include "document/counts.h"

#include <QLocale>
#include <QStringList>
#include <algorithm>

#include "document/strings.h"

namespace emberbox::editor {
namespace {

QString Figure(const QString& name, std::uint64_t count) {
  return name + ' ' + QLocale().toString(qulonglong{count});
}

}  // namespace

QString DebugLine(const Player& player) {
  QStringList figures;
  if (const ModelPose* pose = player.pose()) {
    const Model& model = *pose->model;
    const auto drawn =
        std::ranges::count_if(model.faces(), [&](const Face& face) { return pose->IsDrawn(face); });
    figures << Figure("Parts", model.parts().size()) << Figure("Shapes", model.shapes().size())
            << Figure("Faces drawn", drawn) << Figure("Materials", model.ranges().size());
  }
  const WorldStats stats = player.world().Stats();
  if (player.asset().effect || stats.effects > 0) {
    QStringList layers;
    for (const auto& [layer, count] : stats.layers) {
      if (!layer.empty()) layers << Figure(FromUtf8(layer), count);
    }
    figures << Figure("Particles", stats.particles);
    if (!layers.empty()) figures.back() += " (" + layers.join(", ") + ')';
    figures << Figure("Emitters", stats.emitters)
            << "Memory " + QLocale().formattedDataSize(static_cast<qint64>(stats.bytes), 0);
    if (stats.dropped_particles > 0) figures << Figure("Dropped", stats.dropped_particles);
  }
  return figures.join(QStringLiteral("  ·  "));
}

}  // namespace emberbox::editor
