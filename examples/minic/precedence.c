#lang minic
// Arguments and bodies are trees, and need no parentheses. Compare preprocessor/precedence.c.
$$[Expr] SQUARE (Expr[int] e) $$$e * $$$e

int main() {
  int x = 3;
  printf("%d %d\n", $SQUARE(x + 1), 100 / $SQUARE(5));
}
