# shellcheck shell=bash
# The installed programs and library, and the examples that use them.

plain_make() {
    env -u MAKEFLAGS -u BUILD make -s "$@"
}

# Installs the build into the test's folder, and points every tool there. Another test may be
# installing at the same time, so each has its own staging folder.
install_here() {
    plain_make -C "$ROOT" BUILD="$BUILD" STAGE="$PWD/stage" install PREFIX="$PWD/usr" DESTDIR=/
    export PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig LD_LIBRARY_PATH=$PWD/usr/lib
}

# Works with the programs under PREFIX from another folder, and not as root.
use_as_anyone() {
    local as=()
    [ "$(id -u)" != 0 ] || as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    chmod go+x "$SCRATCH" ..
    mkdir -m 777 home
    # shellcheck disable=SC2016 # the inner shell expands these
    "${as[@]}" env -u XDG_CACHE_HOME HOME="$PWD/home" TMPDIR="$PWD/home" PATH="$1/bin:$PATH" sh -ec 'cd "$HOME"
        clgauge run --quick launch.roundtrip --out run && clgauge plot run && clgauge report run pocl-epyc'
    has home/run/plots/launch-us.svg roundtrip
    has home/report.html 'data:image/svg+xml'
}

test_a_clone_installs_and_uninstalls() {
    git -C "$ROOT" rev-parse HEAD || skip "this is not a git checkout"
    git clone -q "file://$ROOT" clone
    (umask 077 && plain_make -C clone -j2 CC="$(command -v clang-22 || echo cc)" CFLAGS=-O0 install DESTDIR="$PWD/stage" PREFIX=/opt/x)
    cp -a stage kept
    plain_make -C clone uninstall DESTDIR="$PWD/stage" PREFIX=/opt/x
    [ -z "$(find stage ! -type d)" ]
    rm -rf clone
    use_as_anyone "$PWD/kept/opt/x"
}

test_the_package_is_clean_and_works() {
    needs dh lintian
    git -C "$ROOT" rev-parse HEAD || skip "this is not a git checkout"
    plain_make -C "$ROOT" BUILD="$PWD/build" deb
    lintian --fail-on error,warning build/deb/*.changes
    dpkg -x build/deb/clgauge_*.deb root
    rm -rf build
    use_as_anyone "$PWD/root/usr"
}

test_only_the_header_is_exported() {
    nm -D --defined-only "$BUILD/lib/libclgauge.so.0" | awk '{ print $3 }' | sort >exported
    grep -o 'clgauge_[a-z_]*(' "$ROOT/include/clgauge.h" | tr -d '(' | sort -u | diff - exported
}

test_the_manual_has_every_option_and_metric() {
    needs man
    install_here
    MANWIDTH=200 man --warnings -l usr/share/man/man1/clgauge.1 >page 2>warnings
    [ ! -s warnings ] || fail "$(cat warnings)"
    for text in --fail-on-regression '--define NAME=VALUE' compute.fp32.width "$("$CLGAUGE" --version)"; do
        has page "$text"
    done
}

bash_offers() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _clgauge "$1" "${*: -1}" "${*: -2:1}" || true
    echo "${COMPREPLY[*]}"
}

test_bash_completes() {
    install_here
    PATH=$PWD/usr/bin:$PATH
    # shellcheck source=/dev/null
    . usr/share/bash-completion/completions/clgauge
    [ "$(bash_offers clgauge co)" = compare ]
    [ "$(bash_offers clgauge run --qu)" = --quick ]
    [ "$(bash_offers clgauge run compute.fp3)" = 'compute.fp32 compute.fp32.width' ]
    [ "$(bash_offers clgauge-launch launch.d)" = launch.dispatch ]
    [ "$(bash_offers clgauge export --format ma)" = markdown ]
    [ "$(bash_offers clgauge kernel --device poc)" = "$(clgauge best --by launch.roundtrip)" ]
}

# A real interactive zsh, on a terminal of its own, gets a line with two tabs.
test_zsh_completes() {
    needs zsh
    install_here
    # shellcheck disable=SC2016 # zsh expands these
    PATH=$PWD/usr/bin:$PATH timeout 60 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell "fpath=($PWD/usr/share/zsh/site-functions \$fpath); autoload compinit; compinit -uD; bindkey -e"
        zpty -w shell clgauge $'\''lis\tlaunch.dis\t>listed; exit'\''
        zpty -r shell >/dev/null'
    has listed 'From QUEUED to START'
}

test_a_benchmark_of_ones_own() {
    install_here
    read -ra flags < <(pkg-config --cflags --libs clgauge)
    cc "$ROOT/examples/benchmark/saxpy.c" "${flags[@]}" -o saxpy
    exits 0 ./saxpy --out run
    "$CLGAUGE" export run --format json | jq .results >rows.json
    rows example.saxpy 'measured and (.note | test("verified against the expected"))'
    sed 's/+= a/= a/' "$ROOT/examples/benchmark/saxpy.c" | cc -x c - "${flags[@]}" -o broken
    exits 1 ./broken --out wrong
    has stdout 'wrong: example.saxpy'
    sed 's/y, expected);/y, nullptr);/' "$ROOT/examples/benchmark/saxpy.c" | cc -x c - "${flags[@]}" -o unchecked
    exits 1 ./unchecked --out failed
    has stdout 'nothing could be verified'
}

names_the_fastest() {
    has stdout "fastest: $("$CLGAUGE" devices --json | jq -r '.platforms[0].devices[0].name')"
}

names_the_platform() {
    has stdout "platform: $("$CLGAUGE" devices --json | jq -r '.platforms[0] | "\(.name), \(.version), \(.profile)"')"
}

test_the_cpp_example() {
    needs cmake c++
    echo '#include <CL/opencl.hpp>' | c++ -x c++ -E - >/dev/null || skip "opencl.hpp is not installed"
    install_here
    env -u MAKEFLAGS cmake -S "$ROOT/examples/cpp" -B build -DCMAKE_PREFIX_PATH="$PWD/usr"
    env -u MAKEFLAGS cmake --build build
    exits 0 build/fastest
    names_the_fastest
    has stdout 338350
    register
    exits 1 build/fastest
    has stderr 'no usable OpenCL device'
}

test_the_node_example() {
    needs node
    [ -d "$ROOT/examples/node/node_modules/koffi" ] || skip "run npm install in examples/node"
    install_here
    exits 0 node "$ROOT/examples/node/fastest.js"
    names_the_fastest
    names_the_platform
}

test_the_java_example() {
    needs javac
    [ -e /usr/share/java/jna.jar ] || skip "JNA is not installed"
    install_here
    exits 0 java -cp /usr/share/java/jna.jar "$ROOT/examples/java/Fastest.java"
    names_the_fastest
    names_the_platform
}
