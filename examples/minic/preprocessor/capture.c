// The macro's tmp captures the caller's, and the caller's limit the macro's: this prints 1 2 0.
#include <stdio.h>
int limit = 10;
#define SWAP(a, b) do { int tmp = a; a = b; b = tmp; } while (0)
#define FITS(n) ((n) < limit)

int main() {
  int other = 1, tmp = 2, limit = 0;
  SWAP(other, tmp);
  printf("%d %d %d\n", other, tmp, FITS(5));
}
