#include "core/run/ranks.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/run/grouping.hpp"
#include "core/run/packet.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"

namespace mcsim {
namespace {

enum class Request { briefing, order, dismissal };
enum class Reply { done, bad_input, failed };

Cluster::Message wait_for_message() {
  // Not MPI's own waiting, which spins on a core that another rank may need.
  for (std::chrono::microseconds pause(20);;
       pause = std::min(2 * pause, std::chrono::microseconds(500))) {
    if (std::optional<Cluster::Message> message = Cluster::receive()) return std::move(*message);
    std::this_thread::sleep_for(pause);
  }
}

/// Returns the rest of a reply that tells of no failure.
Unpacker opened(const Cluster::Message& message) {
  Unpacker from(message.bytes);
  const auto reply = from.next<Reply>();
  if (reply == Reply::done) return from;
  const std::string cause =
      "rank " + std::to_string(message.sender) + ": " + from.next<std::string>();
  if (reply == Reply::bad_input) throw InputError(cause);
  throw std::runtime_error(cause);
}

/// Only the entries that are not empty travel, each after its index plus one.
template <class T>
void pack_sparse(Packer& to, const ZeroedArray<T>& array) {
  for (std::uint64_t index = 0; index < array.size(); ++index) {
    if (array[index] != T{}) to(index + 1, array[index]);
  }
  to(std::uint64_t{0});
}

template <class T, class Take>
void unpack_sparse(Unpacker& from, Take take) {
  while (const auto place = from.next<std::uint64_t>()) take(place - 1, from.next<T>());
}

void pack_sums(Packer& to, const Sums& sums) {
  to(sums.done, sums.partial.size());
  pack_sparse(to, sums.moments);
  for (const auto& [number, batch] : sums.partial)
    pack_sparse(to(number, batch.histories), batch.scores);
}

void add_packed_sums(Unpacker& from, Sums& sums) {
  for (const HistoryRange range : from.next<std::vector<HistoryRange>>()) sums.mark_done(range);
  const auto partial_batches = from.next<std::size_t>();
  unpack_sparse<Moments>(
      from, [&](std::uint64_t index, const Moments& more) { sums.moments[index].add(more); });
  for (std::size_t i = 0; i < partial_batches; ++i) {
    const auto number = from.next<std::uint64_t>();
    PartialBatch batch{from.next<std::uint64_t>(), ZeroedArray<std::int64_t>(sums.bins)};
    unpack_sparse<std::int64_t>(
        from, [&](std::uint64_t bin, std::int64_t score) { batch.scores[bin] = score; });
    sums.add_to_batch(number, std::move(batch));
  }
}

/// The same list serves packing and unpacking.
template <class Archive, class AnyReport>
void transfer_head(Archive& archive, AnyReport& report) {
  archive(report.seconds, report.least_launch_size, report.ran_away, report.was_signalled,
          report.yield.range, report.yield.lost, report.yield.children, report.yield.kernel);
}
template <class Archive, class Block>
void transfer_block(Archive& archive, Block& block) {
  archive(block.case_number, block.range, block.records, block.paths);
}

class Servant {
 public:
  explicit Servant(Posting posting)
      : study_(std::move(posting.study)), station_(std::move(posting.device)) {}

  void obey(Unpacker& from, Packer& to, const std::function<bool()>& was_signalled) {
    Order order;
    from(order.kind, order.range, order.cases, order.parents);
    const bool hands_in = order.kind == Order::Kind::hand_in;
    if (order.kind == Order::Kind::open) {
      std::vector<CaseResult> cases;
      cases.reserve(order.cases.size());
      for (const std::uint64_t number : order.cases)
        cases.push_back(start_case(number, cases_[number]));
      order.workload = workload_ = join_cases(std::move(cases));
    }
    Report report = station_.obey(std::move(order));
    report.was_signalled = was_signalled();
    transfer_head(to, report);
    to(report.yield.records.size());
    for (const RecordBlock& block : report.yield.records) transfer_block(to, block);
    to(hands_in);
    if (!hands_in) return;
    Sums& sums = workload_->sums;
    pack_sums(to, sums);
    sums = empty_sums(workload_->outputs, sums.batch_size);
  }

 private:
  Scenario study_;
  Cases cases_{study_};
  Station station_;
  std::shared_ptr<Workload> workload_;
};

}  // namespace

std::vector<Hardware> OtherRanks::brief(const std::vector<std::string>& briefing) {
  const std::string bytes = Packer()(Request::briefing, briefing).bytes();
  for (std::size_t station = 0; station < count(); ++station)
    Cluster::send(static_cast<int>(station) + 1, bytes);
  std::vector<Hardware> all(count());
  for (Hardware& hardware : all) {
    const Cluster::Message message = wait_for_message();
    opened(message)(hardware.backend, hardware.math, hardware.device, hardware.arithmetic);
  }
  return all;
}

void OtherRanks::give(std::size_t station, Order order) {
  if (order.kind == Order::Kind::open) workloads_[station] = std::move(order.workload);
  Cluster::send(
      static_cast<int>(station) + 1,
      Packer()(Request::order, order.kind, order.range, order.cases, order.parents).bytes());
}

std::optional<Report> OtherRanks::poll() {
  const std::optional<Cluster::Message> message = Cluster::receive();
  if (!message) return std::nullopt;
  Unpacker from = opened(*message);
  Report report{static_cast<std::size_t>(message->sender - 1)};
  transfer_head(from, report);
  report.yield.records.resize(from.next<std::size_t>());
  for (RecordBlock& block : report.yield.records) transfer_block(from, block);
  if (from.next<bool>()) {
    Workload& workload = *workloads_[report.station];
    const std::scoped_lock lock(workload.sums_mutex);
    add_packed_sums(from, workload.sums);
  }
  return report;
}

void OtherRanks::dismiss() const {
  for (std::size_t station = 0; station < count(); ++station) {
    Cluster::send(static_cast<int>(station) + 1, Packer()(Request::dismissal).bytes());
  }
}

void serve_first_rank(const std::function<Posting(const std::vector<std::string>&)>& take_briefing,
                      const std::function<bool()>& was_signalled) {
  for (std::unique_ptr<Servant> servant;;) {
    const Cluster::Message message = wait_for_message();
    Unpacker from(message.bytes);
    const auto request = from.next<Request>();
    if (request == Request::dismissal) return;
    Packer to;
    try {
      to(Reply::done);
      if (request == Request::briefing) {
        servant.reset();
        Posting posting = take_briefing(from.next<std::vector<std::string>>());
        const Hardware hardware = hardware_of(posting.device);
        to(hardware.backend, hardware.math, hardware.device, hardware.arithmetic);
        servant = std::make_unique<Servant>(std::move(posting));
      } else {
        servant->obey(from, to, was_signalled);
      }
    } catch (const InputError& error) {
      to = Packer()(Reply::bad_input, std::string(error.what()));
    } catch (const std::exception& error) {
      to = Packer()(Reply::failed, std::string(error.what()));
    }
    Cluster::send(0, to.bytes());
  }
}

Device device_of_rank(RunOptions options, const Cluster::Seat& seat) {
  if (options.threads == 0) options.threads = usable_cores(seat.sharing_cores);
  return choose_devices(options, seat.local_rank).front();
}

}  // namespace mcsim
