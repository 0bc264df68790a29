#lang minic
int flat[2][3] = {1, 2, 3, 4};
int sparse[] = {[4] = 1, 2, [1] = 3};
int cells[3][2] = {[1][1] = 5, 6, [1][0] = 4};
char words[][4] = {"ab", "cdef", {'g'}};
char *names[] = {"x" "y", 0, words[0] + 1};
int *middle = &flat[1][0] - 1, braced = {9};
double ratio = 1 / 4 + 1 / 4.0;
char wrapped = 200;
void show(int *p, int n) { while (n--) printf("%d ", *p++); putchar('\n'); }
int main() {
  show(flat[0], 6);
  show(sparse, sizeof sparse / sizeof *sparse);
  show(&cells[0][0], 6);
  printf("%s %.4s %s %d\n", words[0], words[1], words[2], sizeof words);
  printf("%s %d %s %d %d %g %d\n", names[0], !names[1], names[2], *middle, braced, ratio, wrapped);
  for (int pass = 0; pass < 2; pass++) {
    int fresh, row[2], self = self + 1;
    char text[8] = {"a\x42\103\
\"\\"};
    printf("%d %d %d %s\n", fresh++, row[1]++, self, text);
  }
}
