#lang racket/base
;; <:term< lambda x.x ^f >> is a lambda term as data, in which ^f is the Racket variable f.
;; The reader of `#lang lambda` does the parsing.

(require quotations (for-syntax racket/base racket/string quotations/expander))
(provide term)

(begin-for-syntax
  ;; `list` both builds and matches, so one expander serves for expressions and for patterns.
  (define (tree . parts) #`(list #,@parts))

  (define (expand-term text)
    (define (antiquoted? name)
      (define offset (- (syntax-position name) (syntax-position text)))
      (and (> offset 0) (eq? (string-ref (syntax-e text) (- offset 1)) #\^)))
    (define (convert part)
      (syntax-case* part (lambda:print lambda:apply lambda:function)
        (λ (a b) (eq? (syntax-e a) (syntax-e b)))
        [((lambda:print body)) (convert #'body)]
        [(lambda:apply f a) (tree #''call (convert #'f) (convert #'a))]
        [(lambda:function () body) (convert #'body)]
        [(lambda:function (x y ...) body) (tree #''function #''x (convert #'(lambda:function (y ...) body)))]
        [name (identifier? #'name) (if (antiquoted? #'name) (datum->syntax text (syntax-e #'name) #'name) #''name)]
        [_ (raise-syntax-error 'term "expected one term of names, functions and applications" (if (syntax? part) part text))]))
    ;; A space stands in for each caret, so that every place stays as it was.
    (convert (read-quotation 'lambda text (string-replace (syntax-e text) "^" " ")))))

(define-quotation term expand-term expand-term)
