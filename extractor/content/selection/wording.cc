#include "extractor/content/selection/wording.h"

#include <algorithm>
#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace parallax::extractor {
namespace {

// A term from here up has four bytes or more, and so may name a subject.
constexpr Term kLeastTopicTerm = Term{1} << 24;
// A block is quoted if this many of its first terms stand in a row elsewhere.
constexpr size_t kQuotedTerms = 4;

uint64_t KeyOfPhrase(absl::Span<const Term> terms) {
  uint64_t key = 0;
  for (const Term term : terms.first(kQuotedTerms)) key = (key + term) * 0x9E3779B97F4A7C15;
  return key;
}

absl::flat_hash_set<Term> TopicOf(const BlockModel& model, const PageMeasures& measures) {
  std::vector<Term> terms;
  AppendTerms(model.head.title, terms);
  AppendTerms(model.head.description, terms);
  if (measures.title()) AppendTerms(model.Text(model.blocks[*measures.title()].text), terms);
  std::erase_if(terms, [](Term term) { return term < kLeastTopicTerm; });
  return {terms.begin(), terms.end()};
}

// How the strings of the page's JSON-LD begin.
absl::flat_hash_set<uint64_t> PhrasesOfLinkedData(absl::string_view json) {
  constexpr size_t kPhraseBytes = 64;
  absl::flat_hash_set<uint64_t> phrases;
  std::vector<Term> terms;
  for (size_t at = 0; (at = json.find(':', at)) != absl::string_view::npos;) {
    const absl::string_view value = json.substr(++at, kPhraseBytes);
    terms.clear();
    AppendTerms(value, terms);
    if (terms.size() >= kQuotedTerms) phrases.insert(KeyOfPhrase(terms));
  }
  return phrases;
}

}  // namespace

bool IsWrapper(const Box& box, const PageMeasures& measures) {
  return measures.Of(box.blocks).text > 0.9 * measures.whole().text;
}

Wording::Wording(const BlockModel& model, const PageMeasures& measures, const Lexicons& lexicons)
    : model_(model),
      measures_(measures),
      before_(model.blocks.size() + 1),
      paths_(model.boxes.size()),
      inline_names_(model.blocks.size()),
      is_quoted_(model.blocks.size()) {
  WeighWords(lexicons.words);
  WeighNames(lexicons.names);
}

void Wording::WeighWords(const Lexicon& words) {
  const absl::flat_hash_set<Term> topic = TopicOf(model_, measures_);
  const absl::flat_hash_set<uint64_t> quoted = PhrasesOfLinkedData(model_.head.linked_data);
  std::vector<Term> terms;
  for (size_t i = 0; i < model_.blocks.size(); ++i) {
    const absl::string_view text = model_.Text(model_.blocks[i].text);
    terms.clear();
    AppendTerms(text, terms);
    const auto on_topic = std::ranges::count_if(
        terms, [&](Term term) { return term >= kLeastTopicTerm && topic.contains(term); });
    const auto size = static_cast<double>(text.size());
    before_[i + 1] = {
        .words = before_[i].words + size * words.Weigh(terms),
        .on_topic = before_[i].on_topic + size * on_topic / std::max<size_t>(terms.size(), 1)};
    is_quoted_[i] = terms.size() >= kQuotedTerms && quoted.contains(KeyOfPhrase(terms));
  }
}

void Wording::WeighNames(const Lexicon& names) {
  absl::flat_hash_map<uint32_t, float> known;
  std::vector<Term> terms;
  const auto weigh = [&](Range attribute) {
    if (attribute.size() == 0) return 0.F;
    const auto [found, is_new] = known.try_emplace(attribute.begin);
    if (!is_new) return found->second;
    terms.clear();
    AppendTerms(model_.Attribute(attribute), terms);
    return found->second = names.Weigh(terms);
  };
  for (size_t i = 1; i < model_.boxes.size(); ++i) {
    const Box& box = model_.boxes[i];
    const Path& around = paths_[box.parent];
    const float own = IsWrapper(box, measures_) ? 0 : weigh(box.classes) + weigh(box.id);
    paths_[i] = {.sum = around.sum + own,
                 .least = std::min(around.least, own),
                 .most = std::max(around.most, own),
                 .nearest = own == 0 ? around.nearest : own};
  }
  for (size_t i = 0; i < model_.blocks.size(); ++i) {
    inline_names_[i] = weigh(model_.blocks[i].classes);
  }
}

void Wording::AddBlock(uint32_t block, Features& features) const {
  const Path& path = paths_[model_.blocks[block].box];
  for (const float weight :
       {path.sum + inline_names_[block], path.least, path.most, path.nearest}) {
    features.AddLogOdds(weight);
  }
  features.Add(is_quoted_[block]);
  AddMeans({block, block + 1}, features);
}

void Wording::AddMeans(Range blocks, Features& features) const {
  const Sums& from = before_[blocks.begin];
  const Sums& to = before_[blocks.end];
  const auto bytes = static_cast<float>(std::max(measures_.Of(blocks).text, 1U));
  features.AddLogOdds(static_cast<float>(to.words - from.words) / bytes);
  features.AddShare(static_cast<float>(to.on_topic - from.on_topic), bytes);
}

}  // namespace parallax::extractor
