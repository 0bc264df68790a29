#lang racket/base
;; Makes procedures out of others.

(require racket/private/check)

(provide identity const thunk thunk* negate conjoin disjoin curry curryr
         normalize-arity normalized-arity? arity=? arity-includes?)

(define (identity value) value)

(define (const value)
  (make-keyword-procedure (lambda (keywords arguments . _) value)
                          (let ([const (lambda _ value)]) const)))

(define-syntax-rule (thunk body0 body ...)
  (lambda () body0 body ...))

(define (ignoring-arguments produce)
  (make-keyword-procedure (lambda (keywords arguments . _) (produce))))

(define-syntax-rule (thunk* body0 body ...)
  (ignoring-arguments (lambda () body0 body ...)))

;; A procedure of any arguments, whose `body` can pass them all to another with `call`.
(define-syntax-rule (forwarding name (call) body)
  (make-keyword-procedure
   (lambda (keywords arguments . positional)
     (let ([call (lambda (f) (keyword-apply f keywords arguments positional))]) body))
   (let ([name (case-lambda
                 [(argument) (let ([call (lambda (f) (f argument))]) body)]
                 [positional (let ([call (lambda (f) (apply f positional))]) body)])])
     name)))

(define (negate f)
  (check 'negate procedure? f)
  (define-values (required allowed) (procedure-keywords f))
  (if (and (eqv? (procedure-arity f) 1) (null? allowed))
      (lambda (argument) (not (f argument)))
      (procedure-reduce-keyword-arity (forwarding negated (call) (not (call f)))
                                      (procedure-arity f) required allowed)))

(define (conjoin . tests)
  (for ([test (in-list tests)]) (check 'conjoin procedure? test))
  (forwarding conjoined (call) (andmap call tests)))

(define (disjoin . tests)
  (for ([test (in-list tests)]) (check 'disjoin procedure? test))
  (forwarding disjoined (call) (ormap call tests)))

;; The first application waits unless `f` could take no more. Later ones wait only if it must.
(define (make-curry who join)
  (define (start f keywords arguments positional)
    (check who procedure? f)
    (define mask (procedure-arity-mask f))
    (define-values (required allowed) (procedure-keywords f))
    (define name
      (let ([base (object-name f)])
        (if base (string->symbol (format "curried:~a" base)) 'curried)))
    (define (proceed named positional first?)
      (define counts (arithmetic-shift mask (- (length positional))))
      (define (has? keyword) (assq keyword named))
      (cond [(and (not (zero? counts))
                  (not (if first?
                           (and (= counts 1) allowed (andmap has? allowed))
                           (and (odd? counts) (andmap has? required)))))
             (waiting named positional #f)]
            [(null? named) (apply f positional)]
            [else
             (define sorted (sort named keyword<? #:key car))
             (keyword-apply f (map car sorted) (map cdr sorted) positional)]))
    (define (waiting named positional first?)
      (define (plain . more) (proceed named (join positional more) first?))
      (procedure-rename
       (if (null? allowed)
           plain
           (make-keyword-procedure
            (lambda (keywords arguments . more)
              (proceed (append (map cons keywords arguments) named) (join positional more) first?))
            plain))
       name))
    (if (and (null? keywords) (null? positional))
        (waiting '() '() #t)
        (proceed (map cons keywords arguments) positional #t)))
  (procedure-rename
   (make-keyword-procedure
    (lambda (keywords arguments f . positional) (start f keywords arguments positional)))
   who))

(define curry (make-curry 'curry append))
(define curryr (make-curry 'curryr (lambda (earlier later) (append later earlier))))

(define (arity->mask who arity)
  (check who procedure-arity? arity)
  (for/fold ([mask 0]) ([part (in-list (if (list? arity) arity (list arity)))])
    (bitwise-ior mask (if (integer? part)
                          (arithmetic-shift 1 part)
                          (arithmetic-shift -1 (arity-at-least-value part))))))

(define (normalize-arity arity)
  (define mask (arity->mask 'normalize-arity arity))
  (define parts
    (append (for/list ([count (in-range (integer-length mask))] #:when (bitwise-bit-set? mask count))
              count)
            (if (negative? mask) (list (arity-at-least (integer-length mask))) '())))
  (if (= (length parts) 1) (car parts) parts))

(define (normalized-arity? value)
  (and (procedure-arity? value) (equal? value (normalize-arity value))))

(define (arity=? a b)
  (= (arity->mask 'arity=? a) (arity->mask 'arity=? b)))

(define (arity-includes? whole part)
  (define mask (arity->mask 'arity-includes? part))
  (= mask (bitwise-and mask (arity->mask 'arity-includes? whole))))
