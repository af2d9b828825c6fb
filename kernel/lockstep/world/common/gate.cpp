#include <fmt/core.h>

#include <algorithm>
#include <lockstep/world/common/gate.hpp>
#include <span>
#include <stdexcept>

namespace lockstep::detail {

void Gate::refuse(std::string_view what) const {
  if (is_parallel()) {
    throw std::logic_error(fmt::format(
        "{} is read-only in a parallel pass: read it as const, and change it in self.later()",
        what));
  }
  throw std::logic_error(
      fmt::format("{} cannot change {}: use it through a const reference",
                  closure_ == Closure::for_watcher ? "a watcher" : "an evaluator", what));
}

void Gate::lend(std::string_view what, const void* value, std::function<std::uint64_t()> hash) {
  if (is_parallel()) refuse(what);
  // A getter may ask for the same few values once for each agent.
  const auto latest = std::span(loans_).last(std::min<std::size_t>(loans_.size(), 8));
  if (std::ranges::count(latest, value, &Loan::value) > 0) return;
  const std::uint64_t before = hash();
  loans_.push_back({what, value, std::move(hash), before});
}

void Gate::check_loans(Closure outer) {
  for (const Loan& loan : loans_) {
    if (loan.hash() != loan.before) refuse(loan.what);
  }
  if (outer == Closure::none) loans_.clear();
}

}  // namespace lockstep::detail
