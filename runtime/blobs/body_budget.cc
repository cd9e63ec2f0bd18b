#include "runtime/blobs/body_budget.h"

#include <algorithm>

namespace parallax::runtime {
namespace {

// A body, and beside it a decompressor's window, its stored form, its facts or its DOM.
constexpr size_t kCopiesInUse = 3;

size_t CostOf(BodyBudget::Use use, size_t body_bytes) {
  if (use == BodyBudget::Use::kWaiting) return body_bytes;
  return std::min(kCopiesInUse * body_bytes, use == BodyBudget::Use::kWorking
                                                 ? BodyBudget::kWorkingBytes
                                                 : BodyBudget::kRenderingBytes);
}

}  // namespace

BodyBudget::Reservation::~Reservation() {
  if (budget_ == nullptr) return;
  const absl::MutexLock lock(&budget_->mutex_);
  budget_->FreeBytes(use_) += bytes_;
}

std::optional<BodyBudget::Reservation> BodyBudget::TryReserve(Use use, size_t body_bytes) {
  const size_t bytes = CostOf(use, body_bytes);
  const absl::MutexLock lock(&mutex_);
  if (bytes > FreeBytes(use)) return std::nullopt;
  FreeBytes(use) -= bytes;
  return Reservation(shared_from_this(), use, bytes);
}

BodyBudget::Reservation BodyBudget::ReserveForWork(size_t body_bytes) {
  const size_t bytes = CostOf(Use::kWorking, body_bytes);
  const auto fits = [&] { return bytes <= FreeBytes(Use::kWorking); };
  const absl::MutexLock lock(&mutex_, absl::Condition(&fits));
  FreeBytes(Use::kWorking) -= bytes;
  return {shared_from_this(), Use::kWorking, bytes};
}

}  // namespace parallax::runtime
