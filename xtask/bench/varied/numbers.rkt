#lang reader "infix.rkt"
# Number theory in a language that a source file defines.
fun gcd(a, b) = if b == 0 then a else gcd(b, a % b);
fun totient(n, k, count) = if k > n then count
  else totient(n, k + 1, count + (if gcd(n, k) == 1 then 1 else 0));
fun totients(n) = if n == 0 then 0 else totient(n, 1, 0) + totients(n - 1);
fun power(b, e, m) = if e == 0 then 1
  else (if e % 2 == 1 then b else 1) * power(b * b % m, e / 2, m) % m;
fun liars(n, count) = if n < 3 then count
  else liars(n - 1, count + (if power(2, n - 1, n) == 1 then 1 else 0));
fun ackermann(m, n) = if m == 0 then n + 1
  else if n == 0 then ackermann(m - 1, 1) else ackermann(m - 1, ackermann(m, n - 1));
check totients(3000);
check liars(1000000, 0);
check ackermann(3, 10);
