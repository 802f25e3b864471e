image: flat-keepout.png
mode: trinary
resolution: 0.05
origin: [-3.2, -2.6, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
