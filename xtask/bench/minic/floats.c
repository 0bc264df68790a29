#lang minic
// Doubles in variables: the Mandelbrot set, and square roots by iteration.
#include <stdio.h>

double total;

int escape_time(double x, double y) {
  double re = 0, im = 0;
  int steps = 0;
  while (steps < 200 && re * re + im * im <= 4) {
    double next = re * re - im * im + x;
    im = 2 * re * im + y;
    re = next;
    steps++;
  }
  return steps;
}

double root(double x) {
  double guess = x;
  for (int i = 0; i < 16; i++) guess = (guess + x / guess) / 2;
  return guess;
}

int main() {
  for (int row = 0; row < 700; row++)
    for (int column = 0; column < 700; column++)
      total += root(escape_time(column / 250.0 - 2, row / 300.0 - 1.2));
  printf("%.3f\n", total);
}
