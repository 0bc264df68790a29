#lang minic
// Doubles in arrays of two dimensions: products of matrices.
#include <stdio.h>

double a[200][200], b[200][200], c[200][200];

void multiply(double x[][200], double y[][200], double product[][200], int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += x[i][k] * y[k][j];
      product[i][j] = sum / n;
    }
}

int main() {
  for (int i = 0; i < 200; i++)
    for (int j = 0; j < 200; j++) {
      a[i][j] = (i * j % 7) / 3.0;
      b[i][j] = (i + j) % 5 * 0.5;
    }
  for (int round = 0; round < 6; round++) {
    multiply(a, b, c, 200);
    multiply(c, b, a, 200);
  }
  double trace = 0;
  for (int i = 0; i < 200; i++) trace += a[i][i];
  printf("%.6f\n", trace);
}
