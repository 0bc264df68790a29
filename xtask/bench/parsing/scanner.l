%option noyywrap
%{
#include <time.h>
%}
%%
[ \t\n]+            return 1;
true|false|null     return 2;
[][{}:,]            return 3;
[0-9]+(\.[0-9]+)?   return 4;
\"[^"\n]*\"         return 5;
[a-z]+              return 6;
%%
int main(void) {
    long count = 0;
    yyin = fopen("input", "r");
    clock_t start = clock();
    while (yylex()) count++;
    printf("%ld %f\n", count, (double)(clock() - start) / CLOCKS_PER_SEC);
}
