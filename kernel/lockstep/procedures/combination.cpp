#include <lockstep/procedures/combination.hpp>

namespace lockstep {

void Referee::begin(std::function<void(std::size_t)> collect) {
  collect_ = std::move(collect);
  if (parts_.empty()) {
    collect_(0);
    whole_.runtime->end(whole_, Ending::returned);
  }
  // A decision may release the parts.
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    part.strand->over ? judge(part) : part.strand->relations().waits.push_back(part);
  }
  if (whole_.over) release();
}

void Referee::release() {
  parts_.clear();
  collect_ = nullptr;
}

void Referee::judge(const Part& part) {
  const std::exception_ptr failure =
      part.strand->ending == Ending::returned ? nullptr : part.strand->take_failure();
  if (whole_.ending != Ending::none) return;
  const bool last = ++ended_ == parts_.size();
  if (failure) {
    if (rule_ != Rule::satisfy || last) whole_.runtime->end(whole_, Ending::failed, failure);
  } else if (rule_ != Rule::join || last) {
    collect_(part.index);
    whole_.runtime->end(whole_, Ending::returned);
  }
}

}  // namespace lockstep
