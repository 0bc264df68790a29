#lang minic
// Each name means what it does where it is written. Compare preprocessor/capture.c.
int limit = 10;
$$[Stmt] SWAP (Expr[int] a $ Expr[int] b) { int tmp = $$$a; $$$a = $$$b; $$$b = tmp; }
$$[Expr] FITS (Expr[int] n) $$$n < limit

int main() {
  int other = 1, tmp = 2, limit = 0;
  $SWAP(other $ tmp);
  printf("%d %d %d\n", other, tmp, $FITS(5));
}
