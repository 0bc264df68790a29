#lang minic
int main() {
  double zero = 0;
  printf("[%+05d] [%-+5d] [%.3d] [%5.0d] [%08x] [%3c] [%-3c]\n", 7, 7, -7, 0, 255, 'a', 'b' + 256);
  printf("[%.0f] [%.0f] [%+.1e] [%010.2f] [%-8g] [%.0g]\n", 0.5, 1.5, 99.99, -3.14159, 1e-5, 25.0);
  printf("%g %g %g %g %.10g %g\n", 100000.0, 999999.5, 0.0001, -zero, 1 / 3.0, 1e100);
  printf("[%f] [%05g] [%+e]\n", 1 / zero, -1 / zero, 1e999);
  char unended[2] = "hi";
  printf(" %d\n", printf("[%.2s] [%-4.1s]", unended, unended));
  printf(" %d\n", putchar('x' + 512));
}
