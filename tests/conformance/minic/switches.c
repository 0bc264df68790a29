#lang minic
int classify(int n) {
  switch (n) {
    int skipped = 9, row[2] = {8, 8};
    printf("never\n");
  default: n = -n;
  case 1: case 2: skipped++;
    int later[2][2] = {{1}, {2, 3}};
  case 'a':
    if (n == 2) break;
    return skipped + row[1] + later[1][1] * 10;
  case -2147483647 - 1:
    for (;;) switch (n++ & 3) { case 3: return n; case 0: continue; default: break; }
  }
  return 100;
}
int main() {
  printf("%d %d %d %d %d\n", classify(1), classify(2), classify(97), classify(7), classify(1 << 31));
  for (int i = 0; i < 4; i++) {
    switch (i) { case 1: continue; case 2: break; }
    printf("%d", i);
  }
  switch (0) {}
  switch ((char)300) { case 44: printf(" wrapped\n"); }
}
