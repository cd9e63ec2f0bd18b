// Shows train.py pages as the choice of the main content sees them.
//
//   dump_features terms PAGES
//   dump_features features PAGES LEXICONS
//   dump_features texts PAGES SCORES
//
// PAGES holds each document after a line with its size in bytes and the number of its lexicons.
// LEXICONS has two lines for each number: the words, and the names. SCORES holds a probability for
// each block with text. The output is one line for each page, with tabs between its parts.

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "extractor/content/blocks/content_reader.h"
#include "extractor/content/selection/block_features.h"
#include "extractor/content/selection/lexicon.h"
#include "extractor/content/selection/main_blocks.h"
#include "extractor/content/selection/wording.h"
#include "extractor/content/writers/plain_text.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "extractor/html/stream/stream_source.h"

namespace parallax::extractor {
namespace {

BlockModel Read(const std::string& html) {
  if (const auto reader = StreamInto<ContentReader>(html)) return std::move(*reader).Finish();
  ContentReader reader;
  return ReadWithGumbo(html, false, reader).ok() ? std::move(reader).Finish()
                                                 : ContentReader().Finish();
}

std::vector<float> ReadScores(const BlockModel& model, std::istream& file) {
  std::vector<float> scores(model.blocks.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    if (model.blocks[i].text.size() > 0) file >> scores[i];
  }
  return scores;
}

std::vector<Lexicons> ReadLexicons(std::istream& file) {
  std::vector<Lexicons> lexicons;
  for (std::string words, names; std::getline(file, words) && std::getline(file, names);) {
    lexicons.push_back({.words = Lexicon(words), .names = Lexicon(names)});
  }
  return lexicons;
}

std::string OnOneLine(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"\n", " "}, {"\t", " "}});
}

std::string TermsOf(absl::string_view text) {
  std::vector<Term> terms;
  AppendTerms(text, terms);
  return absl::StrJoin(terms, " ");
}

// The number of boxes. For each box its parent, and the terms of its classes and of its id. For
// each block with text its box, the terms of its classes and of its text, and that text.
void DumpTerms(const BlockModel& model) {
  const PageMeasures measures(model);
  std::cout << model.boxes.size();
  for (const Box& box : model.boxes) {
    std::cout << '\t' << box.parent;
    for (const Range names : {box.classes, box.id}) {
      std::cout << '\t' << (IsWrapper(box, measures) ? "" : TermsOf(model.Attribute(names)));
    }
  }
  for (const Block& block : model.blocks) {
    const absl::string_view text = model.Text(block.text);
    if (text.empty()) continue;
    std::cout << '\t' << block.box << '\t' << TermsOf(model.Attribute(block.classes)) << '\t'
              << TermsOf(text) << '\t' << OnOneLine(text);
  }
}

// For each block with text, its features in hex.
void DumpFeatures(const BlockModel& model, const Lexicons& lexicons) {
  const PageMeasures measures(model);
  const BlockFeatures described(model, measures, lexicons);
  for (uint32_t i = 0; i < model.blocks.size(); ++i) {
    if (model.blocks[i].text.size() == 0) continue;
    const Features features = described.Of(i);
    std::string bytes;
    for (size_t at = 0; at < features.size(); ++at) bytes += static_cast<char>(features[at]);
    std::cout << absl::BytesToHexString(bytes) << '\t';
  }
}

// The main text, as the rules make it from these scores.
void DumpText(const BlockModel& model, std::vector<float> scores) {
  std::cout << OnOneLine(
      WritePlainText(model, SelectMainBlocks(model, std::move(scores)).selected));
}

bool Dump(const std::string& what, const char* pages_path, const char* other_path) {
  std::ifstream pages(pages_path, std::ios::binary), other(other_path);
  if (!pages || !(what == "terms" || (other && (what == "features" || what == "texts"))))
    return false;
  const auto lexicons = what == "features" ? ReadLexicons(other) : std::vector<Lexicons>();
  for (size_t size = 0, lexicon = 0; pages >> size >> lexicon; std::cout << '\n') {
    std::string html(size, '\0');
    pages.ignore().read(html.data(), static_cast<std::streamsize>(size));
    const BlockModel model = Read(html);
    if (what == "terms") DumpTerms(model);
    if (what == "texts") DumpText(model, ReadScores(model, other));
    if (what == "features") DumpFeatures(model, lexicons.at(lexicon));
  }
  return true;
}

}  // namespace
}  // namespace parallax::extractor

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  if (argc >= 3 && parallax::extractor::Dump(argv[1], argv[2], argc > 3 ? argv[3] : "")) return 0;
  std::cerr << "usage: dump_features terms PAGES | features PAGES LEXICONS | texts PAGES "
               "SCORES, all files that can be read\n";
  return 2;
}
