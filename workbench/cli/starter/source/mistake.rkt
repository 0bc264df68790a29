#lang starter
let side = 12;
sdie * 2;
