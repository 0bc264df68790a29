// The preprocessor pastes text, so operators regroup: this prints 7 100.
#include <stdio.h>
#define SQUARE(e) e * e

int main() {
  int x = 3;
  printf("%d %d\n", SQUARE(x + 1), 100 / SQUARE(5));
}
