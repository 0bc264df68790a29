#lang minic
// Arrays of bytes: the sieve of Eratosthenes.
#include <stdio.h>

char composite[4000001];

int count_primes(int limit) {
  int count = 0;
  for (int i = 2; i <= limit; i++) composite[i] = 0;
  for (int i = 2; i <= limit; i++) {
    if (composite[i]) continue;
    count++;
    for (int j = i + i; j <= limit; j += i) composite[j] = 1;
  }
  return count;
}

int main() {
  int total = 0;
  for (int round = 0; round < 10; round++) total += count_primes(4000000 - round * 1000);
  printf("%d\n", total);
}
