#lang minic
// A switch in a loop: a stack machine that counts the steps of Collatz sequences.
#include <stdio.h>

int code[] = {
    1, 0, 0, 1, 5, 9, 33,                 //  0: if n is 1, go to 33
    1, 1, 0, 1, 3, 2, 1,                  //  7: count a step
    1, 0, 0, 2, 7, 9, 36,                 // 14: if n is even, go to 36
    1, 0, 0, 3, 4, 0, 1, 3, 2, 0, 8, 0,   // 21: n = 3n + 1
    1, 1, 10,                             // 33: give the count
    1, 0, 0, 2, 6, 2, 0, 8, 0,            // 36: n = n / 2
};

int run(int start) {
  int stack[8], slots[2] = {start, 0};
  int *top = stack, pc = 0;
  for (;;) {
    switch (code[pc++]) {
      case 0: *top++ = code[pc++]; break;
      case 1: *top++ = slots[code[pc++]]; break;
      case 2: slots[code[pc++]] = *--top; break;
      case 3: top--; top[-1] += *top; break;
      case 4: top--; top[-1] *= *top; break;
      case 5: top--; top[-1] -= *top; break;
      case 6: top--; top[-1] /= *top; break;
      case 7: top--; top[-1] %= *top; break;
      case 8: pc = code[pc]; break;
      case 9: pc = *--top ? pc + 1 : code[pc]; break;
      default: return *--top;
    }
  }
}

int main() {
  int steps = 0;
  for (int start = 1; start < 40000; start++) steps += run(start);
  printf("%d\n", steps);
}
