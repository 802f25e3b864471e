image: floor.pgm
resolution: 0.1
origin: [-1.0, -0.5, 0.1]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
