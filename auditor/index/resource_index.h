#ifndef PARALLAX_AUDITOR_INDEX_RESOURCE_INDEX_H_
#define PARALLAX_AUDITOR_INDEX_RESOURCE_INDEX_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::auditor {

// One mention of a resource, by a page or a stylesheet.
struct ResourceUse {
  UrlId url;
  v1::ResourceKind kind : 8;
  v1::NamedBy named_by : 8;
  // A browser loads either this or the use before it.
  bool is_alternative : 1;
  // A stylesheet names it, and not the page itself.
  bool is_indirect : 1;
};

// What a request for a resource has found. All zeros stand for no request.
struct ResourceAnswer {
  bool is_ok() const { return status / 100 == 2 && !challenged; }

  uint16_t status;
  v1::FetchErrorKind error : 8;
  internal::BodyForm form : 8;
  bool was_made : 1;
  bool challenged : 1;
  bool no_such_host : 1;
  bool is_external : 1;
  bool is_encoded : 1;
  bool is_cacheable : 1;
  // `bytes` is only what was read.
  bool is_longer : 1;
  bool named_are_cut : 1;
  bool has_verdicts : 1;
  bool blocked_for_googlebot : 1;
  bool blocked_for_googlebot_image : 1;
  uint64_t bytes;
  Extent content_type;
  Extent fetch_error;
  // What a stylesheet names.
  Extent uses;
};

// The resources of one site's crawl and the pages that use them, in scratch storage.
class ResourceIndex {
 public:
  struct Page {
    Extent uses;
    // Bytes of HTML that came with no Content-Encoding.
    uint32_t unencoded_bytes;
    bool has_unknown_encoding : 1;
    // It may name more than `uses`.
    bool is_cut : 1;
  };

  // How a URL is used, on all pages together.
  struct Roles {
    bool has(v1::ResourceKind kind, v1::NamedBy named_by) const {
      return (by_kind[kind] >> named_by & 1) != 0;
    }

    // For each kind, a bit for each `NamedBy`.
    uint8_t by_kind[v1::ResourceKind_ARRAYSIZE];
    // A page's render has met robots.txt there, which is that page's finding.
    bool was_blocked_in_render;
  };

  // The arguments must outlive it.
  ResourceIndex(Scratch& scratch, UrlInterner& urls);

  // `url` is the number of the page's final URL.
  void Add(const AuditedPage& page, UrlId url);
  void Add(const internal::Probe& probe);
  void Add(const internal::OriginFiles& files);

  // What a page names. A resource may come more than once.
  std::vector<ResourceUse> OwnUsesOf(UrlId page) const;
  // The same, followed by what its stylesheets name.
  std::vector<ResourceUse> UsesOf(UrlId page) const;
  std::string TextOf(Extent text) const { return texts_[text]; }
  // The robots.txt of an origin in scope, "" if it has none; nothing if it was not read.
  std::optional<std::string> RobotsTxtOf(UrlId home) const;

  // By `UrlId`.
  ScratchArray<Page> pages;
  ScratchArray<ResourceAnswer> answers;
  ScratchArray<Roles> roles;
  // One use for each URL, kind and way of naming it.
  ScratchArray<ResourceUse> distinct_uses;

 private:
  struct RobotsFile {
    Extent body;
    bool was_read;
  };

  void Append(Extent uses, std::vector<ResourceUse>& list) const;
  // `choice` is that of the resource before, and becomes this one's.
  void AddUse(const v1::NamedResource& named, bool is_indirect, uint32_t& choice);

  UrlInterner& urls_;
  ScratchTexts texts_;
  ScratchArray<ResourceUse> uses_;
  // By the `UrlId` of the origin's home page.
  ScratchArray<RobotsFile> robots_files_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_RESOURCE_INDEX_H_
