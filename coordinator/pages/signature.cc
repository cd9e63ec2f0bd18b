#include "coordinator/pages/signature.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "runtime/facts/facts_version.h"
#include "web/url/link_tokens.h"

namespace parallax::coordinator {
namespace {

// Signatures are stored, so this order is fixed.
constexpr std::array kFieldNames = {"title",    "description", "canonical",      "robots", "h1",
                                    "hreflang", "openGraph",   "structuredData", "text",   "links"};
constexpr int kTextField = 8;

// A checksum only names a change, which the fingerprint has found, so 32 bits are enough.
class Checksum {
 public:
  Checksum& Add(const std::string& text) {
    value_ = static_cast<uint32_t>(
        crc32_z(value_, reinterpret_cast<const Bytef*>(text.c_str()), text.size() + 1));
    return *this;
  }
  uint32_t value() const { return value_; }

 private:
  uint32_t value_ = 0;
};

template <typename List, typename... Parts>
uint32_t SumOf(const List& list, Parts... parts) {
  Checksum sum;
  for (const auto& item : list) (sum.Add(std::invoke(parts, item)), ...);
  return sum.value();
}

// Independent of order and of which list a link is in, since the scope decides that.
uint32_t SumOfLinks(const v1::PageObservation& seen, bool (v1::Link::*is_left_out)() const) {
  uint32_t sum = 0;
  for (const auto* links : {&seen.internal_links(), &seen.external_links()}) {
    for (const v1::Link& link : *links) {
      if ((link.*is_left_out)()) continue;
      sum += Checksum().Add(web::WithoutTokens(link.href())).Add(link.anchor_text()).value();
    }
  }
  return sum;
}

internal::Signature Sign(const v1::Pass& pass, uint32_t links, uint32_t facts_version,
                         const std::string& selectors_id) {
  const std::array<uint32_t, kFieldNames.size()> fields = {
      SumOf(pass.titles(), &v1::PlacedText::text),
      SumOf(pass.descriptions(), &v1::PlacedText::text),
      SumOf(pass.canonicals(), [](const auto& tag) { return web::WithoutTokens(tag.url()); }),
      SumOf(pass.robots_tags(), &v1::RobotsTag::name, &v1::RobotsTag::content),
      SumOf(pass.h1s(), std::identity()),
      SumOf(pass.hreflangs(), &v1::HreflangAttribute::lang,
            [](const auto& tag) { return web::WithoutTokens(tag.href()); }),
      Checksum().Add(pass.og_title()).Add(pass.og_description()).Add(pass.og_image()).value(),
      SumOf(pass.structured_data(), &v1::StructuredDataBlock::raw),
      Checksum().Add(pass.text_hash()).value(),
      links};
  internal::Signature signature;
  signature.set_fingerprint(pass.fingerprint());
  signature.mutable_fields()->Add(fields.begin(), fields.end());
  signature.set_facts_version(facts_version);
  signature.set_selectors_id(selectors_id);
  return signature;
}

}  // namespace

internal::Signature RawSignature(const v1::PageObservation& seen, const std::string& selectors_id) {
  return Sign(seen.raw_pass(), SumOfLinks(seen, &v1::Link::is_js_only), seen.facts_version(),
              selectors_id);
}

internal::Signature RenderedSignature(const v1::PageObservation& seen,
                                      const std::string& selectors_id) {
  return Sign(seen.rendered_pass(), SumOfLinks(seen, &v1::Link::is_raw_only), seen.facts_version(),
              selectors_id);
}

bool HasSignatureOfOtherReading(const internal::PageRecord& record, uint32_t facts_version,
                                const std::string& selectors_id) {
  const auto differs = [&](const internal::Signature& signature) {
    return runtime::FactsVersion(signature.facts_version()) !=
               runtime::FactsVersion(facts_version) ||
           signature.selectors_id() != selectors_id;
  };
  return (record.has_raw() && differs(record.raw())) ||
         (record.has_rendered() && differs(record.rendered()));
}

bool HasText(const internal::Signature& signature, const std::string& text_hash) {
  return signature.fields_size() > kTextField &&
         signature.fields(kTextField) == Checksum().Add(text_hash).value();
}

void AddChangedFields(const internal::Signature& before, const internal::Signature& after,
                      std::vector<std::string>& names) {
  const int count = std::min({before.fields_size(), after.fields_size(), int{kFieldNames.size()}});
  bool any = false;
  const auto add = [&](const char* name) {
    any = true;
    if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
  };
  for (int i = 0; i < count; ++i) {
    if (before.fields(i) != after.fields(i)) add(kFieldNames[i]);
  }
  // What is left is text outside the main content.
  if (!any) add("text");
}

}  // namespace parallax::coordinator
