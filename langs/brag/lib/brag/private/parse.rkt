#lang racket/base
;; The procedures and the macro that a grammar's module exports.
(require brag/private/tokens (except-in parser-tools/private/tokens make-token))
(provide token-types parser rule-parser-macro)

(define token-types
  (list struct:token-struct struct:token struct:srcloc-token struct:position-token))

;; `run` is the primitive that parses a list of tokens, into syntax unless `datum?`.
(define (parser run grammar rule datum?)
  (define parse
    (case-lambda
      [(tokens) (parse 'unknown tokens)]
      [(source tokens) (run grammar rule (draw tokens) source datum? fail)]))
  parse)

(define (ends-input? t)
  (define inner (unwrap t))
  (define type
    (cond [(token-struct? inner) (and (not (token-struct-skip? inner)) (token-struct-type inner))]
          [(token? inner) (token-name inner)]
          [else inner]))
  (or (eof-object? type) (void? type) (eq? type 'EOF)))

;; A list of the tokens, at least up to one that ends the input.
(define (draw tokens)
  (cond
    [(list? tokens) tokens]
    [(procedure? tokens)
     (let loop ([drawn '()])
       (define t (tokens))
       (if (ends-input? t) (reverse drawn) (loop (cons t drawn))))]
    [(sequence? tokens) (for/list ([t tokens] #:break (ends-input? t)) t)]
    [else (raise-argument-error 'parse "(or/c sequence? (-> any/c))" tokens)]))

(define (fail message location)
  (raise (exn:fail:parsing message (current-continuation-marks) (list location))))

(define ((rule-parser-macro run grammar rules) stx)
  (syntax-case stx ()
    [(_ name)
     (let ([later (memq (syntax-e #'name) rules)])
       (unless later
         (raise-syntax-error #f (format "the grammar has no rule `~a`" (syntax->datum #'name))
                             stx #'name))
       #`(parser #,run #,grammar #,(- (length rules) (length later)) #f))]))
