#lang minic
$$[Expr] DOUBLE (Expr[int] n) 2 * $$$n
$$[Expr] NOTHING () 0
$$[Expr] ROW () "%d:%d "
$$[Expr] FIRST (Expr[int] x $ Expr[int] more ...) ($$$x + $$$more ...)
$$[Stmt] COUNTDOWN (IntegerLiteral[int] n) {
  int steps[$DOUBLE($$$n) - 1] = {1, 2, 3};
  int *none = $NOTHING();
  $FIRST(steps[1]) = 7;
  printf($ROW(), sizeof steps, steps[1] + !none);
}
$$[Stmt] NAME (Expr[int] x $ IntegerLiteral[int] options ...)
  switch ($$$x) {
    case $$$options: { printf("is %d\n", $$$options); break; } ...
    default: printf("none\n");
  }
$$[Expr] WIDTH (Expr[int *] p) sizeof $$$p
int table[$DOUBLE(2)] = {$DOUBLE(1 + 2)};
int main() {
  $COUNTDOWN(2); $COUNTDOWN(0x10);
  $NAME(table[0] $ 5 $ 6 $ 7);
  $NAME(1);
  switch (4) case $DOUBLE(2): printf("%d %d\n", sizeof table, $WIDTH(table));
}
