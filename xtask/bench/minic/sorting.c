#lang minic
// Pointers that move: quicksort, on numbers from a generator with a global seed.
#include <stdio.h>

int seed = 1;
int numbers[500000];

int next() {
  seed = seed * 1103515245 + 12345;
  return seed >> 8 & 0xfffff;
}

void swap(int *a, int *b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

void sort(int *first, int *last) {
  while (first < last) {
    int pivot = first[(last - first) / 2];
    int *low = first, *high = last;
    while (low <= high) {
      while (*low < pivot) low++;
      while (*high > pivot) high--;
      if (low <= high) swap(low++, high--);
    }
    sort(first, high);
    first = low;
  }
}

int main() {
  int digest = 0;
  for (int round = 0; round < 4; round++) {
    for (int i = 1; i < 500000; i++) numbers[i] = next();
    sort(numbers + 1, numbers + 499999);
    for (int i = 1; i < 500000; i += 997) digest = digest * 31 + numbers[i];
  }
  printf("%d\n", digest);
}
