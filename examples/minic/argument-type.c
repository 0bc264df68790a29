#lang minic
// An argument of the wrong type is an error, at the argument. Compare preprocessor/argument-type.c.
$$[Stmt] SWAP (Expr[int] a $ Expr[int] b) { int tmp = $$$a; $$$a = $$$b; $$$b = tmp; }

int main() {
  double low = 1.5, high = 2.5;
  $SWAP(low $ high);
  printf("%g %g\n", low, high);
}
