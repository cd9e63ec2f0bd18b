#include "extractor/facts/links.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/ascii.h"
#include "base/text/utf8.h"
#include "base/wire.h"

namespace parallax::extractor {
namespace {

// Far more than an observation holds. A long base can make gigabytes of a page's short hrefs.
constexpr size_t kMaxLinkBytes = size_t{16} << 20;

// The distinct URLs that a page links to.
class Targets {
 public:
  struct Use {
    // Counts the URLs as they come.
    size_t number = 0;
    bool is_outside_noscript = false;
  };
  using Target = std::pair<const std::string, Use>;

  Targets(const LinkBase& base, size_t link_count, LinkDetails& details)
      : base_(base), details_(details) {
    by_written_.reserve(link_count);
  }

  // Null if `written`, which must outlive this, is no http(s) URL.
  Target* Find(absl::string_view written) {
    // The "#" stays, so that a space before it is still not at the end.
    if (const size_t hash = written.find('#'); hash != absl::string_view::npos) {
      written = written.substr(0, hash + 1);
    }
    const auto [entry, is_new] = by_written_.try_emplace(written, nullptr);
    if (is_new) {
      if (const std::optional<web::Url> url = base_.Resolve(written)) {
        entry->second = &*by_url_.try_emplace(url->href(), Use{.number = by_url_.size()}).first;
      }
      details_.AddHref(written, entry->second == nullptr ? nullptr : &entry->second->first);
    }
    return entry->second;
  }

 private:
  const LinkBase& base_;
  LinkDetails& details_;
  absl::flat_hash_map<absl::string_view, Target*> by_written_;
  absl::node_hash_map<std::string, Use> by_url_;
};

// `link` is scratch.
void AppendLink(const ResolvedLink& resolved, std::string& link, std::string& observation) {
  link.clear();
  base::AppendField(v1::Link::kHrefFieldNumber, resolved.href, link);
  if (!resolved.text.empty())
    base::AppendField(v1::Link::kAnchorTextFieldNumber, resolved.text, link);
  resolved.ForEachRel([&](auto rel) { base::AppendField(v1::Link::kRelFieldNumber, rel, link); });
  if (resolved.is_noscript_only) base::AppendField(v1::Link::kIsNoscriptOnlyFieldNumber, 1, link);
  base::AppendField(v1::Link::kPlaceFieldNumber, resolved.place, link);
  base::AppendField(v1::PageObservation::kExternalLinksFieldNumber, link, observation);
}

}  // namespace

void Links::Open(const Element& element, const ElementContext& context) {
  const Tag tag = element.kind.tag;
  if (anchor_text_.is_open()) {
    anchor_text_.Open(element);
    links_[open_link_].traits.Read(element);
  }
  if (hidden_depth_ == 0 && element.Find("aria-hidden") == "true") hidden_depth_ = context.depth;
  if (tag != Tag::kA && tag != Tag::kArea) return;
  const std::optional<absl::string_view> href = element.Find("href");
  if (!href) return;
  if (tag == Tag::kArea) {
    Add(element, *href, context);
    links_.back().text = Keep(base::CollapseWhitespace(element.Trimmed("alt")));
    return;
  }
  if (anchor_text_.is_open()) EndAnchor();
  ++anchor_count_;
  open_link_ = links_.size();
  Add(element, *href, context);
  anchor_text_.Start(context);
}

void Links::Add(const Element& element, absl::string_view href, const ElementContext& context) {
  links_.push_back({.href = Keep(href),
                    .rel = KeepRel(element.Trimmed("rel")),
                    .in_noscript = context.in_noscript,
                    .place = context.landmark,
                    .traits = {.is_hidden = hidden_depth_ != 0}});
  links_.back().traits.Read(element);
}

void Links::EndAnchor() { links_[open_link_].text = Keep(anchor_text_.Stop()); }

Links::Slice Links::Keep(absl::string_view text) {
  const Slice slice = {strings_.size(), text.size()};
  strings_.append(text.data(), text.size());
  return slice;
}

// In lower case, with single spaces.
Links::Slice Links::KeepRel(absl::string_view rel) {
  const size_t offset = strings_.size();
  for (size_t i = 0; i < rel.size(); ++i) {
    if (!IsHtmlSpace(rel[i])) {
      strings_.push_back(absl::ascii_tolower(rel[i]));
    } else if (i > 0 && !IsHtmlSpace(rel[i - 1])) {
      strings_.push_back(' ');
    }
  }
  return {offset, strings_.size() - offset};
}

void Links::Finish(const LinkBase& base, Anchors anchors, internal::ParsedDocument& document,
                   absl::FunctionRef<void(const ResolvedLink&)> visit) const {
  document.mutable_pass()->set_link_count(anchor_count_);
  LinkDetails details(base.page_url, std::move(anchors), document);
  Targets targets(base, links_.size(), details);
  absl::flat_hash_set<std::tuple<const Targets::Target*, absl::string_view, absl::string_view>>
      seen;
  seen.reserve(links_.size());
  std::vector<std::pair<const Targets::Target*, const WrittenLink*>> distinct;
  distinct.reserve(links_.size());
  size_t bytes = 0;
  for (const WrittenLink& written : links_) {
    Targets::Target* target = targets.Find(View(written.href));
    if (target == nullptr) continue;
    target->second.is_outside_noscript |= !written.in_noscript;
    details.AddLink(target->second.number, target->first, View(written.href), View(written.text),
                    written.traits);
    if (!seen.emplace(target, View(written.text), View(written.rel)).second) continue;
    bytes += target->first.size() + written.text.size + written.rel.size;
    if (bytes > kMaxLinkBytes) {
      document.set_links_cut(true);
      break;
    }
    distinct.emplace_back(target, &written);
  }
  details.Finish();

  constexpr size_t kTypicalFraming = 10;
  std::string& serialised = *document.mutable_links();
  serialised.reserve(std::min(bytes, kMaxLinkBytes) + kTypicalFraming * distinct.size());
  std::string scratch;
  for (const auto& [target, written] : distinct) {
    const ResolvedLink link = {.href = target->first,
                               .text = View(written->text),
                               .rel = View(written->rel),
                               .is_noscript_only = !target->second.is_outside_noscript,
                               .place = written->place};
    AppendLink(link, scratch, serialised);
    visit(link);
  }
}

}  // namespace parallax::extractor
