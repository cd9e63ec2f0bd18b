#include "runtime/facts/abridge.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/match.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::runtime {
namespace {

constexpr size_t kMaxBytes = size_t{256} << 10;

// "icon", "apple-touch-icon", "mask-icon" and their kind.
bool IsIcon(const v1::LinkTag& tag) {
  return !tag.written_href().empty() && std::ranges::any_of(tag.rel(), [](const std::string& rel) {
    return absl::StrContains(rel, "icon");
  });
}

v1::Pass AbridgePass(const v1::Pass& pass) {
  v1::Pass kept;
  *kept.mutable_titles() = pass.titles();
  *kept.mutable_descriptions() = pass.descriptions();
  *kept.mutable_canonicals() = pass.canonicals();
  *kept.mutable_robots_tags() = pass.robots_tags();
  *kept.mutable_hreflangs() = pass.hreflangs();
  const auto icon = std::find_if(pass.link_tags().begin(), pass.link_tags().end(), IsIcon);
  if (icon != pass.link_tags().end()) *kept.add_link_tags() = *icon;
  kept.set_main_word_count(pass.main_word_count());
  kept.set_text_hash(pass.text_hash());
  kept.set_text_sketch(pass.text_sketch());
  kept.set_can_run_script(pass.can_run_script());
  return kept;
}

v1::PageObservation EndOfRequest(const v1::PageObservation& seen) {
  v1::PageObservation kept;
  kept.set_url(seen.url());
  kept.set_status_code(seen.status_code());
  *kept.mutable_redirect_chain() = seen.redirect_chain();
  CopyFetchError(seen, kept);
  kept.set_bot_challenge(seen.bot_challenge());
  kept.set_facts_version(seen.facts_version());
  return kept;
}

}  // namespace

v1::PageObservation Abridge(const v1::PageObservation& seen) {
  v1::PageObservation kept = EndOfRequest(seen);
  kept.set_truncated(seen.truncated());
  *kept.mutable_omitted() = seen.omitted();
  if (seen.has_parse_error()) kept.set_parse_error(seen.parse_error());
  if (seen.has_client_redirect()) kept.set_client_redirect(seen.client_redirect());
  if (seen.has_link_header()) kept.set_link_header(seen.link_header());
  *kept.mutable_x_robots_tag_lines() = seen.x_robots_tag_lines();
  for (const v1::HreflangAttribute& annotation : seen.hreflang_attributes()) {
    if (annotation.place() == v1::PLACE_HTTP_HEADER) *kept.add_hreflang_attributes() = annotation;
  }
  kept.set_render_status(seen.render_status());
  if (seen.render_facts().navigated_away()) kept.mutable_render_facts()->set_navigated_away(true);
  if (seen.has_raw_pass()) *kept.mutable_raw_pass() = AbridgePass(seen.raw_pass());
  if (seen.has_rendered_pass()) *kept.mutable_rendered_pass() = AbridgePass(seen.rendered_pass());
  if (kept.ByteSizeLong() <= kMaxBytes) return kept;
  kept = EndOfRequest(seen);
  kept.set_parse_error("the head is too large to compare");
  return kept;
}

}  // namespace parallax::runtime
