# shellcheck shell=bash
# The commands that read runs.

test_one_run_shows_ratios() {
    results run/results.csv fast:bandwidth.read:3000 slow:bandwidth.read:100 fast:bandwidth.copy:wrong slow:bandwidth.copy:90
    exits 0 "$CLGAUGE" compare run
    has stdout '30x fast'
    has stdout 'wrong: bandwidth.copy on fast'
    exits 0 "$CLGAUGE" compare run --json
    holds stdout '.rows[0] | .leader == "fast" and .lead == 30'
    exits 0 "$CLGAUGE" compare run --markdown
    has stdout '| bandwidth.read | GB/s | **3,000** | 100.0 |'
}

test_two_runs_get_verdicts() {
    results a.csv card:m.same:100 card:m.up:100 card:m.down:100 card:m.unsure:100 card:m.broken:100
    results b.csv card:m.same:100.1 card:m.up:110 card:m.down:95 card:m.unsure:101.8 card:m.broken:crashed
    exits 0 "$CLGAUGE" compare a.csv b.csv --json
    holds stdout '[.comparisons[0].rows[].verdict] == ["same", "better", "worse", "cannot tell", "worse"]'
    exits 1 "$CLGAUGE" compare a.csv b.csv --fail-on-regression --threshold 20
    has stdout '0 better, 1 worse'
    exits 0 "$CLGAUGE" compare a.csv a.csv a.csv --fail-on-regression --json
    holds stdout '.comparisons | length == 2'
}

test_a_shared_processor_needs_a_larger_change() {
    results a.csv chip:compute.a:100 chip:compute.b:100
    results b.csv chip:compute.a:75 chip:compute.b:100
    sed -i 's/,gpu,/,cpu,/; s|GB/s|GOP/s|' a.csv b.csv
    exits 1 "$CLGAUGE" compare a.csv b.csv --fail-on-regression
    sed -i '$s/,ok,/,noisy,/' b.csv
    exits 0 "$CLGAUGE" compare a.csv b.csv --fail-on-regression
    has stdout 'as on a shared machine'
}

test_one_noisy_row_does_not_hide_an_even_slowdown() {
    results a.csv chip:compute.{a,b,c,d,e,f}:100
    results even.csv chip:compute.{a,b,c,d,e,f}:75
    results uneven.csv chip:compute.{a,b,c}:75 chip:compute.{d,e,f}:90
    sed -i 's/,gpu,/,cpu,/; s|GB/s|GOP/s|' a.csv even.csv uneven.csv
    sed -i '$s/,ok,/,noisy,/' a.csv
    exits 1 "$CLGAUGE" compare a.csv even.csv --fail-on-regression
    exits 0 "$CLGAUGE" compare a.csv uneven.csv --fail-on-regression
}

test_devices_are_paired_across_runs() {
    results a.csv gx100:m.a:100 tx7:m.a:50
    results b.csv gx100:m.a:100
    exits 1 "$CLGAUGE" compare a.csv b.csv --fail-on-regression
    has stdout 'tx7 is missing from b.csv'
    sed 's/1,gx100,gpu,Card gx100,Maker,1.0/1,new-gx100,gpu,New GX100 Pro,Maker,2.0/' b.csv >renamed.csv
    exits 0 "$CLGAUGE" compare b.csv renamed.csv --fail-on-regression
    has stdout '(driver 1.0, then 2.0)'
    results other.csv zx9:m.a:200
    exits 2 "$CLGAUGE" compare b.csv other.csv
    has stderr '--device gx100 --device zx9'
    exits 0 "$CLGAUGE" compare a.csv other.csv --device tx7 --device zx9
    has stdout 4.0x
}

test_clpeak_is_a_run() {
    cat >clpeak.csv <<'END'
format_version,backend,platform,device,driver,category,test,metric,unit,status,value,reason
2,"OpenCL","Maker","Card gx100","1.0","bandwidth","global_memory_bandwidth","float","gbps","ok",80.0000,""
2,"OpenCL","Maker","Card gx100","1.0","bandwidth","global_memory_bandwidth","float4","gbps","ok",90.0000,""
2,"CUDA","Maker","Card gx100","1.0","bandwidth","global_memory_bandwidth","float4","gbps","ok",99.0000,""
2,"OpenCL","Maker","Card gx100","1.0","latency","kernel_launch_latency","roundtrip","us","ok",20.0000,""
END
    results ours.csv gx100:bandwidth.read:180 gx100:launch.roundtrip:10
    exits 0 "$CLGAUGE" compare clpeak.csv ours.csv --json
    holds stdout '.comparisons[0].rows | length == 1 and .[0].before.value == 90 and .[0].verdict == "better"'
}

test_the_json_of_clpeak_is_a_run() {
    cat >card.json <<'END'
{"backend": "OpenCL", "platform": "Maker", "name": "Card\tgx100", "driver": "1.0", "type": "gpu", "tests": [
  {"id": "single_precision_compute", "unit": "FLOPS", "metrics": [{"id": "float", "value": 2e12}, {"id": "float2", "value": 1e12}]},
  {"id": "half_precision_compute", "unit": "FLOPS", "metrics": [{"id": "half", "status": "unsupported", "reason": "none"}]},
  {"id": "mixed_precision_compute", "unit": "FLOPS", "metrics": [{"id": "mp", "value": 2e12}]},
  {"id": "transfer_bandwidth", "unit": "B/s", "metrics": [{"id": "h2d_pinned", "value": 5e10}, {"id": "d2h_pinned", "status": "error"}]},
  {"id": "kernel_launch_latency", "unit": "s", "metrics": [{"id": "dispatch", "value": 4e-6}]}]}
END
    printf '\357\273\277' >run.json
    jq '{schema: "clpeak/run", format_version: 3, devices: [., ., .backend = "CUDA"]}' card.json >>run.json
    exits 0 "$CLGAUGE" export run.json --format json
    holds stdout '.results | group_by(.device) | length == 2 and (.[0] | map([.metric, (.value | numbers | round) // .status])
        == [["compute.fp32", 2000], ["compute.fp16", "unsupported"], ["transfer.h2d.pinned", 50],
            ["transfer.d2h.pinned", "failed"], ["launch.dispatch", 4]])'
    holds stdout '.results[0] | .device_type == "gpu" and .device_name == "Card gx100"'

    sed 's/"format_version": 3/"format_version": 4/' run.json >bad.json
    exits 2 "$CLGAUGE" compare bad.json
    has stderr "clpeak's format 3"
    sed 's|B/s|bit/s|' run.json >bad.json
    exits 2 "$CLGAUGE" compare bad.json
    has stderr "the unit 'bit/s'"
    head -n 9 run.json >bad.json
    exits 2 "$CLGAUGE" compare bad.json
    has stderr 'bad.json:10: it is not JSON'
}

test_exports() {
    results run.csv card:m.rate:5 card:m.lost:failed
    echo 1,card,gpu,Card,Maker,1.0,m.time,,,7,us,lower,host,ok, >>run.csv
    exits 0 "$CLGAUGE" export run.csv --format customBiggerIsBetter
    holds stdout 'map({name, unit, value}) == [{"name": "card m.rate", "unit": "GB/s", "value": 5}]'
    exits 0 "$CLGAUGE" export run.csv --format customSmallerIsBetter
    holds stdout 'map(.value) == [7]'
    exits 0 "$CLGAUGE" export run.csv --format markdown
    has stdout '| m.lost | GB/s | **failed** |'
    exits 2 "$CLGAUGE" export run.csv --format xml
}

test_a_fleet_shows_its_bad_nodes() {
    for node in $(seq 100 160); do
        results "n$node/results.csv" "a:m.x:3000.$node" "a:m.y:50.$node" "b:m.x:10.$node"
    done
    results n110/results.csv a:m.x:2700 a:m.y:50.1 b:m.x:10.1
    results n120/results.csv a:m.x:3000 a:m.y:wrong b:m.x:10.1
    results n130/results.csv a:m.x:3000 a:m.y:50.1
    rm n140/results.csv
    exits 1 "$CLGAUGE" compare --fleet n* --json --fail-on-regression
    holds stdout '(.groups | length) == 2 and [.findings[] | .node + " " + .finding]
        == ["n110 slow", "n120 failing", "n130 missing", "n140 unreadable"]'
    exits 0 "$CLGAUGE" compare --fleet n10* --fail-on-regression
    has stdout '0 of 10 nodes'
}

test_reference_runs_open_by_name() {
    has "$ROOT/results/reference/pocl-epyc/results.csv" compute.fp32
    for folder in "$ROOT"/results/reference/*/; do
        exits 0 "$CLGAUGE" export "$(basename "$folder")" --format json
        holds stdout ".run.state == \"complete\" and (.results | length) == $(($(wc -l <"$folder/results.csv") - 1))"
    done
    exits 2 "$CLGAUGE" compare no-such-run
    has stderr "$(basename "$folder")"
}

test_a_peak_is_shown_only_where_it_is_known() {
    results run/results.csv card:compute.fp32:12800 other:compute.fp32:100
    printf 'id,compute_units,clock_mhz,nvidia_capability\ncard,100,1000,90\nother,100,1000,0\n' >run/devices.csv
    exits 0 "$CLGAUGE" report run
    has run/report.html '50.0% of its theoretical peak'
    [ "$(grep -c '%</td>' run/report.html)" = 1 ]
}

test_break_even_sizes_and_roofs_are_shown() {
    mkdir run
    cat >run/results.csv <<'END'
format,device,device_type,metric,x,x_unit,value,unit,better,status
1,card,gpu,workload.a.total,1024,elements,30,us,lower,ok
1,card,gpu,workload.a.total,4096,elements,40,us,lower,ok
1,card,gpu,workload.b.total,1024,elements,30,us,lower,ok
1,card,gpu,workload.b.total,4096,elements,40,us,lower,ok
1,chip,cpu,workload.a.total,1024,elements,20,us,lower,ok
1,chip,cpu,workload.a.total,4096,elements,80,us,lower,ok
1,chip,cpu,workload.b.total,1024,elements,10,us,lower,ok
1,chip,cpu,workload.b.total,4096,elements,20,us,lower,ok
1,chip,cpu,compute.fp32,,,100,GFLOP/s,higher,ok
1,chip,cpu,bandwidth.read,,,20,GB/s,higher,ok
1,chip,cpu,roofline.fp32,0.5,flop/byte,9,GFLOP/s,higher,ok
1,chip,cpu,roofline.fp32,64,flop/byte,99,GFLOP/s,higher,ok
END
    exits 0 "$CLGAUGE" compare run
    has stdout 'workload.a.total  from 4K (2.0x at 4K)'
    has stdout 'workload.b.total  never (0.50x at 4K)'
    exits 0 "$CLGAUGE" report run
    has run/report.html 'from 4K (2.0x at 4K)'
    exits 0 "$CLGAUGE" plot run
    has run/plots/workload-a-total-by-elements.svg 'GPU ahead'
    lacks run/plots/workload-b-total-by-elements.svg 'GPU ahead'
    has run/plots/roofline-fp32-by-flop-byte.gp 'slope[2] = 2.0'
}

test_the_report_loads_in_a_browser() {
    browser=$(command -v chromium chromium-browser google-chrome | head -n 1)
    "${browser:-false}" --version >/dev/null || skip "there is no Chromium"
    results run/results.csv big:compute.fp32:60000 small:compute.fp32:200 big:bandwidth.triad:crashed small:bandwidth.triad:50
    exits 0 "$CLGAUGE" report run
    has run/report.html 'log scale'
    # A copy that may run a script says what the browser made of the page.
    sed '/Content-Security-Policy/s/<meta http-equiv[^>]*>//' run/report.html >probe.html
    cat >>probe.html <<'END'
<script>onload = () => document.body.textContent = JSON.stringify({
    drawn: [...document.images].map(image => image.naturalWidth > 0),
    fetched: performance.getEntriesByType("resource").length,
    overflows: document.documentElement.scrollWidth > innerWidth,
    text: document.body.innerText})</script>
END
    options=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--user-data-dir=$PWD/profile" '--window-size=500,900')
    [ "$(id -u)" != 0 ] || options+=(--no-sandbox)
    "$browser" "${options[@]}" --dump-dom "file://$PWD/probe.html" | sed -n 's/.*<body>\(.*\)<\/body>.*/\1/p' >page.json
    holds page.json '.drawn == [true, true] and .fetched == 0 and (.overflows | not)
        and (.text | test("big is fastest, at 300x the speed of small") and test("crashed"))'
}

test_without_gnuplot_the_report_has_its_tables() {
    results run/results.csv card:compute.fp32:100
    exits 0 env PATH=/nowhere "$CLGAUGE" report run
    has stderr 'plots need gnuplot'
    has run/report.html '<td>compute.fp32</td>'
    exits 2 "$CLGAUGE" report run --out run/results.csv
    has run/results.csv compute.fp32
}

test_long_names_have_room_in_plots() {
    name=add32.global.latency.of.mine
    results run/results.csv "card:atomics.$name:100"
    exits 0 "$CLGAUGE" plot run
    # The name ends at this position, and its letters are 7 pixels wide on average.
    end=$(grep -h -B1 "$name" run/plots/*.svg | grep -oP 'translate\(\K[0-9]+')
    [ "$end" -ge $((7 * ${#name})) ]
}

test_names_in_a_file_stay_text_in_plots() {
    # shellcheck disable=SC2016 # nothing here is to be expanded
    odd='x`touch pwned`'\''`touch pwned`%s_{y}@z<b>'
    results run/results.csv "$odd:$odd.$odd:100"
    exits 0 "$CLGAUGE" plot run
    # shellcheck disable=SC2016
    has run/plots/*.svg '`touch pwned`%s_{y}@z&lt;b'
    [ -z "$(find . -name pwned)" ]
}
