#!/bin/bash
# One run over several nodes, with a rank for each GPU. It requeues itself at its time limit.
#
#   sbatch --nodes=8 --ntasks-per-node=4 --gres=gpu:4 --cpus-per-task=4 \
#     scripts/slurm/multi_node.sh SCENARIO [options of mcsim run]
#
# Without GPUs, ask for one task a node, with all its cores.
#
#SBATCH --job-name=mcsim
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@120

# srun, unlike mpirun, passes that warning to every rank. `srun --mpi=list` shows what a site offers.
srun --export=ALL --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  "${MCSIM:-mcsim}" run "$@" --resume
status=$?
if ((status == 75)); then
  # A run that gets nowhere within its time limit would otherwise come back for ever.
  if ((${SLURM_RESTART_COUNT:-0} >= ${MCSIM_MAX_REQUEUES:-100})); then
    echo "not requeued after ${SLURM_RESTART_COUNT:-0} restarts; submit it again to go on" >&2
  else
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"
