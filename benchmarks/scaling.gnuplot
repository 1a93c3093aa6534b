# From the repository's root: gnuplot benchmarks/scaling.gnuplot
set terminal svg size 1080, 340 font "sans-serif,12" background "white"
set output "docs/images/scaling.svg"
set multiplot layout 1, 3
set logscale xy
set grid linecolor "#d0d0d0"
set border 3
set tics nomirror
set xlabel "Copies"
set xrange [70:50000]
set key top left reverse Left
rows(name) = sprintf("< grep '^%s' benchmarks/scaling.tsv", name)
do for [column = 3:5] {
    set title word('"Update, ms" "Frame, ms" "Memory, MB"', column - 2)
    plot rows("embree_instances_cpu") using 2:column with linespoints pointtype 5 linecolor "#888888" title "Embree, CPU", \
         rows("tetray_cpu") using 2:column with linespoints pointtype 7 linecolor "#1f6fb4" title "Tetray, CPU", \
         rows("tetray_cuda") using 2:column with linespoints pointtype 9 linecolor "#2a9d4a" title "Tetray, H100"
    unset key
}
