// Writes the blocks of pages, with their features, for train.py.
//
//   dump_features PAGES [SCORES]
//
// PAGES holds each document after a line with its size in bytes. For each one the output has a
// line with its number of blocks with text, and for each of those a line with its features in hex,
// a tab and its text. SCORES holds the first stage's probability for each such block, and adds the
// features of the second stage.

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "extractor/content/blocks/content_reader.h"
#include "extractor/content/selection/block_features.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "extractor/html/stream/stream_source.h"

namespace parallax::extractor {
namespace {

BlockModel Read(const std::string& html) {
  if (ContentReader reader; ReadAsStream(html, reader)) return std::move(reader).Finish();
  ContentReader reader;
  return ReadWithGumbo(html, false, reader).ok() ? std::move(reader).Finish()
                                                 : ContentReader().Finish();
}

void Dump(const BlockModel& model, std::istream* first_scores) {
  const PageMeasures measures(model);
  BlockFeatures described(model, measures);
  if (first_scores != nullptr) {
    std::vector<float> scores(model.blocks.size());
    for (size_t i = 0; i < scores.size(); ++i) {
      if (model.blocks[i].text.size() > 0) *first_scores >> scores[i];
    }
    described.SetFirstScores(scores);
  }
  std::cout << measures.whole().blocks << '\n';
  for (uint32_t i = 0; i < model.blocks.size(); ++i) {
    if (model.blocks[i].text.size() == 0) continue;
    Features features = described.Of(i);
    if (first_scores != nullptr) described.AddContext(i, features);
    std::string bytes;
    for (size_t at = 0; at < features.size(); ++at) bytes += static_cast<char>(features[at]);
    std::cout << absl::BytesToHexString(bytes) << '\t'
              << absl::StrReplaceAll(model.Text(model.blocks[i].text), {{"\n", " "}}) << '\n';
  }
}

}  // namespace
}  // namespace parallax::extractor

int main(int argc, char** argv) {
  std::ifstream pages, scores;
  if (argc > 1) pages.open(argv[1], std::ios::binary);
  if (argc > 2) scores.open(argv[2]);
  if (!pages.is_open() || !scores) {
    std::cerr << "usage: dump_features PAGES [SCORES], both files that can be read\n";
    return 2;
  }
  for (std::streamsize size = 0; pages >> size;) {
    std::string html(size, '\0');
    pages.ignore().read(html.data(), size);
    parallax::extractor::Dump(parallax::extractor::Read(html), argc > 2 ? &scores : nullptr);
  }
  return 0;
}
