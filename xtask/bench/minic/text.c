#lang minic
// Strings, small local arrays and results through pointers: edit distances between words.
#include <stdio.h>

char *syllables[] = {"ka", "ri", "tomo", "ne", "shi", "ba", "ur", "len"};

void divide(int n, int by, int *quotient, int *remainder) {
  *quotient = n / by;
  *remainder = n % by;
}

char *append(char *end, char *text) {
  while ((*end = *text++)) end++;
  return end;
}

int spell(int n, char *word) {
  char *end = word;
  do {
    int digit;
    divide(n, 8, &n, &digit);
    end = append(end, syllables[digit]);
  } while (n);
  return end - word;
}

int least(int a, int b) { return a < b ? a : b; }

int distance(int first, int second) {
  char a[32], b[32];
  int row[32], height = spell(first, a), width = spell(second, b);
  for (int j = 0; j <= width; j++) row[j] = j;
  for (int i = 1; i <= height; i++) {
    int corner = row[0]++;
    for (int j = 1; j <= width; j++) {
      int best = least(least(row[j], row[j - 1]) + 1, corner + (a[i - 1] != b[j - 1]));
      corner = row[j];
      row[j] = best;
    }
  }
  return row[width];
}

int main() {
  int total = 0;
  for (int i = 0; i < 250000; i++) total += distance(i * 7, i * 3 + 1);
  printf("%d\n", total);
}
