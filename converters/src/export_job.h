#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/converters/export.h"
#include "emberbox/internal/model_outline.h"

namespace emberbox::converters {

/// What a format's writer works with: the asset, and the files that it is making.
///
/// The files that go with an output are named after it: OUTPUT.png, OUTPUT.LABEL.png. So outputs
/// never share one, and a batch gives the same names in any order. A file that is already there is
/// replaced only if the output's previous version names it; otherwise ours gets a number.
class ExportJob {
 public:
  ExportJob(const OpenedAsset& opened, std::filesystem::path path, const ExportOptions& options,
            Diagnostics& diagnostics);

  [[nodiscard]] const OpenedAsset& opened() const { return opened_; }
  [[nodiscard]] const Asset& asset() const { return *opened_.asset; }
  [[nodiscard]] const ExportOptions& options() const { return options_; }
  [[nodiscard]] std::string file_name() const { return PathToUtf8(path_.filename()); }

  /// For problems that have a place.
  [[nodiscard]] Diagnostics& diagnostics() const { return diagnostics_; }
  /// About the input as a whole.
  void Error(std::string message);
  void Warning(std::string message);

  /// The asset at the options' time, with `clip` in place of theirs. Nothing after an error.
  [[nodiscard]] std::optional<Player> Pose(const std::string& clip, double time);

  /// The model as its file has it, with the settings of `like`. It must have an origin. Nothing
  /// after an error.
  [[nodiscard]] std::optional<outline::Outline> Outline(const ModelInstance& like);

  /// For a format that holds the whole asset: warns if the options ask for a pose or a scale.
  void WarnOfMeshOptions();

  void SetContent(Bytes bytes) { content_ = std::move(bytes); }

  /// Adds a file beside the output and returns its name, which needs no quoting in any format.
  /// `label` may be empty.
  std::string Attach(std::string_view label, std::string_view extension, Bytes bytes);
  /// The same in two steps, for a text file that names other attachments. An existing file that
  /// starts with `signature` is taken to be an earlier version.
  std::string Reserve(std::string_view label, std::string_view extension,
                      std::string_view signature = {});
  void Fill(const std::string& name, Bytes bytes);

  /// A file that the output does not name, but that tools find because it is called the same.
  [[nodiscard]] std::filesystem::path Sibling(std::string_view extension) const;
  /// Adds one. It replaces an earlier one only if the output does, and else warns of its number.
  void AttachSibling(std::string_view extension, Bytes bytes);

  /// The attachments, then the output.
  [[nodiscard]] std::vector<OutputFile> TakeFiles();

 private:
  [[nodiscard]] std::string Candidate(std::string_view label, std::string_view extension,
                                      int number) const;
  [[nodiscard]] std::filesystem::path Beside(const std::string& name) const;
  [[nodiscard]] bool IsFree(const std::string& name) const;
  [[nodiscard]] bool WasNamed(const std::string& name) const;

  const OpenedAsset& opened_;
  std::filesystem::path path_;
  const ExportOptions& options_;
  Diagnostics& diagnostics_;
  ProtectedFiles inputs_;
  std::string previous_text_;   // Of the output and of its text attachments.
  std::set<std::string> used_;  // In lower case, since many disks ignore case.
  std::vector<OutputFile> attachments_;
  Bytes content_;
};

[[nodiscard]] Bytes ToBytes(std::string_view text);

}  // namespace emberbox::converters
