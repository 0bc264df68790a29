#lang racket/kernel
;; Applies a procedure across one list, or across several in step.

(provide map for-each andmap ormap foldl foldr
         accepts? check-arity check-lists)

(define (accepts? procedure count)
  (and (procedure? procedure) (procedure-arity-includes? procedure count)))

;; The contract is the one that Racket shows for a procedure of `count` arguments.
(define (check-arity who procedure count)
  (unless (accepts? procedure count)
    (raise-argument-error who
                          (if (eq? count 1) "(any/c . -> . any/c)" "(any/c any/c . -> . any/c)")
                          procedure)))

(define (check-lists who procedure lists)
  (unless (procedure? procedure)
    (raise-argument-error who "procedure?" procedure))
  (let loop ([rest lists] [size #f])
    (when (pair? rest)
      (unless (list? (car rest))
        (raise-argument-error who "list?" (car rest)))
      (let ([other (length (car rest))])
        (unless (or (not size) (eq? size other))
          (raise-arguments-error who "all lists must have same size"
                                 "first list length" size
                                 "other list length" other
                                 "procedure" procedure))
        (loop (cdr rest) other))))
  (unless (procedure-arity-includes? procedure (length lists))
    (raise (exn:fail:contract (describe-mismatch who procedure lists)
                              (current-continuation-marks)))))

(define (describe-mismatch who procedure lists)
  (define arity (procedure-arity procedure))
  (define-values (keywords _) (procedure-keywords procedure))
  (define name (object-name procedure))
  (apply string-append
         (format "~a: argument mismatch;\n the given procedure" who)
         (if (pair? keywords)
             (format " expects keyword arguments\n  given procedure: ~a\n  required keywords:~a"
                     (or name 'unknown)
                     (apply string-append (each (lambda (it) (format " ~a" it)) keywords)))
             (format "'s expected number of arguments does not match the given number of lists~a~a~a"
                     (format "\n  given procedure: ~a" (or name "#<procedure>"))
                     (cond [(integer? arity) (format "\n  expected: ~a" arity)]
                           [(arity-at-least? arity)
                            (format "\n  expected: at least ~a" (arity-at-least-value arity))]
                           [else ""])
                     (format "\n  given: ~a" (length lists))))
         "\n  argument lists...: "
         (each (lambda (items) (format "\n   ~e" items)) lists)))

(define (each f items)
  (if (null? items) '() (cons (f (car items)) (each f (cdr items)))))

(define (each-two f left right)
  (if (null? left) '() (cons (f (car left) (car right)) (each-two f (cdr left) (cdr right)))))

;; Defines a procedure by its loops for one list and for several, behind the checks they share.
(define-syntax-rule (define-traversal (name f) [items one] [lists several])
  (define name
    (case-lambda
      [(f items)
       (unless (and (list? items) (procedure? f) (procedure-arity-includes? f 1))
         (check-lists 'name f (list items)))
       one]
      [(f first . others)
       (let ([lists (cons first others)])
         (check-lists 'name f lists)
         several)])))

(define-traversal (map f)
  [items (each f items)]
  [lists (if (null? (cddr lists))
             (each-two f (car lists) (cadr lists))
             (let loop ([lists lists])
               (if (null? (car lists))
                   '()
                   (cons (apply f (each car lists)) (loop (each cdr lists))))))])

(define-traversal (for-each f)
  [items (let loop ([items items])
           (unless (null? items)
             (f (car items))
             (loop (cdr items))))]
  [lists (let loop ([lists lists])
           (unless (null? (car lists))
             (apply f (each car lists))
             (loop (each cdr lists))))])

;; The call on the last items is in tail position.
(define-syntax-rule (define-search name connective)
  (define-traversal (name f)
    [items (if (null? items)
               (connective)
               (let loop ([items items])
                 (if (null? (cdr items))
                     (f (car items))
                     (connective (f (car items)) (loop (cdr items))))))]
    [lists (if (null? (car lists))
               (connective)
               (let loop ([lists lists])
                 (if (null? (cdar lists))
                     (apply f (each car lists))
                     (connective (apply f (each car lists)) (loop (each cdr lists))))))]))

(define-search andmap and)
(define-search ormap or)

(define (check-fold who f initial lists)
  (unless (procedure? f)
    (apply raise-argument-error who "procedure?" 0 f initial lists))
  (let loop ([rest lists] [position 2])
    (when (pair? rest)
      (unless (list? (car rest))
        (apply raise-argument-error who "list?" position f initial lists))
      (unless (= (length (car rest)) (length (car lists)))
        (raise-mismatch-error who "given list does not have the same size as the first list: "
                              (car rest)))
      (loop (cdr rest) (add1 position))))
  (let ([count (add1 (length lists))])
    (unless (procedure-arity-includes? f count)
      (raise-mismatch-error who (format "given procedure does not accept ~a arguments: " count) f))))

(define (fold-one f result items)
  (if (null? items) result (fold-one f (f (car items) result) (cdr items))))

(define (fold-several f result lists)
  (if (null? (car lists))
      result
      (fold-several f (apply f (append (each car lists) (list result))) (each cdr lists))))

(define-syntax-rule (define-fold name arrange)
  (define name
    (case-lambda
      [(f initial items)
       (unless (and (list? items) (procedure? f) (procedure-arity-includes? f 2))
         (check-fold 'name f initial (list items)))
       (fold-one f initial (arrange items))]
      [(f initial first . others)
       (check-fold 'name f initial (cons first others))
       (fold-several f initial (each arrange (cons first others)))])))

(define-fold foldl values)
(define-fold foldr reverse)
