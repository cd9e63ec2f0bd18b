// Times extraction alone, on one core and by both routes: `extraction FILE.html...`.

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <fstream>
#include <iostream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "extractor/facts/document.h"
#include "parallax/internal/parser.pb.h"

namespace parallax {
namespace {

constexpr int kRounds = 3;

// Prints the best round, by CPU time, and returns its seconds.
double TimeRoute(const std::vector<std::string>& pages, bool force_gumbo) {
  internal::ParseRequest request;
  request.set_url("https://site.example/section/page.html");
  request.set_encoding("UTF-8");
  request.set_force_gumbo(force_gumbo);
  // As in a crawl, which also stores the text, Markdown and chunks.
  request.set_chunk_size(2000);
  double seconds = std::numeric_limits<double>::max();
  size_t bytes = 0;
  size_t streamed = 0;
  for (int round = 0; round < kRounds; ++round) {
    bytes = streamed = 0;
    const std::clock_t start = std::clock();
    for (const std::string& page : pages) {
      bytes += page.size();
      streamed += extractor::ParseDocument(request, page).was_streamed() ? 1 : 0;
    }
    seconds = std::min(seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  absl::PrintF("%-5s %6.1f MB/s, %6.1f pages/s, %d of %d pages streamed\n",
               force_gumbo ? "gumbo" : "auto", static_cast<double>(bytes) / 1e6 / seconds,
               static_cast<double>(pages.size()) / seconds, streamed, pages.size());
  return seconds;
}

}  // namespace
}  // namespace parallax

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: extraction FILE.html...\n";
    return 2;
  }
  std::vector<std::string> pages;
  for (int i = 1; i < argc; ++i) {
    const std::ifstream file(argv[i], std::ios::binary);
    if (!file) {
      std::cerr << "cannot read " << argv[i] << "\n";
      return 2;
    }
    std::ostringstream content;
    content << file.rdbuf();
    pages.push_back(content.str());
  }
  const double usual = parallax::TimeRoute(pages, /*force_gumbo=*/false);
  const double reference = parallax::TimeRoute(pages, /*force_gumbo=*/true);
  absl::PrintF("auto is %.1f times as fast\n", reference / usual);
}
