#include <lockstep/styles/procedures/combination.hpp>

namespace lockstep::detail {

void Referee::begin(std::function<void(std::size_t)> collect) {
  collect_ = std::move(collect);
  if (parts_.empty()) {
    collect_(0);
    whole_.runtime->end(whole_, Ending::returned);
  }
  // A decision may release the parts.
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    Entrant& part = parts_[i];
    part.strand->over ? judge(part) : part.strand->relations().waits.push_back(part);
  }
  if (whole_.over) release();
}

void Referee::release() {
  parts_.clear();
  collect_ = nullptr;
}

void Referee::take_over_loans(const Entrant& part) {
  if (!part.strand->relations_if_any) return;
  std::ranges::copy(part.strand->relations().loans, std::back_inserter(whole_.relations().loans));
}

void Referee::judge(const Entrant& part) {
  const std::exception_ptr failure =
      part.strand->ending == Ending::returned ? nullptr : part.strand->take_failure();
  if (whole_.ending != Ending::none) return;
  const bool last = ++ended_ == parts_.size();
  if (failure) {
    if (rule_ != Rule::satisfy || last) whole_.runtime->end(whole_, Ending::failed, failure);
  } else if (last || rule_ == Rule::race ||
             (rule_ == Rule::satisfy && !part.strand->came_back_empty())) {
    collect_(part.index);
    if (rule_ != Rule::join) take_over_loans(part);
    for (std::size_t i = 0; rule_ == Rule::join && i < parts_.size(); ++i)
      take_over_loans(parts_[i]);
    whole_.runtime->end(whole_, Ending::returned);
  }
}

}  // namespace lockstep::detail
