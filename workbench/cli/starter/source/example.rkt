#lang starter
# Each expression prints its value.
let side = 12;
let area(width, height) = width * height;

area(side, side + 1) / 2;
(1 + 2) * -3;
