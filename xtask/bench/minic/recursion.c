#lang minic
// Calls: Fibonacci numbers, and the placing of queens.
#include <stdio.h>

int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int is_safe(int *columns, int row, int column) {
  for (int other = 0; other < row; other++) {
    int gap = columns[other] - column;
    if (gap == 0 || gap == row - other || gap == other - row) return 0;
  }
  return 1;
}

int place(int *columns, int row, int size) {
  if (row == size) return 1;
  int ways = 0;
  for (int column = 0; column < size; column++)
    if (is_safe(columns, row, column)) {
      columns[row] = column;
      ways += place(columns, row + 1, size);
    }
  return ways;
}

int main() {
  int columns[11];
  printf("%d %d\n", fib(36), place(columns, 0, 11));
}
