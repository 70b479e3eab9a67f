# shellcheck shell=bash disable=SC2034 # the tests use these variables
# What the system tests share. Each runs under `set -e`, in an empty folder.

# CI installs every tool, so there only a missing privilege excuses a test.
SKIPPED=77 NOT_PERMITTED=78
# The front end under ASan and UBSan. Drivers leak, so workers are not checked for that.
CLGAUGE=$BUILD/sanitized/bin/clgauge
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export ASAN_OPTIONS=exitcode=99:handle_segv=0:new_delete_type_mismatch=0 # Oclgrind has one

# Tests see PoCL alone, whatever else the machine has.
POCL_ICD=$(grep -ls pocl /etc/OpenCL/vendors/*.icd | head -n 1)
OCLGRIND=$(find /usr/lib /usr/lib64 /usr/local/lib -maxdepth 3 -name liboclgrind-rt-icd.so 2>/dev/null | head -n 1)
unset OCL_ICD_FILENAMES OPENCL_LAYERS
export OCL_ICD_VENDORS=${POCL_ICD:-/etc/OpenCL/vendors/pocl.icd}

skip() {
    echo "$*"
    exit $SKIPPED
}

fail() {
    echo "$*"
    exit 1
}

# exits STATUS COMMAND...: leaves what the command printed in the files stdout and stderr.
exits() {
    local expected=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    [ $status = "$expected" ] && return
    cat stdout stderr
    fail "exit status $status, not $expected: $*"
}

# has FILE TEXT, and lacks FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "$(head -c 4000 "$1")"$'\n'"$1 does not have: $2"
}

lacks() {
    [ -f "$1" ] || fail "there is no $1"
    ! grep -F -- "$2" "$1" || fail "$1 has: $2"
}

# holds FILE FILTER: the jq filter is true of the JSON file.
holds() {
    jq -e "$2" "$1" >/dev/null || fail "$(head -c 6000 "$1")"$'\n'"not true: $2"
}

# measure STATUS ARGUMENT...: a new run in the folder run, with its rows in rows.json.
measure() {
    record run "$@"
}

# record COMMAND STATUS ARGUMENT...: the same for any command that makes a run.
record() {
    local command=$1 status=$2
    shift 2
    rm -rf run
    exits "$status" "$CLGAUGE" "$command" --out run "$@"
    "$CLGAUGE" export run --format json | jq -c .results >rows.json
}

# rows PATTERN CONDITION: some metric matches the regular expression, and all that do meet the jq
# condition.
rows() {
    holds rows.json "def measured: (.status == \"ok\" or .status == \"noisy\") and .value > 0;
        def lost(status; reason): .status == status and .value == null and (.note | test(reason));
        map(select(.metric | test(\"^($1)\$\"))) | length > 0 and all($2)"
}

# with_faults FAULTS COMMAND...: runs it through the layer, and makes sure that every fault struck.
with_faults() {
    local faults=$1 fault
    shift
    export OPENCL_LAYERS=$BUILD/tests/layer.so FAULT_LOG=$PWD/struck
    FAULT=no_device FAULT_DRIVER='' "$CLGAUGE" devices >/dev/null 2>&1 && skip "the OpenCL loader has no layers"
    : >struck
    FAULT=$faults "$@"
    for fault in $faults; do
        grep -qxF -e "$fault" -e "${fault%=*}" struck || fail "the fault $fault never struck"
    done
    unset OPENCL_LAYERS
}

# register LIBRARY...: makes these the machine's drivers.
register() {
    local library count=0
    mkdir -p vendors
    for library in "$@"; do
        count=$((count + 1))
        echo "$library" >"vendors/$count.icd"
    done
    export OCL_ICD_VENDORS=$PWD/vendors
}

needs() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

needs_oclgrind() {
    [ -n "$OCLGRIND" ] || skip "Oclgrind is not installed"
}

# eventually COMMAND...: waits for it to succeed.
eventually() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.05
    done
    fail "never true: $*"
}

# results FILE DEVICE:METRIC:VALUE...: writes a results file of GPU rows. VALUE may be a status.
results() {
    local file=$1 row device metric value status
    shift
    mkdir -p "$(dirname "$file")"
    echo format,device,device_type,device_name,platform,driver,metric,x,x_unit,value,unit,better,timer,status,note >"$file"
    for row in "$@"; do
        IFS=: read -r device metric value <<<"$row"
        status=ok
        [[ $value == [0-9]* ]] || status=$value value=
        echo "1,$device,gpu,Card $device,Maker,1.0,$metric,,,$value,GB/s,higher,event,$status,${status/ok/}"
    done >>"$file"
}
