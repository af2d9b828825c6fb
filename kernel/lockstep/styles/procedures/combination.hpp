// join, race and satisfy: strands that have no frames, and whose end their parts decide.
#pragma once

#include <deque>
#include <lockstep/styles/procedures/steps.hpp>
#include <tuple>
#include <variant>

namespace lockstep::detail {

enum class Rule : std::uint8_t { join, race, satisfy };

constexpr auto enum_names(Rule /*tag*/) { return std::array{"join", "race", "satisfy"}; }

/// Decides at the moment a part ends, so that the losers of a race take no further step.
class Referee {
 public:
  Referee(Strand& whole, Rule rule) : whole_(whole), rule_(rule) {}

  [[nodiscard]] Rule rule() const { return rule_; }
  void add(Ref<Strand> part) { parts_.emplace_back(*this, std::move(part), parts_.size()); }

  /// After the last add(). `collect` stores the whole's result, given the part that decided it.
  void begin(std::function<void(std::size_t)> collect);
  void release();

 private:
  struct Entrant final : Wait {
    Entrant(Referee& referee, Ref<Strand> strand, std::size_t index)
        : referee(referee), strand(std::move(strand)), index(index) {}

    [[nodiscard]] std::string describe() const override { return {}; }
    void notify() override { referee.judge(*this); }

    Referee& referee;
    Ref<Strand> strand;
    std::size_t index;
  };

  void judge(const Entrant& part);
  void take_over_loans(const Entrant& part);

  Strand& whole_;
  Rule rule_;
  std::deque<Entrant> parts_;
  std::size_t ended_ = 0;
  std::function<void(std::size_t)> collect_;
};

template <class Result>
struct Combination final : StrandOf<Result> {
  explicit Combination(Rule rule) : referee(*this, rule) {}

  [[nodiscard]] std::string_view rule_name() const override { return name_of(referee.rule()); }
  void release() override { referee.release(); }

  Referee referee;
};

template <class Step>
concept IsFuture = requires(Step step) { step.strand()->take(); };

/// A wait that takes something from a queue or a mailbox, and can put it back.
template <class Step>
concept Borrows = requires(Step step) { step.undoing(step.await_resume()); };

template <class W>
Procedure<decltype(std::declval<W&>().await_resume())> awaiting_on_loan(W wait, Ref<Loan> loan) {
  auto value = co_await wait;
  if (value) loan->give_back = wait.undoing(value);
  co_return std::move(value);
}

// A future that is handed over ends with the whole, unless it was spawned. A named one goes on.
template <class Step>
auto as_part(Step&& step, Strand& whole) {
  if constexpr (IsFuture<Step>) {
    Strand& strand = *step.strand();
    if (!std::is_lvalue_reference_v<Step> && strand.forked && !strand.over && !whole.over) {
      strand.Hook<Sibling>::unlink();
      whole.relations().forks.push_back(strand);
    }
    return step.strand();
  } else if constexpr (Borrows<Step>) {
    const Ref<Loan> loan(new Loan);
    auto strand =
        start(*whole.runtime, awaiting_on_loan(std::forward<Step>(step), loan).named("wait"),
              whole.owner, !whole.over, &whole)
            .strand();
    strand->relations().loans.push_back(loan);
    strand->is_wait = true;
    return strand;
  } else {
    auto strand = start(*whole.runtime, as_procedure(std::forward<Step>(step)), whole.owner,
                        !whole.over, &whole)
                      .strand();
    strand->is_wait = std::derived_from<std::remove_cvref_t<Step>, Wait>;
    return strand;
  }
}

template <class Step>
using PartOf = decltype(as_part(std::declval<Step>(), std::declval<Strand&>()));

template <class Step>
using ResultOf = decltype(std::declval<PartOf<Step>>()->take());

template <class Result>
Ref<Combination<Result>> combination(Runtime& runtime, Address owner, Rule rule) {
  Ref<Combination<Result>> whole(new Combination<Result>(rule));
  runtime.start(*whole, nullptr, owner, true);
  return whole;
}

template <class Result, class Parts, std::size_t... Indices>
void collect(std::optional<Result>& result, const Parts& parts, std::size_t winner,
             std::index_sequence<Indices...> /*indices*/) {
  if constexpr (requires { std::tuple_size<Result>::value; }) {
    result.emplace(std::get<Indices>(parts)->take()...);
  } else {
    ((Indices == winner
          ? void(result.emplace(std::in_place_index<Indices>, std::get<Indices>(parts)->take()))
          : void()),
     ...);
  }
}

/// A join gives a tuple, and the others a variant whose index says which part decided.
template <Rule TheRule, class... Steps>
auto combine(Runtime& runtime, Address owner, Steps&&... steps) {
  static_assert(sizeof...(Steps) > 0);
  (require_safe_temporary<Steps, std::invocable<Steps&>>(), ...);
  using Result = std::conditional_t<TheRule == Rule::join, std::tuple<ResultOf<Steps>...>,
                                    std::variant<ResultOf<Steps>...>>;
  const auto whole = combination<Result>(runtime, owner, TheRule);
  std::tuple<PartOf<Steps>...> parts{as_part(std::forward<Steps>(steps), *whole)...};
  std::apply([&](const auto&... part) { (whole->referee.add(part), ...); }, parts);
  whole->referee.begin([&result = whole->result, parts = std::move(parts)](std::size_t winner) {
    collect(result, parts, winner, std::index_sequence_for<Steps...>{});
  });
  return Future<Result>(whole);
}

/// For any number of one type, a join gives a vector, and the others the index and the value.
template <Rule TheRule, class Steps>
  requires Vector<std::remove_cvref_t<Steps>>
auto combine(Runtime& runtime, Address owner, Steps&& steps) {
  using Item = std::remove_reference_t<decltype(steps[0])>;
  using Step = std::conditional_t<std::is_lvalue_reference_v<Steps>, Item&, Item>;
  using Value = ResultOf<Step>;
  using Result =
      std::conditional_t<TheRule == Rule::join, std::vector<Value>, std::pair<std::size_t, Value>>;
  if (steps.empty() && TheRule != Rule::join)
    throw std::invalid_argument("a race or satisfy needs a part");
  const auto whole = combination<Result>(runtime, owner, TheRule);
  std::vector<PartOf<Step>> parts;
  parts.reserve(steps.size());
  for (Item& step : steps)
    whole->referee.add(parts.emplace_back(as_part(static_cast<Step&&>(step), *whole)));
  whole->referee.begin(
      [&result = whole->result, parts = std::move(parts)]([[maybe_unused]] std::size_t winner) {
        if constexpr (TheRule == Rule::join) {
          result.emplace();
          for (const auto& part : parts) result->push_back(part->take());
        } else {
          result.emplace(winner, parts[winner]->take());
        }
      });
  return Future<Result>(whole);
}

}  // namespace lockstep::detail
