#include "extractor/render_admission.h"

#include <utility>

namespace parallax::extractor {

RenderAdmission::Room RenderAdmission::TryAdmit(size_t body_bytes) {
  const absl::MutexLock lock(&mutex_);
  return waiting_.empty() ? Reserve(body_bytes) : nullptr;
}

void RenderAdmission::Enqueue(size_t body_bytes, std::function<void(Room)> admitted) {
  const absl::MutexLock lock(&mutex_);
  waiting_.push_back({body_bytes, std::move(admitted)});
  AdmitWaitingPages();
}

void RenderAdmission::Release(const Room& room) {
  if (room == nullptr) return;
  const absl::MutexLock lock(&mutex_);
  room->reset();
  AdmitWaitingPages();
}

RenderAdmission::Room RenderAdmission::Reserve(size_t body_bytes) {
  auto reservation = budget_.TryReserve(runtime::BodyBudget::Use::kRendering, body_bytes);
  return reservation ? std::make_shared<Room::element_type>(std::move(reservation)) : nullptr;
}

void RenderAdmission::AdmitWaitingPages() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Room room = Reserve(waiting_.front().body_bytes);
    if (room == nullptr) return;
    waiting_.front().admitted(std::move(room));
  }
}

}  // namespace parallax::extractor
