#lang racket/base
;; The whole match cannot be referred back to.
(regexp-match #px"a\\0" "aa")
(regexp-match #px"(a)(?:\\0|b)" "aab")
;; In a byte pattern, a category matches the UTF-8 of one character.
(regexp-match (byte-pregexp #"\\p{Ll}+") "ABcλdE")
(regexp-match (byte-pregexp #"\\P{Ll}") "cΛd")
(regexp-match (byte-pregexp #"\\p{Zl}") "a\u2028b")
(regexp-match (byte-pregexp #"\\p{Lu}") #"\316a\377")
