#include "coordinator/testing/test_extractor.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/ids.h"
#include "runtime/facts/facts_version.h"
#include "runtime/facts/reading.h"
#include "web/url/meaning/date_pattern.h"

namespace parallax::coordinator {
namespace {

std::string MainText(const std::string& text, const internal::Reading& reading) {
  std::vector<std::string> words = absl::StrSplit(text, ' ');
  for (const std::string& dropped : reading.drop_selector()) std::erase(words, dropped);
  return absl::StrJoin(words, " ");
}

// `text` is a Pass or a ContentRecord.
void SetText(const std::string& main, auto& text) {
  text.set_text_hash(base::Sha256Hex(main));
  text.set_main_word_count(main.empty() ? 0 : 1);
}

void AddPasses(const WebPage& found, const internal::Reading& reading, v1::PageObservation& seen) {
  seen.set_facts_version(runtime::kCurrentFacts);
  for (const std::string& href : found.links) seen.add_external_links()->set_href(href);
  for (const std::string& href : found.nofollow_links) {
    v1::Link& link = *seen.add_external_links();
    link.set_href(href);
    link.add_rel("nofollow");
  }
  const std::string main = MainText(found.text, reading);
  v1::Pass& raw = *seen.mutable_raw_pass();
  raw.set_fingerprint(
      base::MakeId({seen.url(), found.text, main, absl::StrJoin(found.links, " ")}));
  if (web::DatePattern(seen.url())) raw.set_undated_text_hash(found.text);
  if (found.status != 200) return;
  SetText(found.is_shell ? "" : main, raw);
  if (!found.is_shell) return raw.set_text_sample(main);
  seen.set_render_status(found.render_fails ? v1::RENDER_STATUS_FAILED
                                            : v1::RENDER_STATUS_RENDERED);
  if (found.render_fails) return;
  SetText(main, *seen.mutable_rendered_pass());
  seen.mutable_rendered_pass()->set_fingerprint(found.text + main);
}

}  // namespace

std::string TestExtractor::Extract(const internal::FetchRequest& request, const WebPage& found,
                                   internal::ExtractedPage& page) {
  v1::PageObservation& seen = *page.mutable_observation();
  const internal::Reading reading = runtime::ReadingOf(request.policy().options());
  std::string body =
      absl::StrCat(seen.url(), found.text, absl::StrJoin(found.links, " "), found.nonce);
  seen.set_content_hash(base::Sha256Hex(body));
  AddPasses(found, reading, seen);
  AnswerRequests(request, page);
  if (found.status != 200) return body;

  internal::StoredResponse& stored = *page.mutable_stored();
  stored.set_content_hash(seen.content_hash());
  pages_[stored.content_hash()] = found;
  if (seen.has_rendered_pass()) {
    stored.set_dom_hash(base::Sha256Hex("DOM" + body));
    pages_[stored.dom_hash()] = found;
  }
  internal::ContentRecord& content = *page.mutable_content();
  *content.mutable_reading() = reading;
  content.mutable_source()->set_is_dom(seen.has_rendered_pass());
  content.mutable_source()->set_hash(seen.has_rendered_pass() ? stored.dom_hash()
                                                              : stored.content_hash());
  if (content.source().hash() != request.known_source_hash()) content = Read(content);
  return body;
}

void TestExtractor::AnswerRequests(const internal::FetchRequest& request,
                                   internal::ExtractedPage& page) const {
  const internal::Reading reading = runtime::ReadingOf(request.policy().options());
  for (const internal::Baseline& baseline : request.baselines()) {
    if (baseline.url() != page.observation().url()) continue;
    page.mutable_baseline()->set_url(baseline.url());
    page.mutable_baseline()->set_content_hash(baseline.response().content_hash());
    WebPage stored = Stored(baseline.response().content_hash());
    stored.render_fails = baseline.response().dom_hash().empty();
    AddPasses(stored, reading, *page.mutable_baseline());
  }
  for (const internal::RereadRequest& asked : request.rereads()) {
    internal::Reread& reread = *page.add_rereads();
    reread.set_version_id(asked.version_id());
    internal::ContentRecord content = asked.content();
    if (!content.has_key()) *reread.mutable_listed_digests() = Read(content).digests();
    *content.mutable_reading() = reading;
    *reread.mutable_content() = Read(content);
  }
}

std::string TestExtractor::TextOf(const internal::ContentRecord& record) const {
  const WebPage& found = Stored(record.source().hash());
  return found.is_shell && !record.source().is_dom() ? "" : MainText(found.text, record.reading());
}

internal::Content TestExtractor::Load(const internal::ContentRecord& record) const {
  internal::Content content;
  const std::string markdown = TextOf(record) + " " + Stored(record.source().hash()).nonce;
  std::set<std::string> pieces;
  for (const absl::string_view word : absl::StrSplit(markdown, ' ', absl::SkipEmpty())) {
    for (const auto piece : absl::StrSplit(word, absl::ByLength(record.reading().chunk_size()))) {
      pieces.emplace(piece);
    }
  }
  for (const std::string& piece : pieces) {
    internal::Content::Chunk& chunk = *content.add_chunks();
    chunk.set_digest(base::MakeNumericId({piece}));
    chunk.set_own_text(piece);
  }
  return content;
}

internal::ContentRecord TestExtractor::Read(internal::ContentRecord record) const {
  record.set_key("");
  SetText(TextOf(record), record);
  const internal::Content content = Load(record);
  for (const auto& chunk : content.chunks()) record.add_digests(chunk.digest());
  return record;
}

}  // namespace parallax::coordinator
