# shellcheck shell=bash
# The benchmarks on sound drivers.

test_each_program_runs_alone() {
    for source in "$ROOT"/bench/*.c; do
        program=$(basename "$source" .c)
        exits 0 "$CLGAUGE-$program" --quick --out "$program"
        has stdout "$program."
        "$CLGAUGE" export "$program" --format json >run.json
        jq .results run.json >rows.json
        holds run.json '.run.state == "complete"'
        rows "$program.*" '(measured and .low <= .value and .value <= .high and .samples > 0)
            or lost("unsupported"; "the device has no")'
        rows "$program.*" '.status == "ok" or .note != ""'
        holds rows.json "map(.samples) | add == $(($(wc -l <"$program/samples.csv") - 1))"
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

# Oclgrind claims every type, and gets a GPU's shapes unless the layer makes it a CPU (type 2).
test_kernels_are_clean_under_oclgrind() {
    needs_oclgrind
    register "$OCLGRIND"
    export OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1
    for type in 2 4; do
        with_faults type=$type measure 0 --check --verbose
        rows '.*' '.status == "unsupported" or (.status == "ok" and (.note | test("dropped") | not))'
        ! grep -iE 'data race|invalid (read|write)|divergence|unaligned|runtime error' stderr ||
            fail "Oclgrind found a fault"
    done
    FAULT_FROM='sums[item] = sum' FAULT_TO='sums[0] = sum' with_faults rewrite measure 1 --check --verbose compute.int32
    has stderr 'data race'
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
