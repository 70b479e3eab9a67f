# shellcheck shell=bash
# The benchmarks on sound drivers.

test_each_program_runs_alone() {
    for source in "$ROOT"/bench/*.c; do
        program=$(basename "$source" .c)
        case $program in
        roofline) options=(roofline.fp32.ridge) ;;
        math) options=(--quick '*.sqrt.*' '*.fp32.latency' '*denormal*') ;; # each function is a build
        *) options=(--quick) ;;
        esac
        exits 0 "$CLGAUGE-$program" "${options[@]}" --out "$program"
        has stdout "$program."
        "$CLGAUGE" export "$program" --format json >run.json
        jq .results run.json >rows.json
        holds run.json '.run.state == "complete"'
        rows "$program.*" '(measured and .low <= .value and .value <= .high and .samples > 0)
            or lost("unsupported"; "the device (has|takes) no")'
        rows "$program.*" '.status == "ok" or .note != ""'
        holds rows.json "map(.samples) | add + 0 == $(($(wc -l <"$program/samples.csv") - 1))"
    done
    [ "$(head -n 1 launch/results.csv)" = $'format,device,device_type,device_name,platform,driver,metric,x,x_unit,value,unit,better,low,high,samples,timer,variant,status,note\r' ]
}

test_sweeps_and_repeats() {
    measure 0 compute.fp32.width transfer.h2d.pinned --repeat 2
    holds rows.json 'map(select(.x_unit == "lanes") | .x) == [1, 2, 4, 8, 16, 1, 2, 4, 8, 16]'
    holds rows.json 'map(select(.x_unit == "bytes") | .x) | length == 18 and min == 4096 and max == 268435456'
    rows '.*' measured
    exits 0 "$CLGAUGE" plot run
    has run/plots/transfer-h2d-pinned-by-bytes.svg '256 MiB'
    has run/plots/compute-fp32-width-by-lanes.png PNG
}

test_caches_are_derived_from_the_latency_curve() {
    measure 0 memory.l1.size memory.l1.latency
    rows memory.latency measured
    holds rows.json 'map(select(.x) | .x) | .[:3] == [1024, 1536, 2048] and last == 536870912'
    rows 'memory.l1.*' '(measured and .timer == "") or lost("skipped"; "unclear")'
    exits 2 "$CLGAUGE" run --quick memory.l1.size
}

test_a_device_without_doubles_says_so() {
    with_faults doubles=0 measure 0 --check '*fp64*'
    rows '.*' 'lost("unsupported"; "the device has no")'
}

test_runtime_leaves_the_kernel_cache_alone() {
    mkdir temporary
    export POCL_CACHE_DIR=$PWD/cache TMPDIR=$PWD/temporary
    measure 0 --check 'runtime.build.*' runtime.threads
    rows 'runtime.build.(cold|warm|binary)' '.status == "ok"'
    [ -z "$(find cache temporary -mindepth 1 -size +0)" ]
    measure 0 --check launch.roundtrip
    [ -n "$(find cache -size +0 -type f)" ]
}

# Oclgrind claims every type, and gets a GPU's shapes unless the layer makes it a CPU. It is several
# times slower under the sanitizers.
check_under_oclgrind() {
    needs_oclgrind
    register "$OCLGRIND"
    export OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1
    CLGAUGE=$BUILD/bin/clgauge
    with_faults "$1" measure 0 --check --verbose
    rows '.*' '.status == "unsupported" or (.status == "ok" and (.note | test("dropped") | not))'
    ! grep -iE 'data race|invalid (read|write)|divergence detected|unaligned|runtime error' stderr ||
        fail "Oclgrind found a fault"
}

test_kernels_for_gpus_are_clean_under_oclgrind() {
    check_under_oclgrind type=4
}

test_kernels_for_cpus_are_clean_under_oclgrind() {
    check_under_oclgrind type=2
    FAULT_FROM='sums[item] = sum' FAULT_TO='sums[0] = sum' with_faults rewrite measure 1 --check --verbose compute.int32
    has stderr 'data race'
}

# Its loops end early if they are long, and its lanes stay empty if a group has one work-item.
test_kernels_are_right_under_rusticl() {
    export RUSTICL_ENABLE=llvmpipe
    register libRusticlOpenCL.so.1
    CLGAUGE=$BUILD/bin/clgauge
    "$CLGAUGE" devices >/dev/null 2>&1 || skip "Rusticl is not installed"
    measure 0 --check
    rows '.*' '.status == "unsupported" or (.status == "ok" and (.note | test("dropped") | not))'
    rows 'memory.l[123].*' 'lost("unsupported"; "too slow")'
    measure 0 --quick compute.int64 bandwidth.local math.add.fp32.latency
    rows '.*' 'measured and (.note | test("dropped") | not)'
    rows 'compute.int64|bandwidth.local' '.variant | test("group=8")'
}

test_devices_agrees_with_clinfo() {
    exits 0 "$CLGAUGE" devices --json
    clinfo --raw >clinfo.txt
    while read -r key query; do
        value=$(jq -r ".platforms[0]$key" stdout)
        [ "$(sed -n "s/.* $query  *//p" clinfo.txt | head -n 1)" = "$value" ] || fail "$query is not $value"
    done <<'END'
.name CL_PLATFORM_NAME
.vendor CL_PLATFORM_VENDOR
.profile CL_PLATFORM_PROFILE
.devices[0].name CL_DEVICE_NAME
.devices[0].vendor CL_DEVICE_VENDOR
.devices[0].driver CL_DRIVER_VERSION
.devices[0].compute_units CL_DEVICE_MAX_COMPUTE_UNITS
.devices[0].max_allocation_bytes CL_DEVICE_MAX_MEM_ALLOC_SIZE
.devices[0].local_bytes CL_DEVICE_LOCAL_MEM_SIZE
.devices[0].max_group CL_DEVICE_MAX_WORK_GROUP_SIZE
END
    id=$(jq -r '.platforms[0].devices[0].id' stdout)
    exits 0 "$CLGAUGE" devices
    has stdout "$id"
}

test_drivers_are_found_in_every_place() {
    needs_oclgrind
    OCL_ICD_FILENAMES=$OCLGRIND exits 0 "$CLGAUGE" devices --json
    holds stdout '[.platforms[].devices[].id] | length == 2'
    mkdir vendors
    printf '\xef\xbb\xbf%s  \r\n' "$OCLGRIND" >vendors/saved-on-windows.icd
    for place in "$PWD/vendors" "$PWD/vendors/" vendors/saved-on-windows.icd "$OCLGRIND"; do
        OCL_ICD_VENDORS=$place exits 0 "$CLGAUGE" devices --json
        holds stdout '[.platforms[].name] == ["Oclgrind"]'
    done
}

test_mistakes_are_named_before_measuring() {
    exits 2 "$CLGAUGE" run --quik
    has stderr 'did you mean --quick'
    exits 2 "$CLGAUGE" run compute.fp23
    has stderr compute.fp32
    exits 2 "$CLGAUGE" run --device pocl3-zzzzzzzzzzzzzzzzzz
    has stderr 'no device matches'
    exits 2 "$CLGAUGE" run --repeat 0
    exits 2 "$CLGAUGE" run --quick --check
    exits 2 "$CLGAUGE" rnu
    mkdir occupied && echo precious >occupied/results.csv
    exits 2 "$CLGAUGE" run --out occupied
    has stderr 'new or empty'
    has occupied/results.csv precious
    exits 2 "$CLGAUGE" run --out occupied/results.csv/below
    has stderr 'cannot write'
    register
    exits 3 "$CLGAUGE" run
    has stderr 'clgauge doctor'
    [ ! -e results ]
}

# Its status is 1 on a machine with a GPU, which the tests hide.
examine() {
    "$CLGAUGE" doctor >stdout || [ $? = 1 ]
}

test_doctor_names_the_cause() {
    examine
    has stdout 'a small kernel gives the right answer'
    with_faults clock_constant examine
    has stdout 'its event clock is broken'
    with_faults skip exits 1 "$CLGAUGE" doctor
    has stdout "came out 'wrong'"
    register /nowhere/libmissing.so
    exits 3 "$CLGAUGE" doctor
    has stdout 'libmissing.so: cannot open shared object file'
    has stdout 'to mend: reinstall'
}

test_the_metrics_page_is_current() {
    "$CLGAUGE" list --markdown >expected
    sed -n '/^## compute/,$p' "$ROOT/docs/metrics.md" | diff expected -
}
