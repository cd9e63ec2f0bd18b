#ifndef PARALLAX_EXTRACTOR_RENDER_INPUT_LOG_H_
#define PARALLAX_EXTRACTOR_RENDER_INPUT_LOG_H_

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::extractor {

// By URL, the answers that a tab may give a later page without asking. Null for one that cannot be
// asked for again.
using CachedInputs = absl::flat_hash_map<std::string, std::optional<internal::RenderInput>>;

// Lists all that one render was given, so that a later crawl can ask whether it has changed.
class InputLog {
 public:
  // `cached` is the tab's, and must outlive this.
  InputLog(std::string page_url, CachedInputs& cached)
      : page_url_(std::move(page_url)), cached_(cached) {}

  // The page has asked for `url`, which the tab may answer from its cache.
  void OnWanted(absl::string_view url);
  // `is_code` is for a script or a stylesheet, and `is_cached` if the tab may keep the answer.
  void OnAnswer(const internal::ResourceRequest& request, const internal::ResourceResponse& answer,
                bool is_code, bool is_cached);

  // Null if some request cannot be repeated. Equal inputs give equal lists.
  std::optional<internal::RenderInputs> Finish() const;

 private:
  void Add(const std::optional<internal::RenderInput>& input);

  std::string page_url_;
  CachedInputs& cached_;
  // Serialised.
  std::set<std::string> inputs_;
  bool is_repeatable_ = true;
};

// The request that asks whether an input of the page at `page_url` has changed. It lacks a policy.
internal::ResourceRequest RevalidationOf(const internal::RenderInput& input,
                                         const std::string& page_url);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_INPUT_LOG_H_
