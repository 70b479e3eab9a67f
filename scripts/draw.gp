# Draws one chart. `clgauge plot` calls it so:
#
#   gnuplot -d -c draw.gp SCRIPTS KIND PATH FORMATS
#
# KIND is bars or sweep. PATH.gp has the data, and PATH.svg and PATH.png are written. The data sets
# heading, unit, better, lowest, highest, the array device, and $points with these columns:
# device, position, value, low, high, label.

load ARG3.'.gp'

# The Okabe-Ito colours, which people with any common colour blindness can tell apart.
array palette[8] = [0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x555555, 0xC9B900]
colour(d) = palette[(d - 1) % 8 + 1]
ink = '#333333'

logarithmic = highest > 100 * lowest
axis(logarithmic) = unit.', '.better.' is better'.(logarithmic ? ' (log scale)' : '')
of_device(d, value) = column(1) == d ? value : NaN

# Sizes are in pixels of the SVG. The PNG has twice as many.
width = 720
longer_than(n) = sum [d = 1:|device|] strlen(device[d]) > n
key_columns = longer_than(40) ? 1 : longer_than(26) ? 2 : 3
top = 44 + 20 * ((|device| + key_columns - 1) / key_columns)
bottom = 68

set encoding utf8
set border 3 linecolor rgb '#999999'
set tics nomirror out scale 0.5 textcolor rgb ink
set style line 100 linecolor rgb '#e2e2e2' linewidth 1 dashtype solid
unset key

load ARG1.'/'.ARG2.'.gp'

set tmargin at screen 1 - 1.0 * top / height
set bmargin at screen 1.0 * bottom / height
set label heading at screen 0.02, screen 1 - 18.0 / height left font ',15' textcolor rgb ink
key_x(d) = 0.02 + 0.98 / key_columns * ((d - 1) % key_columns)
key_y(d) = 1 - (42.0 + 20 * ((d - 1) / key_columns)) / height
do for [d = 1:|device|] {
    set object rectangle from screen key_x(d), key_y(d) - 6.0 / height \
        to screen key_x(d) + 12.0 / width, key_y(d) + 6.0 / height \
        noclip fillcolor rgb colour(d) fillstyle solid 1 noborder
    set label device[d] at screen key_x(d) + 18.0 / width, key_y(d) left textcolor rgb ink
}

# Names are shown as they are, so enhanced text stays off.
do for [suffix in ARG4] {
    if (suffix eq 'svg') {
        set terminal svg size width, height dynamic noenhanced font 'sans-serif,13' background 'white'
    } else {
        set terminal pngcairo size 2 * width, 2 * height noenhanced font 'sans,13' \
            fontscale 1.5 linewidth 2 pointscale 2 background 'white'
    }
    set output ARG3.'.'.suffix
    eval draw
    unset output
}
