#lang minic
int calls;
int area(int width, int height) { calls++; return width * height; }
double half(double x) { return x / 2; }
char next(char c) { return c + 1; }
void report() { printf("%d calls\n", calls); }
int first(int *p) { return *p; }
int main() { printf("only when it is run\n"); }
