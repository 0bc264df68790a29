#lang racket/base
(require parser-tools/lex (prefix-in : parser-tools/lex-sre) "timing.rkt")

(define-tokens valued (NUMBER STRING NAME))

(define next-token
  (lexer
   [(:+ (char-set " \t\n")) 'SPACE]
   [(:or "true" "false" "null") 'KEYWORD]
   [(char-set "[]{}:,") 'MARK]
   [(:: (:+ (:/ "09")) (:? (:: "." (:+ (:/ "09"))))) (token-NUMBER lexeme)]
   [(:: "\"" (:* (:~ "\"" "\n")) "\"") (token-STRING lexeme)]
   [(:+ (:/ "az")) (token-NAME lexeme)]))

(define in (open-input-file "input"))

(timed (λ () (let count ([total 0]) (if (eq? (next-token in) 'eof) total (count (+ total 1)))))
       values)
