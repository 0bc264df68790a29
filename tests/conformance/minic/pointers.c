#lang minic
int cells[3][2] = {{1, 2}, {3, 4}, {5, 6}};
int *cursor;
int (*row_after(int (*row)[2]))[2] { return row + 1; }
void advance(int *p, int **out) { int **self = &p; ++*self; *out = p; }
double halve(double x) { double *p = &x; *p /= 2; return x; }
int main() {
  int (*row)[2] = row_after(cells);
  printf("%d %d %d\n", (*row)[1], row - cells, row[-1][1]);
  int *p = cells[0] + 100, *q;   // arithmetic may leave the variable
  p -= 98;
  advance(p, &cursor);
  printf("%d %d %d %d\n", *p, *cursor, 1[p], cursor > p);
  q = p = cursor--;
  printf("%d %d %d %d\n", *q, *cursor, q == p, q != 0);
  p = cells[0];
  p = cells[1] + *p;
  int *pair[2] = {p, q}, **walk = pair;
  *walk++ += 1;
  printf("%d %d ", *pair[0], *(*walk)--);
  printf("%d\n", **walk);
  printf("%d %d %g\n", *(p ? q : 0), *(p++, p), halve(3));
  char c = 127, *to = &c;
  printf("%d ", ++*to);
  printf("%d ", *to -= 1);
  printf("%d\n", c *= 0.5);
}
