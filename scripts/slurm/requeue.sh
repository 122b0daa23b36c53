#!/bin/bash
# One run that outlives its time limit and any pre-emption, by going back into the queue.
#
#   sbatch [--gres=gpu:1] scripts/slurm/requeue.sh SCENARIO [options of mcsim run]
#
#SBATCH --job-name=mcsim
#SBATCH --time=12:00:00
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
# The warning goes to mcsim, which is the job's step. Allow more if writing takes longer.
#SBATCH --signal=USR1@120

srun --export=ALL --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${MCSIM:-mcsim}" run "$@" --resume
status=$?
# Slurm requeues a pre-empted job itself, and a cancelled one cannot be.
if ((status == 75)); then
  # A run that gets nowhere within its time limit would otherwise come back for ever.
  if ((${SLURM_RESTART_COUNT:-0} >= ${MCSIM_MAX_REQUEUES:-100})); then
    echo "not requeued after ${SLURM_RESTART_COUNT:-0} restarts; submit it again to go on" >&2
  else
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"
