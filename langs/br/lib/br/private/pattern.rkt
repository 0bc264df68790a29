#lang racket/base
;; The dialect's patterns, in which case tells a variable from a literal.
(provide syntax-flatten pattern-clauses)

(define (syntax-flatten stx)
  (define (add-items items leaves)
    (cond [(null? items) leaves]
          [(pair? items) (add-items (cdr items) (add (car items) leaves))]
          [(null? (unwrap items)) leaves]
          [else (add items leaves)]))
  (define (add stx leaves)
    (if (pair? (unwrap stx)) (add-items (unwrap stx) leaves) (cons stx leaves)))
  (reverse (add stx '())))

(define (unwrap stx) (if (syntax? stx) (syntax-e stx) stx))

(define (variable? id)
  (define name (symbol->string (syntax-e id)))
  (and (for/or ([c (in-string name)]) (char<=? #\A c #\Z))
       (not (for/or ([c (in-string name)]) (char-lower-case? c)))))

(define (literals pattern)
  (apply append
         (for/list ([leaf (in-list (syntax-flatten pattern))])
           (cond [(vector? (syntax-e leaf)) (literals (vector->list (syntax-e leaf)))]
                 [(or (not (identifier? leaf)) (memq (syntax-e leaf) '(_ ...)) (variable? leaf)) '()]
                 [else (list leaf)]))))

;; The literals and clauses for a `syntax-case` that does what `clauses` of `form` say, and
;; evaluates `otherwise` if none applies.
(define (pattern-clauses form clauses otherwise)
  (let loop ([clauses (syntax->list clauses)] [patterns '()] [done '()])
    (define (finish last) #`(#,(literals (datum->syntax #f patterns)) #,@(reverse done) [_ #,last]))
    (syntax-case (if (null? clauses) #'#f (car clauses)) ()
      [_ (null? clauses) (finish otherwise)]
      [(head body0 body ...)
       (eq? (syntax-e #'head) 'else)
       (if (null? (cdr clauses))
           (finish #'(let () body0 body ...))
           (raise-syntax-error #f "`else` must be the last clause" form (car clauses)))]
      [(pattern body0 body ...)
       (loop (cdr clauses) (cons #'pattern patterns) (cons #'[pattern (let () body0 body ...)] done))]
      [_ (raise-syntax-error #f "expected a pattern and a body" form (car clauses))])))
