# Rewrites a shared shader for a C++ compiler. Line numbers stay, but for the one that is added at the top.
1i #pragma once
# Literals are floats.
s/\b([0-9]+\.[0-9]*(e-?[0-9]+)?|[0-9]+e-?[0-9]+)/\1F/g
# Parameters that are written to become references, and so do large ones that are only read.
s/\b(inout|out) (\w+) /\2 \&/g
s/([(]|, )(Surface|LightRow|Texels) (\w+[,)])/\1const \2 \&\3/g
s/, (Surface|LightRow|Texels) (\w+[,)])/, const \1 \&\2/g
# Single components. There are no swizzles.
s/\.[xr]\b/.lanes[0]/g
s/\.[yg]\b/.lanes[1]/g
s/\.[zb]\b/.lanes[2]/g
s/\.[wa]\b/.lanes[3]/g
s/^const /static const /
