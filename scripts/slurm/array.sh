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
shards=$1 output=$2
mcsim=${MCSIM:-mcsim}
shard_file() { echo "${output%.h5}.shard-$1-of-$shards.h5"; }

case ${MCSIM_ROLE:-submit} in
  submit)
    array=$(MCSIM_ROLE=shard sbatch --parsable --array="0-$((shards - 1))" "$0" "$@") || exit
    MCSIM_ROLE=merge env -u SBATCH_GRES sbatch --job-name=mcsim-merge \
      --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes "$0" "$@"
    ;;
  shard)
    srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "$mcsim" run "${@:3}" --resume \
      --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$(shard_file "$SLURM_ARRAY_TASK_ID")"
    status=$?
    if ((status == 75)); then
      scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit "$status"
    ;;
  merge)
    files=()
    for ((shard = 0; shard < shards; ++shard)); do files+=("$(shard_file "$shard")"); done
    "$mcsim" merge "${files[@]}" -o "$output"
    ;;
esac
