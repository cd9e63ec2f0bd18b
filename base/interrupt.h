#ifndef PARALLAX_BASE_INTERRUPT_H_
#define PARALLAX_BASE_INTERRUPT_H_

namespace parallax::base {

// From now on, the first SIGINT or SIGTERM only sets `Interrupted`. Another, a second or more
// later, ends the process at once.
void CatchInterrupts();

bool Interrupted();

}  // namespace parallax::base

#endif  // PARALLAX_BASE_INTERRUPT_H_
