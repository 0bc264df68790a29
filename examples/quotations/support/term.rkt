#lang racket/base
;; <:term< lambda x.x ^f >> is a lambda term as data, in which ^f is the Racket variable f.
;; The reader of `#lang lambda` does the parsing.

(require quotations (for-syntax racket/base racket/string))
(provide term)

(begin-for-syntax
  ;; A space stands in for each caret, so that every position stays as it was.
  (define (read-term text)
    (define port (open-input-string (string-append "#lang lambda " (string-replace text "^" " "))))
    (parameterize ([read-accept-reader #t])
      (read-syntax 'term port)))

  ;; `list` both builds and matches, so one expander serves for expressions and for patterns.
  (define (tree . parts) #`(list #,@parts))

  (define (expand-term text)
    (define characters (syntax-e text))
    ;; Position 1 is the space after the language's name.
    (define (offset part) (- (syntax-position part) 2))
    (define (antiquoted? name) (and (> (offset name) 0) (eq? (string-ref characters (- (offset name) 1)) #\^)))
    (define (placed name)
      (define lines (string-split (substring characters 0 (offset name)) "\n" #:trim? #f))
      (define column (+ (string-length (car (reverse lines))) (if (null? (cdr lines)) (syntax-column text) 0)))
      (datum->syntax text (syntax-e name)
                     (vector (syntax-source text) (+ (syntax-line text) (length lines) -1) column
                             (+ (syntax-position text) (offset name)) (syntax-span name))))
    (define (convert part)
      (syntax-case* part (module #%module-begin lambda:print lambda:apply lambda:function)
        (λ (a b) (eq? (syntax-e a) (syntax-e b)))
        [(module _ _ body) (convert #'body)]
        [(#%module-begin body) (convert #'body)]
        [(lambda:print body) (convert #'body)]
        [(lambda:apply f a) (tree #''call (convert #'f) (convert #'a))]
        [(lambda:function () body) (convert #'body)]
        [(lambda:function (x y ...) body) (tree #''function #''x (convert #'(lambda:function (y ...) body)))]
        [name (identifier? #'name) (if (antiquoted? #'name) (placed #'name) #''name)]
        [_ (raise-syntax-error 'term "expected one term of names, functions and applications" text)]))
    (convert (read-term characters))))

(define-quotation term expand-term expand-term)
