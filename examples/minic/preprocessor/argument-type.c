// The macro was written for integers, and cuts a double short in silence: this prints 2.5 1.
#include <stdio.h>
#define SWAP(a, b) do { int tmp = a; a = b; b = tmp; } while (0)

int main() {
  double low = 1.5, high = 2.5;
  SWAP(low, high);
  printf("%g %g\n", low, high);
}
