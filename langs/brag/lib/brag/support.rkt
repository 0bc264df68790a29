#lang racket/base
(require racket/string brag/private/tokens
         br-parser-tools/lex (prefix-in : br-parser-tools/lex-sre))
(provide (all-from-out br-parser-tools/lex br-parser-tools/lex-sre)
         token (struct-out token-struct) (struct-out exn:fail:parsing)
         from/stop-before from/to uc+lc trim-ends span
         apply-port-proc apply-tokenizer-maker apply-colorer
         (rename-out [start-pos lexeme-start] [end-pos lexeme-end]
                     [position-offset pos] [position-line line] [position-col col]
                     [apply-port-proc apply-lexer] [apply-tokenizer-maker apply-tokenizer]))

(define-lex-trans (from/stop-before stx)
  (syntax-case stx ()
    [(_ open close) #'(:: open (complement (:: any-string close any-string)))]))

(define-lex-trans (from/to stx)
  (syntax-case stx ()
    [(_ open close) #'(:: (from/stop-before open close) close)]))

(define-lex-trans (uc+lc stx)
  (syntax-case stx ()
    [(_ word ...)
     (let ([words (syntax->datum #'(word ...))])
       #`(:or #,@(map string-upcase words) #,@(map string-downcase words)))]))

(define (trim-ends left text right)
  (string-trim (string-trim text left #:right? #f) right #:left? #f))

(define (span start end)
  (abs (- (position-offset end) (position-offset start))))

(define (open input)
  (define port (if (string? input) (open-input-string input) input))
  (when (string? input) (port-count-lines! port))
  port)

(define (collect next last?)
  (let loop ([results '()])
    (define result (next))
    (if (last? result) (reverse results) (loop (cons result results)))))

(define (apply-port-proc proc [input (current-input-port)])
  (define port (open input))
  (collect (λ () (proc port)) eof-object?))

(define (apply-tokenizer-maker maker [input (current-input-port)])
  (collect (maker (open input))
           (λ (t) (or (eof-object? (unwrap t)) (void? (unwrap t))))))

(define (apply-colorer colorer input)
  (define port (open input))
  (collect (λ () (call-with-values (λ () (colorer port)) list))
           (λ (results) (or (eof-object? (car results)) (eq? (cadr results) 'eof)))))
