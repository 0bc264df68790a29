#lang minic
// New statements: a loop that binds the caller's name, and a check that returns from the caller.
$$[Stmt] EACH (Ident[char] c $ Expr[char *] text $ Stmt body)
  for (char *at = $$$text; *at; at++) { char $$$c = *at; $$$body }
$$[Stmt] REQUIRE (Expr[int] tests ...) { if (!$$$tests) return -1; ... }

int parse(char *digits) {
  int value = 0;
  $EACH(digit $ digits $ {
    if (digit == '_') continue;
    $REQUIRE(digit >= '0' $ digit <= '9' $ value < 100000000);
    value = value * 10 + digit - '0';
  });
  return value;
}

int main() { printf("%d %d\n", parse("1_024"), parse("12a")); }
