#lang infix
let factorial(n) = if n < 2 then 1 else n * factorial(n - 1);
let hypotenuse(a, b) = sqrt(a ^ 2 + b ^ 2);

1 + 2 * 3 - 4;      # * binds tighter than + and -
2 ^ 3 ^ 2;          # ^ groups to the right
-2 ^ 2;             # and binds tighter than negation
hypotenuse(3, 4) == 5;
factorial(20) / factorial(22);
