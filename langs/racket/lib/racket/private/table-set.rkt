#lang racket/base
;; Sets that are the keys of a hash table, with their constructors for each kind of table.

(require racket/private/check racket/private/stream
         (only-in racket/struct make-constructor-style-printer))

(provide table-set? table-set-table table->set set? set-mutable? set-weak?
         set-equal? set-equal-always? set-eqv? set-eq?)

(struct table-set (table)
  #:reflection-name 'set
  #:property prop:sequence (lambda (s) (in-hash-keys (table-set-table s)))
  #:property prop:custom-print-quotable 'never
  #:property prop:custom-write
  (lambda (s port mode)
    ((make-constructor-style-printer kind-name (lambda (s) (hash-keys (table-set-table s))))
     s port mode))
  #:property prop:equal+hash
  (list (lambda (a b recur) (recur (table-set-table a) (table-set-table b)))
        (lambda (s recur) (recur (table-set-table s)))
        (lambda (s recur) (recur (table-set-table s)))))

(struct immutable-set table-set ()
  #:reflection-name 'set
  #:property prop:stream
  (vector (lambda (s) (hash-empty? (table-set-table s)))
          (lambda (s) (first-key (table-set-table s)))
          (lambda (s)
            (let ([table (table-set-table s)])
              (immutable-set (hash-remove table (first-key table)))))))

(define (first-key table)
  (hash-iterate-key table (hash-iterate-first table)))

(define (table->set table)
  (if (immutable? table) (immutable-set table) (table-set table)))

(define (set? value) (immutable-set? value))

(define-syntax-rule (define-table-test (name table) test)
  (define (name value)
    (and (table-set? value) (let ([table (table-set-table value)]) test))))

(define-table-test (set-mutable? table) (and (hash-strong? table) (not (immutable? table))))
(define-table-test (set-weak? table) (hash-weak? table))
(define-table-test (set-equal? table) (hash-equal? table))
(define-table-test (set-equal-always? table) (hash-equal-always? table))
(define-table-test (set-eqv? table) (hash-eqv? table))
(define-table-test (set-eq? table) (hash-eq? table))

(define (kind-name s)
  (string->symbol
   (string-append (cond [(set-mutable? s) "mutable-"] [(set-weak? s) "weak-"] [else ""])
                  (cond [(set-eq? s) "seteq"]
                        [(set-eqv? s) "seteqv"]
                        [(set-equal-always? s) "setalw"]
                        [else "set"]))))

(define (add table item)
  (cond [(immutable? table) (hash-set table item #t)]
        [else (hash-set! table item #t) table]))

(define (fill table items)
  (check 'in-stream stream? items)
  (table->set (for/fold ([table table]) ([item items]) (add table item))))

(define-syntax-rule (define-loop name fold make-table)
  (define-syntax-rule (name clauses body (... ...) last)
    (fold (name clauses body (... ...) last)
          ([table (make-table)] #:result (table->set table))
          clauses
      body (... ...)
      (add table last))))

(define-syntax-rule (define-kind name from-list loop nested-loop make-table)
  (begin
    (provide name from-list loop nested-loop)
    (define (name . items) (fill (make-table) items))
    (define (from-list items) (fill (make-table) items))
    (define-loop loop for/fold/derived make-table)
    (define-loop nested-loop for*/fold/derived make-table)))

(define-kind set list->set for/set for*/set
  make-immutable-hash)
(define-kind seteq list->seteq for/seteq for*/seteq
  make-immutable-hasheq)
(define-kind seteqv list->seteqv for/seteqv for*/seteqv
  make-immutable-hasheqv)
(define-kind setalw list->setalw for/setalw for*/setalw
  make-immutable-hashalw)
(define-kind mutable-set list->mutable-set for/mutable-set for*/mutable-set
  make-hash)
(define-kind mutable-seteq list->mutable-seteq for/mutable-seteq for*/mutable-seteq
  make-hasheq)
(define-kind mutable-seteqv list->mutable-seteqv for/mutable-seteqv for*/mutable-seteqv
  make-hasheqv)
(define-kind mutable-setalw list->mutable-setalw for/mutable-setalw for*/mutable-setalw
  make-hashalw)
(define-kind weak-set list->weak-set for/weak-set for*/weak-set
  make-weak-hash)
(define-kind weak-seteq list->weak-seteq for/weak-seteq for*/weak-seteq
  make-weak-hasheq)
(define-kind weak-seteqv list->weak-seteqv for/weak-seteqv for*/weak-seteqv
  make-weak-hasheqv)
(define-kind weak-setalw list->weak-setalw for/weak-setalw for*/weak-setalw
  make-weak-hashalw)
