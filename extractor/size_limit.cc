#include "extractor/size_limit.h"

#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "base/text/utf8.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace parallax::extractor {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Above the limit for URLs, so that a URL that was cut is never taken for one to crawl.
constexpr size_t kMaxStringBytes = size_t{16} << 10;
constexpr size_t kMaxAnchorBytes = 256;

std::vector<const FieldDescriptor*> FieldsOf(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

bool HoldsMessages(const FieldDescriptor* field) {
  return field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE;
}

void NoteFieldOmitted(const FieldDescriptor* field, v1::PageObservation& observation) {
  if (field->number() == v1::PageObservation::kExternalLinksFieldNumber) {
    NoteLinksOmitted(observation);
  } else {
    NoteOmitted(field->json_name(), observation);
  }
}

bool CutStrings(Message& message, const FieldDescriptor* field);

bool CutStrings(Message& message) {
  bool cut = false;
  for (const FieldDescriptor* field : FieldsOf(message)) cut |= CutStrings(message, field);
  return cut;
}

// True if anything was cut.
bool CutStrings(Message& message, const FieldDescriptor* field) {
  const auto& access = *message.GetReflection();
  const int repeats = field->is_repeated() ? access.FieldSize(message, field) : 0;
  bool cut = false;
  if (HoldsMessages(field)) {
    if (!field->is_repeated()) return CutStrings(*access.MutableMessage(&message, field));
    for (int i = 0; i < repeats && !field->is_map(); ++i) {
      cut |= CutStrings(*access.MutableRepeatedMessage(&message, field, i));
    }
    return cut;
  }
  // Half a JSON text is none, so a block goes whole or stays whole.
  if (field->type() != FieldDescriptor::TYPE_STRING || field->name() == "raw") return false;
  const size_t limit = field->name() == "anchor_text" ? kMaxAnchorBytes : kMaxStringBytes;
  if (!field->is_repeated()) {
    const std::string text = access.GetString(message, field);
    if (text.size() <= limit) return false;
    access.SetString(&message, field, std::string(base::TruncateUtf8(text, limit)));
    return true;
  }
  for (int i = 0; i < repeats; ++i) {
    const std::string text = access.GetRepeatedString(message, field, i);
    if (text.size() <= limit) continue;
    access.SetRepeatedString(&message, field, i, std::string(base::TruncateUtf8(text, limit)));
    cut = true;
  }
  return cut;
}

struct List {
  int size() const { return owner->GetReflection()->FieldSize(*owner, field); }

  // At most what the item takes on the wire.
  size_t ItemBytes(int index) const {
    constexpr size_t kTagAndLength = 2;
    const auto& access = *owner->GetReflection();
    return kTagAndLength + (HoldsMessages(field)
                                ? access.GetRepeatedMessage(*owner, field, index).ByteSizeLong()
                                : access.GetRepeatedString(*owner, field, index).size());
  }

  Message* owner = nullptr;
  const FieldDescriptor* field = nullptr;
  // The observation's field that it is, or is in.
  const FieldDescriptor* top = nullptr;
  size_t bytes = 0;
};

const FieldDescriptor* ExtractedField() {
  return v1::PageObservation::descriptor()->FindFieldByNumber(
      v1::PageObservation::kExtractedFieldNumber);
}

void FindLargestList(Message& message, const FieldDescriptor* top, List& largest) {
  for (const FieldDescriptor* field : FieldsOf(message)) {
    if (field == ExtractedField()) continue;
    List list = {.owner = &message, .field = field, .top = top != nullptr ? top : field};
    if (field->is_repeated() && field->name() != "omitted") {
      for (int i = 0; i < list.size(); ++i) list.bytes += list.ItemBytes(i);
      if (list.bytes > largest.bytes) largest = list;
    } else if (HoldsMessages(field)) {
      FindLargestList(*message.GetReflection()->MutableMessage(&message, field), list.top, largest);
    }
  }
}

}  // namespace

void FitWithin(size_t max_bytes, v1::PageObservation& observation) {
  if (observation.ByteSizeLong() <= max_bytes) return;
  for (const FieldDescriptor* field : FieldsOf(observation)) {
    if (CutStrings(observation, field)) NoteFieldOmitted(field, observation);
  }
  if (observation.ByteSizeLong() > max_bytes &&
      CutExtracted(max_bytes / 2, *observation.mutable_extracted())) {
    NoteFieldOmitted(ExtractedField(), observation);
  }
  while (observation.ByteSizeLong() > max_bytes) {
    List list;
    FindLargestList(observation, nullptr, list);
    if (list.owner == nullptr) return;
    NoteFieldOmitted(list.top, observation);
    // Half at most, since another list may be the largest by then.
    const size_t excess = observation.ByteSizeLong() - max_bytes;
    for (size_t removed = 0; removed < excess && 2 * removed < list.bytes;) {
      removed += list.ItemBytes(list.size() - 1);
      list.owner->GetReflection()->RemoveLast(list.owner, list.field);
    }
  }
}

bool CutExtracted(size_t max_bytes,
                  google::protobuf::Map<std::string, v1::ExtractedValues>& extracted) {
  size_t bytes = 0;
  std::priority_queue<std::pair<size_t, v1::ValueList*>> lists;
  for (auto& [name, values] : extracted) {
    bytes += name.size() + values.ByteSizeLong();
    if (values.has_raw()) lists.emplace(values.raw().ByteSizeLong(), values.mutable_raw());
    if (values.has_rendered())
      lists.emplace(values.rendered().ByteSizeLong(), values.mutable_rendered());
  }
  const size_t whole = bytes;
  while (bytes > max_bytes && !lists.empty() && lists.top().first > 0) {
    const auto [before, list] = lists.top();
    lists.pop();
    list->mutable_values()->RemoveLast();
    bytes -= before - list->ByteSizeLong();
    lists.emplace(list->ByteSizeLong(), list);
  }
  return bytes < whole;
}

void NoteOmitted(const std::string& name, v1::PageObservation& observation) {
  if (!absl::c_linear_search(observation.omitted(), name)) observation.add_omitted(name);
}

void NoteLinksOmitted(v1::PageObservation& observation) {
  NoteOmitted("internalLinks", observation);
  NoteOmitted("externalLinks", observation);
}

}  // namespace parallax::extractor
