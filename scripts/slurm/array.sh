#!/bin/bash
# One run as an array of shards, and a job that merges them once all have ended well. Run this
# script itself; it calls sbatch. After a failure, run it again: every shard resumes.
#
#   scripts/slurm/array.sh SHARDS OUT.h5 SCENARIO [options of mcsim run]
#
# sbatch takes further options from its environment, such as SBATCH_GRES=gpu:1 or SBATCH_PARTITION.
#
#SBATCH --job-name=mcsim-shard
#SBATCH --time=12:00:00
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@120
set -u

# A job learns its role and the program from its arguments, because a site's SBATCH_EXPORT may keep
# the environment from it, and a shard that took itself for the submitter would submit without end.
role=submit mcsim=${MCSIM:-mcsim}
if [[ ${1:-} == --role ]]; then
  role=$2 mcsim=$3
  shift 3
fi
if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: array.sh SHARDS OUT.h5 SCENARIO [options of mcsim run]" >&2
  exit 2
fi
shards=$1 output=$2
shard_file() { echo "${output%.h5}.shard-$1-of-$shards.h5"; }

case $role in
  submit)
    mcsim=$(command -v "$mcsim" || echo "$mcsim")
    array=$(sbatch --parsable --array="0-$((shards - 1))" "$0" --role shard "$mcsim" "$@") || exit
    env -u SBATCH_GRES -u SBATCH_ARRAY_INX sbatch --job-name=mcsim-merge \
      --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes "$0" --role merge "$mcsim" "$@"
    ;;
  shard)
    srun --export=ALL --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "$mcsim" run "${@:3}" --resume \
      --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$(shard_file "$SLURM_ARRAY_TASK_ID")"
    status=$?
    if ((status == 75)); then
      # A run that gets nowhere within its time limit would otherwise come back for ever.
      if ((${SLURM_RESTART_COUNT:-0} >= ${MCSIM_MAX_REQUEUES:-100})); then
        echo "not requeued after ${SLURM_RESTART_COUNT:-0} restarts; submit it again to go on" >&2
      else
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
      fi
    fi
    exit "$status"
    ;;
  merge)
    files=()
    for ((shard = 0; shard < shards; ++shard)); do files+=("$(shard_file "$shard")"); done
    "$mcsim" merge "${files[@]}" -o "$output"
    ;;
esac
