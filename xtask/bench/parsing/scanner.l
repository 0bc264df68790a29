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
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void) {
    long count = 0;
    yyin = fopen("input", "r");
    double start = now();
    while (yylex()) count++;
    printf("%ld %f\n", count, now() - start);
}
