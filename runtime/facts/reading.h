#ifndef PARALLAX_RUNTIME_FACTS_READING_H_
#define PARALLAX_RUNTIME_FACTS_READING_H_

#include <string>

#include "parallax/internal/content.pb.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::runtime {

// How this program reads pages in a crawl with these options.
internal::Reading ReadingOf(const v1::CrawlOptions& options);

// Whether the two give every source the same content.
bool IsSameReading(const internal::Reading& a, const internal::Reading& b);

// Names the selectors, in any order; "" if there are none. It is stored, so it never changes.
std::string SelectorsId(const internal::Reading& reading);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_READING_H_
