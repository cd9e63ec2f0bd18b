#include "extractor/facts/fingerprint.h"

#include "absl/strings/match.h"
#include "base/ids.h"
#include "web/url/link_tokens.h"

namespace parallax::extractor {

Fingerprint::Fingerprint(const v1::Pass& pass, absl::string_view body) {
  for (const v1::PlacedText& title : pass.titles()) Add({"title", title.text()});
  for (const v1::PlacedText& text : pass.descriptions()) Add({"description", text.text()});
  for (const v1::CanonicalTag& tag : pass.canonicals()) {
    Add({"canonical", web::WithoutTokens(tag.has_url() ? tag.url() : tag.written_href())});
  }
  for (const v1::RobotsTag& tag : pass.robots_tags()) Add({"robots", tag.name(), tag.content()});
  for (const std::string& h1 : pass.h1s()) Add({"h1", h1});
  for (const v1::HreflangAttribute& tag : pass.hreflangs()) {
    Add({"hreflang", tag.lang(), web::WithoutTokens(tag.href())});
  }
  for (const v1::StructuredDataBlock& block : pass.structured_data()) {
    if (!block.is_blank()) Add({"json-ld", block.raw()});
  }
  Add({"og", pass.og_title(), pass.og_description(), pass.og_image()});
  Add({"refresh", web::WithoutTokens(pass.refresh_url())});
  Add({"text", pass.text_hash(), body});
}

void Fingerprint::AddLink(const ResolvedLink& link) {
  // Cloudflare puts links with a fresh token there into every response.
  if (absl::StrContains(link.href, "/cdn-cgi/")) return;
  Add({"a", web::WithoutTokens(link.href), link.text});
  link.ForEachRel([this](absl::string_view rel) { Add({"rel", rel}); });
}

std::string Fingerprint::Finish() const { return base::Sha256Hex(seen_); }

void Fingerprint::Add(std::initializer_list<absl::string_view> parts) {
  // No UTF-8 text holds this byte, so two documents never run together into the same string.
  constexpr char kSeparator = '\xff';
  for (absl::string_view part : parts) seen_.append(part.data(), part.size()) += kSeparator;
}

}  // namespace parallax::extractor
