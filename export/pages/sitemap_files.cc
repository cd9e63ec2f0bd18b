#include "export/pages/sitemap_files.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "web/url/url.h"

namespace parallax::exports {
namespace {

constexpr absl::string_view kProlog = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
constexpr absl::string_view kNamespace = R"( xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")";
// More than the prolog and the root's tags take.
constexpr size_t kFrameBytes = 200;

std::string Loc(const std::string& url) {
  const std::string escaped = absl::StrReplaceAll(
      url, {{"&", "&amp;"}, {"'", "&apos;"}, {"\"", "&quot;"}, {"<", "&lt;"}, {">", "&gt;"}});
  return absl::StrCat("<loc>", escaped, "</loc>");
}

}  // namespace

absl::Status SitemapFiles::Add(const std::string& url, std::optional<absl::Time> modified) {
  std::string entry = absl::StrCat("<url>", Loc(url));
  if (modified) {
    absl::StrAppend(&entry, "<lastmod>",
                    absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", *modified, absl::UTCTimeZone()),
                    "</lastmod>");
  }
  entry += "</url>\n";
  if (count_ == limits_.urls || entries_.size() + entry.size() + kFrameBytes > limits_.bytes) {
    RETURN_IF_ERROR(EndPart());
  }
  entries_ += entry;
  ++count_;
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> SitemapFiles::Commit(const std::string& base_url) {
  if (drafts_.empty()) {
    RETURN_IF_ERROR(Draft(path_, "urlset"));
  } else {
    RETURN_IF_ERROR(EndPart());
    RETURN_IF_ERROR(DraftIndex(base_url));
  }
  for (const auto& draft : drafts_) RETURN_IF_ERROR(draft->Commit());
  return drafts_.size() - 1;
}

std::string SitemapFiles::NameOfPart(size_t number) const {
  return absl::StrCat(path_.stem().string(), "-", number, path_.extension().string());
}

absl::Status SitemapFiles::EndPart() {
  return Draft(path_.parent_path() / NameOfPart(drafts_.size() + 1), "urlset");
}

absl::Status SitemapFiles::DraftIndex(const std::string& base_url) {
  for (size_t number = 1; number <= drafts_.size(); ++number) {
    ASSIGN_OR_RETURN(
        const web::Url url,
        web::Url::Parse(absl::StrCat(absl::StripSuffix(base_url, "/"), "/", NameOfPart(number))));
    absl::StrAppend(&entries_, "<sitemap>", Loc(url.href()), "</sitemap>\n");
  }
  return Draft(path_, "sitemapindex");
}

absl::Status SitemapFiles::Draft(const std::filesystem::path& path, absl::string_view root) {
  absl::StatusOr<std::unique_ptr<base::DraftFile>> draft = base::DraftFile::Create(path);
  if (!draft.ok()) return absl::InvalidArgumentError(draft.status().message());
  count_ = 0;
  return drafts_.emplace_back(*std::move(draft))
      ->Write(absl::StrCat(kProlog, "<", root, kNamespace, ">\n", std::exchange(entries_, ""), "</",
                           root, ">\n"));
}

}  // namespace parallax::exports
