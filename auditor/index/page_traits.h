#ifndef PARALLAX_AUDITOR_INDEX_PAGE_TRAITS_H_
#define PARALLAX_AUDITOR_INDEX_PAGE_TRAITS_H_

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/index/indexed_page.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

FinalAnswer FinalAnswerOf(const AuditedPage& page);

// The flags and counts of a page, without its URLs, texts and lists.
IndexedPage TraitsOf(const AuditedPage& page);

// The pass whose og:image a scraper uses.
const v1::Pass& PassWithOgImage(const AuditedPage& page);

// The root of a host, or its index file.
bool IsHomeUrl(absl::string_view url);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_PAGE_TRAITS_H_
