#lang minic
int n;
int bump() { return ++n; }
int pair(int a, int b) { return a * 10 + b; }
int main() {
  int x = 1, a[3] = {10, 20, 30}, b[1] = {7}, *p = a;
  printf("%d ", x + (x = 5) + x);
  printf("%d ", pair(x++, x++));
  printf("%d ", n + bump() * 10 + n);
  n += bump();
  a[x = 0] = ++x;
  printf("%d %d ", n, a[0]);
  printf("%d ", p[(p = b, 1)]);
  printf("%d\n", (p = a, 2)[p]);
}
