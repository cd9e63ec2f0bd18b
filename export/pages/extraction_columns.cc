#include "export/pages/extraction_columns.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.pb.h"

namespace parallax::exports {
namespace {

using google::protobuf::FieldDescriptorProto;

std::string NewIdentifier(const std::string& name, std::set<std::string>& taken) {
  std::string stem = "extracted_";
  for (const char c : name) stem += absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '_';
  std::string identifier = stem;
  for (int number = 2; !taken.insert(identifier).second; ++number) {
    identifier = absl::StrCat(stem, "_", number);
  }
  return identifier;
}

}  // namespace

ExtractionColumns::ExtractionColumns(const v1::CrawlOptions& options) {
  google::protobuf::FileDescriptorProto file;
  file.set_name("extracted.proto");
  google::protobuf::DescriptorProto& message = *file.add_message_type();
  message.set_name("Extracted");
  std::set<std::string> taken;
  for (const v1::Extraction& extraction : options.extractions()) {
    names_.push_back(extraction.name());
    FieldDescriptorProto& field = *message.add_field();
    field.set_name(NewIdentifier(extraction.name(), taken));
    field.set_json_name(ExtractionColumnName(extraction.name()));
    field.set_number(message.field_size());
    field.set_label(FieldDescriptorProto::LABEL_OPTIONAL);
    field.set_type(FieldDescriptorProto::TYPE_STRING);
  }
  record_.reset(factory_.GetPrototype(pool_.BuildFile(file)->message_type(0))->New());
}

const google::protobuf::Message* ExtractionColumns::Of(const v1::TableRow& row) {
  record_->Clear();
  for (int i = 0; const std::string& name : names_) {
    const google::protobuf::FieldDescriptor* field = type()->field(i++);
    if (const auto value = row.extracted().find(name); value != row.extracted().end()) {
      record_->GetReflection()->SetString(record_.get(), field, value->second);
    }
  }
  return record_.get();
}

std::string ExtractionColumnName(const std::string& extraction) {
  return "extracted." + extraction;
}

}  // namespace parallax::exports
