#ifndef PARALLAX_EXPORT_PAGES_EXTRACTION_COLUMNS_H_
#define PARALLAX_EXPORT_PAGES_EXTRACTION_COLUMNS_H_

#include <memory>
#include <string>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/message.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/export.pb.h"

namespace parallax::exports {

// A record type with a text field for each custom extraction of a crawl. The extraction "price" is
// "extracted.price" in JSON, and extracted_price in SQL.
class ExtractionColumns {
 public:
  explicit ExtractionColumns(const v1::CrawlOptions& options);

  const google::protobuf::Descriptor* type() const { return record_->GetDescriptor(); }

  // The record lasts until the next call.
  const google::protobuf::Message* Of(const v1::TableRow& row);

 private:
  std::vector<std::string> names_;
  google::protobuf::DescriptorPool pool_;
  google::protobuf::DynamicMessageFactory factory_;
  std::unique_ptr<google::protobuf::Message> record_;
};

std::string ExtractionColumnName(const std::string& extraction);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_PAGES_EXTRACTION_COLUMNS_H_
