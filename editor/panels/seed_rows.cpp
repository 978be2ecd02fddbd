#include "panels/seed_rows.h"

namespace emberbox::editor {

void AddSeedRows(ValueRows& rows, const std::function<Playback&()>& playback,
                 const QString& reset_help) {
  rows.AddHeading(QObject::tr("Randomness"));
  rows.AddNumber(
      {QObject::tr("Seed"), QObject::tr("The same seed always plays the same way."),
       [playback] { return static_cast<double>(playback().options().seed); },
       [playback](double seed) { playback().SetSeed(static_cast<std::uint64_t>(seed)); }},
      {.max = 1e9, .slider_max = 99, .whole = true});
  rows.AddButton(QObject::tr("Reset"), reset_help, [playback] { playback().ResetOptions(); });
}

}  // namespace emberbox::editor
