// One node's edges in a network, in order of the other end's id.
#pragma once

#include <atomic>
#include <boost/iterator/iterator_adaptor.hpp>
#include <lockstep/core/identity.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

namespace lockstep::detail {

struct Link {
  Address address;
  double weight = 1;
};

/// A change in the middle of a long list would move all after it. So a hub's changes are only
/// noted, and go into its list together when that is next read.
class Links {
 public:
  /// Adds a link, or changes its weight. Says whether it is new.
  bool insert(Link link);
  void erase(Address other);
  std::vector<Link> take_all();

  // Several threads may call these at once.

  [[nodiscard]] std::span<const Link> all() const {
    if (edits_) [[unlikely]]
      apply_edits();
    return links_;
  }
  [[nodiscard]] std::optional<double> weight(Address other) const;
  [[nodiscard]] std::size_t size() const { return size_; }
  /// How many links have been added or removed.
  [[nodiscard]] std::uint32_t changes() const { return changes_; }

 private:
  struct Edits {
    std::mutex mutex;
    std::atomic<bool> any = false;
    std::map<Address, std::optional<double>> weights;  // Empty for a link that has gone.
  };

  void edit(Address other, std::optional<double> weight);
  void apply_edits() const;

  mutable std::vector<Link> links_;
  std::unique_ptr<Edits> edits_;
  std::uint32_t size_ = 0;
  std::uint32_t changes_ = 0;
};

/// Acts as a span of an agent's links. It is an error to read it once a link has come or gone.
class LinkRange : public std::ranges::view_interface<LinkRange> {
  struct Source {
    const std::vector<Links>* nodes = nullptr;
    Slot slot = 0;
    std::uint32_t changes = 0;

    void require_unchanged() const {
      if (nodes != nullptr && (*nodes)[slot].changes() != changes) [[unlikely]]
        refuse();
    }
    [[noreturn]] static void refuse();
  };

 public:
  class Iterator : public boost::iterator_adaptor<Iterator, const Link*> {
   public:
    Iterator() = default;
    Iterator(const Link* link, Source source) : iterator_adaptor(link), source_(source) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): std::ranges refuses its proxy.
    const Link& operator[](std::ptrdiff_t index) const { return *(*this + index); }

   private:
    friend class boost::iterator_core_access;

    [[nodiscard]] const Link& dereference() const {
      source_.require_unchanged();
      return *base();
    }

    Source source_;
  };

  LinkRange() = default;
  LinkRange(const std::vector<Links>& nodes, Slot slot) {
    if (slot >= nodes.size()) return;
    links_ = nodes[slot].all();
    source_ = {&nodes, slot, nodes[slot].changes()};
  }

  [[nodiscard]] Iterator begin() const { return {links_.data(), source_}; }
  [[nodiscard]] Iterator end() const { return {links_.data() + links_.size(), source_}; }
  operator std::span<const Link>() const {
    source_.require_unchanged();
    return links_;
  }

 private:
  std::span<const Link> links_;
  Source source_;
};

}  // namespace lockstep::detail

template <>
inline constexpr bool std::ranges::enable_borrowed_range<lockstep::detail::LinkRange> = true;
