#!/usr/bin/env bash
# Submits a pigsim run to Slurm: a job array of shards, then a job that merges
# them into DIRECTORY/result.txt and DIRECTORY/merged.json.
#
#   slurm.sh TURNS SHARDS DIRECTORY [OPTIONS FOR SBATCH...]
#   slurm.sh 1e16 100 run16 --cpus-per-task=8 --time=1:00:00
#
# The options are for the shards. The merge job gets only those that say who
# pays, where and for how long a job may run, and whom to tell.
#
# DIRECTORY and the program must be visible from every node. Variables:
#   SEED, DIE, HOLD, ROLLS, OUTCOME, PLAYERS, GOAL  as for `pigsim batch`
#   GPU     1 to play each shard on a GPU too; adds gpu:1 to --gres, unless
#           the options ask for GPUs themselves
#   ARRAY   the shards to submit, such as 2,5-7 (default all)
#   PIGSIM  the program (default: pigsim on the PATH)
#
# Submitting again is always safe: a shard goes on from its run file, and a
# finished one only prints its result.
set -euo pipefail

# Slurm runs this same file for both kinds of job. It sends SIGTERM before it
# requeues, pre-empts or times out a task, and pigsim then saves.
case "${1-}" in
    --shard-job)
        index=$SLURM_ARRAY_TASK_ID
        # The shard count is passed in. SLURM_ARRAY_TASK_COUNT would be wrong
        # when only some indices are submitted again.
        exec "$2" batch --shard "$index/$3" --save "shard-$index.json" "${@:4}"
        ;;
    --merge-job)
        result=$("$2" merge shard-*.json --save merged.json)
        printf '%s\n' "$result" >result.txt
        exit
        ;;
esac

refuse() {
    echo "Nothing was submitted: $1" >&2
    exit 2
}

if (($# < 3)); then
    echo "usage: $0 TURNS SHARDS DIRECTORY [OPTIONS FOR SBATCH...]" >&2
    exit 2
fi
turns=$1 shards=$2 directory=$(realpath -m -- "$3")
shift 3
[[ $directory != *[%\\]* ]] ||
    refuse "Slurm cannot write logs to $directory, which has a % or a \\ in it."
pigsim=$(command -v "${PIGSIM:-pigsim}") ||
    refuse "cannot find ${PIGSIM:-pigsim}; install it or set PIGSIM."
pigsim=$(realpath -- "$pigsim")

# Every rule is spelled out, so that none comes from another run's files.
run=("$turns" "--seed=${SEED:-1000}" "--die=${DIE:-d6}")
if [[ -n ${PLAYERS-} ]]; then
    [[ ${GPU:-0} == 0 ]] || refuse "whole games cannot be played on a GPU."
    run+=("--players=$PLAYERS")
    GOAL=${GOAL:-100}
else
    OUTCOME=${OUTCOME:-score}
    [[ -n ${ROLLS-} ]] || HOLD=${HOLD:-20}
fi
run+=(${HOLD:+"--hold=$HOLD"} ${ROLLS:+"--rolls=$ROLLS"} ${OUTCOME:+"--outcome=$OUTCOME"} ${GOAL:+"--goal=$GOAL"})

# A moment of the first shard here finds a typo, or a directory that holds
# another run, before any allocation is spent on it.
trial=$(mktemp -d)
trap 'rm -r "$trial"' EXIT
for earlier in "$directory"/shard-*.json; do break; done
index=1
if [[ -f $earlier ]]; then
    cat "$earlier" >"$trial/shard.json"
    index=${earlier##*shard-} index=${index%.json}
fi
"$pigsim" batch --shard "$index/$shards" --save "$trial/shard.json" \
    --for 1ms --threads 1 --quiet "${run[@]}" >/dev/null ||
    refuse "the run is invalid, or $directory holds another."
# pigsim reads counts such as 1k, and Slurm does not.
shards=$(sed -n 's/.*"shard_count": *\([0-9]*\).*/\1/p' "$trial/shard.json")

for_shards=() for_merge=() indices=${ARRAY:-1-$shards}
label=pigsim gres=${SBATCH_GRES-} has_gpus=${SBATCH_GPUS-}${SBATCH_GPUS_PER_NODE-}
while (($#)); do
    # An option, with the next word if that is its value.
    option=("$1")
    shift
    if (($#)) && [[ $1 != -* ]]; then
        option+=("$1")
        shift
    fi
    case ${option[0]} in
        --array | -a) indices=${option[1]-} ;;
        --array=*) indices=${option[0]#*=} ;;
        -a*) indices=${option[0]#-a} ;;
        --gres) gres=${option[1]-} ;;
        --gres=*) gres=${option[0]#*=} ;;
        --gpus* | -G*) has_gpus=1 ;;
        --job-name | -J) label=${option[1]-} ;;
        --job-name=*) label=${option[0]#*=} ;;
        -J*) label=${option[0]#-J} ;;
        --account* | -A* | --partition* | -p* | --qos* | -q* | --reservation* | \
            --clusters* | -M* | --constraint* | -C* | --time | --time=* | -t* | \
            --wckey* | --comment* | --export* | --mail-*)
            for_merge+=("${option[@]}")
            ;;
    esac
    for_shards+=("${option[@]}")
done
if [[ ${GPU:-0} != 0 ]]; then
    run+=(--gpu)
    # Only the last --gres counts, so this one repeats the user's.
    [[ -n $has_gpus || ,$gres == *[,/]gpu* ]] || for_shards+=("--gres=${gres:+$gres,}gpu:1")
fi

# The jobs of one directory share a name, so that `singleton` holds a merge
# back until the shards of earlier submissions have ended too. The
# first submission's --job-name only begins that name.
mkdir -p "$directory"
[[ -s $directory/job-name ]] ||
    echo "$label-$(cksum <<<"$directory" | cut -d ' ' -f 1)" >"$directory/job-name"
name=--job-name=$(<"$directory/job-name")
submit() {
    sbatch --parsable --chdir="$directory" --requeue --open-mode=append "$@" | cut -d ';' -f 1
}
array=$(submit ${for_shards[@]+"${for_shards[@]}"} --array="$indices" "$name" \
    --output=shard-%a.log "$0" --shard-job "$pigsim" "$shards" "${run[@]}")

# sbatch reads options from the environment too.
unset SBATCH_ARRAY_INX SBATCH_EXCLUSIVE "${!SBATCH_GRES@}" "${!SBATCH_GPU@}" \
    SBATCH_CPUS_PER_GPU SBATCH_MEM_PER_GPU
# It runs after failures too, and then lists the shards to submit again.
merge=$(submit ${for_merge[@]+"${for_merge[@]}"} --cpus-per-task=1 "$name" \
    --dependency="afterany:$array,singleton" --output=merge.log \
    "$0" --merge-job "$pigsim")
echo "Submitted job array $array and merge job $merge."
