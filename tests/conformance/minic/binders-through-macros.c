#lang minic
int i = 100;
$$[Stmt] UPTO (Ident[int] i $ Expr[int] n $ Stmt body) for (int $$$i = 0; $$$i < $$$n; $$$i++) $$$body
$$[Stmt] SQUARE (Ident[int] x $ Ident[int] y $ Expr[int] n $ Stmt body)
  $UPTO($$$x $ $$$n $ $UPTO($$$y $ $$$n $ $$$body))
// The body's own i is the global, even when the binder is called i too.
$$[Stmt] BESIDE (Ident[int] v $ Stmt body) { int $$$v = 1; printf("%d ", i); $$$body }
$$[Stmt] THRICE (Stmt body) $UPTO(i $ 3 $ $$$body)
$$[Stmt] WITH (Decl[int] d $ Stmt body) { $$$d; $$$body printf("then %d\n", $$$d); }
$$[Stmt] AGAIN (Decl[int] d $ Stmt body) $WITH($$$d $ { $$$body $$$d *= 2; })
$$[Stmt] FILLED (Ident[int[3]] a $ Expr[int] v $ Stmt body) { int $$$a[] = {$$$v, $$$v, $$$v}; $$$body }
int main() {
  $SQUARE(i $ j $ 2 $ printf("%d%d ", i, j););
  $BESIDE(i $ printf("%d\n", i););
  $THRICE(printf("%d ", i););
  $AGAIN(int n = i + 1 $ n++;);
  $FILLED(row $ i $ printf("%d %d\n", row[2], sizeof row););
  $$[Expr] OUTER () i;
  int i = 5;   // declared in the macro's block, but after it
  printf("%d %d\n", $OUTER(), i);
}
