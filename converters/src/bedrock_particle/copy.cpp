#include "bedrock_particle/copy.h"

#include <map>
#include <utility>

#include "bedrock/resource_pack.h"
#include "bedrock_particle/bedrock_particle.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

namespace fs = std::filesystem;

class Copier {
 public:
  Copier(ExportJob& job, LoadContext& context) : job_(job), context_(context) {}

  /// Nothing unless `path` is a particle file.
  std::optional<Bytes> Copy(const fs::path& path) {
    const std::optional<Json> file = context_.ReadJson(path, DuplicateKeys::kAllow);
    if (!file || !file->Has("particle_effect")) return std::nullopt;
    std::string text(file->span().source->text());
    const Json& texture =
        (*file)["particle_effect"]["description"]["basic_render_parameters"]["texture"];
    if (const auto found = bedrock::ResourcePack(path, context_).FindTexture(texture.string())) {
      const Span& span = texture.span();
      text.replace(span.begin, span.end - span.begin, WriteJsonLine(PathOfTexture(Attach(*found))));
    }
    return ToBytes(text);
  }

 private:
  std::string Attach(const fs::path& image) {
    std::string& name = images_[FileIdentity(image)];
    if (!name.empty()) return name;
    std::optional<Bytes> bytes = context_.ReadBytes(image);
    if (!bytes) job_.Error(Quote(PathToUtf8(image)) + " cannot be read");
    const std::string extension = ToLower(PathToUtf8(image.extension()));
    return name = job_.Attach(images_.size() == 1 ? "" : PathToUtf8(image.stem()),
                              extension.size() > 1 ? "." + SafeWord(extension.substr(1)) : ".png",
                              std::move(bytes).value_or(Bytes()));
  }

  ExportJob& job_;
  LoadContext& context_;
  std::map<fs::path, std::string> images_;
};

}  // namespace

std::string PathOfTexture(const std::string& file_name) {
  return "textures/particle/" + file_name.substr(0, file_name.rfind('.'));
}

void CopyParticles(ExportJob& job, LoadContext& context) {
  Copier copier(job, context);
  const fs::path& root = job.opened().path;
  std::optional<Bytes> content = copier.Copy(root);
  if (!content) return job.Error("it changed while it was being converted");
  job.SetContent(std::move(*content));
  std::set<fs::path> copied{FileIdentity(root)};
  for (const fs::path& path : job.opened().dependencies) {
    const bool is_json = ToLower(PathToUtf8(path.extension())) == ".json";
    if (!is_json || !copied.insert(FileIdentity(path)).second) continue;
    if (std::optional<Bytes> child = copier.Copy(path)) {
      // An earlier copy has the same beginning, up to and including the identifier.
      const std::string_view text = AsText(*child);
      const std::string_view signature = text.substr(0, text.find("basic_render_parameters"));
      const std::string name = job.Reserve(NameOfFile(path), ".particle.json", signature);
      job.Fill(name, std::move(*child));
    }
  }
}

}  // namespace emberbox::converters::bedrock_particle
