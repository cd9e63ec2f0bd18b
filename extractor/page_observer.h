#ifndef PARALLAX_EXTRACTOR_PAGE_OBSERVER_H_
#define PARALLAX_EXTRACTOR_PAGE_OBSERVER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <utility>
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "parallax/internal/fetch.pb.h"
#include "parallax/internal/parser.pb.h"
#include "web/url/origin_mapping.h"

namespace parallax::extractor {

// What a render gave, whether just now or in an earlier crawl.
struct Rendering {
  // Why there is no DOM, if there is none.
  std::optional<std::string> failure;
  internal::ParsedDocument document;
  std::string dom_hash;
  v1::RenderFacts facts;
  uint32_t time_ms = 0;
  std::optional<std::string> navigation;
  std::optional<internal::RenderBasis> basis;
  bool is_reused = false;
  absl::Duration time_in_tab;
};

// Puts the observation of one response together as its parts arrive. It does no I/O.
class PageObserver {
 public:
  // `body` is the response's, wherever it was kept. `has_dom` says that a stored DOM will serve.
  PageObserver(const internal::RawResponse& raw, absl::string_view body, bool has_dom = false);

  bool is_html() const { return page_.observation().has_charset(); }
  // Whether it is a PDF that answered 2xx, and whose body was kept.
  bool is_pdf() const { return is_pdf_; }
  // Whether the body went unread for want of a program, and not by its own fault.
  bool lacks_tool() const { return lacks_tool_; }
  bool has_parse_error() const { return page_.observation().has_parse_error(); }
  const internal::Reading& reading() const { return reading_; }
  bool is_success() const { return page_.has_stored(); }
  const std::string& encoding() const { return page_.observation().charset(); }

  // How to parse the body of an HTML page or a PDF, and the DOM.
  internal::ParseRequest RawRequest() const;
  internal::ParseRequest RenderedRequest() const;
  // The same, with the content if that of this pass may be stored.
  internal::ParseRequest RawRequestWithContent() const;
  internal::ParseRequest RenderedRequestWithContent(const Rendering& rendering) const;

  void AddRaw(internal::ParsedDocument document);
  // Known after `AddRaw`.
  bool NeedsRendering() const;
  void AddRendering(Rendering rendering);
  // As in ExtractedPage. What does not fit is requested again, as any resource is.
  void AddLoaded(std::vector<internal::Probe> probes);
  void AddBaseline(v1::PageObservation baseline);
  void AddReread(internal::Reread reread) { *page_.add_rereads() = std::move(reread); }

  // The source and the way of reading of a 2xx's content: the DOM if one counts, or else the body.
  internal::ContentRecord DescribeContent() const;
  // Whether the coordinator has the content of the body or DOM with this hash.
  bool IsKnownSource(absl::string_view hash) const { return !hash.empty() && hash == known_hash_; }
  // The content that came with a pass, if any did.
  std::optional<internal::ParsedContent> TakeContent() { return std::exchange(content_, {}); }
  void AddContent(internal::ContentRecord record, bool chunks_cut);

  internal::ExtractedPage Finish() &&;
  // The same, serialised, which is cheaper than the two steps.
  std::string Serialise() &&;

 private:
  v1::PageObservation& seen() { return *page_.mutable_observation(); }
  bool IsRenderable() const;
  bool MayBeRendered() const { return IsRenderable() && !is_passed_over_; }
  void NoteTemplate(uint64_t id);
  void NoteLackOfDom();
  void AddExtracted(internal::ParsedDocument& document,
                    v1::ValueList* (v1::ExtractedValues::*pass)());
  void NoteClientRedirect(const std::string& target);
  void StoreRendering(const Rendering& rendering);
  void ReadLinks();

  v1::RenderMode render_mode_;
  web::OriginMappings previews_;
  internal::Reading reading_;
  google::protobuf::RepeatedPtrField<v1::Extraction> extractions_;
  std::string known_hash_;
  // Under RENDER_MODE_SAMPLE, it gets no DOM.
  bool is_passed_over_;
  bool sets_cookie_;
  bool is_pdf_ = false;
  bool lacks_tool_ = false;
  internal::ExtractedPage page_;
  std::optional<internal::ParsedContent> content_;
  // The raw links, serialised, for as long as nothing here needs them.
  std::string unread_links_;
  // What `ExtractedPage.loaded` takes from the room for the observation.
  size_t loaded_bytes_ = 0;
  std::string raw_text_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PAGE_OBSERVER_H_
