// `merge` joins shards, or a checkpoint and its parts, into one result.
#include <spdlog/fmt/fmt.h>

#include <iostream>

#include "app/commands/commands.hpp"
#include "app/commands/output_paths.hpp"
#include "app/commands/result_text.hpp"
#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/signals.hpp"
#include "app/text.hpp"
#include "app/warnings/warnings.hpp"
#include "core/io/result_store.hpp"

namespace mcsim::app {

void execute(const MergeCommand& command) {
  const OutputFile output(command.output,
                          command.force ? IfExists::replace_unchanged : IfExists::move_aside);
  const std::string name = output.path().string();
  output.check_writable();
  const std::shared_ptr<OutputClaim> claim = claim_or_refuse(output);
  const RemoveOnSignal clean_up({output.temporary(), claim->file()});
  if (command.force) warn_of_hard_links(output);
  const auto merge = [&] { return merge_results(command.files, output, usable_cores()); };
  if (const auto moved_to = with_activity("merging", merge)) {
    log_note("moved the earlier " + name + " to " + moved_to->string());
  }

  const ResultOverview overview = read_overview(output.path());
  log_note(fmt::format("wrote {}, with {} histories", name,
                       format_count(overview.provenance.histories)));
  if (!overview.provenance.complete) {
    log_warning(name + " is incomplete: merge the missing shards in, or run it with --resume");
  }
  warn_of_flaws(output.path(), overview);
  if (const Provenance& run = overview.provenance;
      run.oldest_stream_version != run.stream_version) {
    warn_of_mixed_streams(run.oldest_stream_version, run.stream_version);
  } else if (run.math == "mixed") {
    log_warning("the histories ran with different arithmetic, so no single run repeats these bits");
  }
  warn_of_result(parse_outline(overview.scenario), output.path());
  std::cout << format_results(overview);
}

}  // namespace mcsim::app
