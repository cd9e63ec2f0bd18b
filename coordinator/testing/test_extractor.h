#ifndef PARALLAX_COORDINATOR_TESTING_TEST_EXTRACTOR_H_
#define PARALLAX_COORDINATOR_TESTING_TEST_EXTRACTOR_H_

#include <map>
#include <string>
#include <vector>

#include "parallax/internal/fetch.pb.h"

namespace parallax::coordinator {

struct WebPage {
  int status = 200;
  std::vector<std::string> links;
  std::vector<std::string> nofollow_links;
  // Redirects with `status` to this URL.
  std::string location;
  std::string text;
  // If set, `text` comes from a script, and the raw HTML has none.
  bool is_shell = false;
  bool render_fails = false;
  // Is in the body and the Markdown, but not in the text or the fingerprint.
  std::string nonce;
};

// A model of the extractor. A drop selector is a word that the main text leaves out, and each word
// is a chunk, or several if it is too long.
class TestExtractor {
 public:
  // Completes `page`, whose observation has its final URL, and returns the body.
  std::string Extract(const internal::FetchRequest& request, const WebPage& found,
                      internal::ExtractedPage& page);
  // What a stored body holds.
  const WebPage& Stored(const std::string& hash) const { return pages_.at(hash); }
  // As a ContentLoader.
  internal::Content Load(const internal::ContentRecord& record) const;

 private:
  internal::ContentRecord Read(internal::ContentRecord record) const;
  std::string TextOf(const internal::ContentRecord& record) const;
  void AnswerRequests(const internal::FetchRequest& request, internal::ExtractedPage& page) const;

  // By the hash of a body or a DOM.
  std::map<std::string, WebPage> pages_;
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_TESTING_TEST_EXTRACTOR_H_
