#lang minic
// Integers in variables: checksums, greatest common divisors and counts of bits.
#include <stdio.h>

int crc(int state, int byte) {
  state ^= byte;
  for (int bit = 0; bit < 8; bit++) state = (state >> 1 & 0x7fffffff) ^ (-(state & 1) & -306674912);
  return state;
}

int gcd(int a, int b) {
  while (b) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

int ones(int n) {
  int count = 0;
  for (; n; n &= n - 1) count++;
  return count;
}

int main() {
  int state = -1, total = 0;
  for (int i = 1; i < 3000000; i++) {
    state = crc(state, i & 255);
    total += gcd(i, state & 0xffff) + ones(state);
  }
  printf("%x %d\n", state, total);
}
