#lang minic
int remove(int index) { return index + 1; }
int abs(int n) { return n; }
void puts(char *text) { printf("[%s]", text); }
int EOF = 3, stdin = 4, _private = 5, malloc = 6, remove_1 = 7;
$$[Stmt] SAY (Expr[int] n) printf("%d\n", $$$n);
$$[Stmt] BOTH (Ident[int] x $ Stmt body) { int n = 1, $$$x = 2; $$$body $SAY(n) }
int late(int);
int main() {
  int linux = EOF + stdin + _private + malloc + remove_1;
  printf("plain\n");
  { int printf = abs(-2); $SAY(printf - -remove(linux)); }
  $BOTH(n $ $SAY(late(n)));
  puts("??/ é");
  int begin = 1, lambda = 2, quote = 3, void_ = 4, not = 5;
  $SAY(!begin + lambda + quote + void_ + not);
}
int late(int n) { return - -n; }
