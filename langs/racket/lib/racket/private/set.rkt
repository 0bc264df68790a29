#lang racket/base
;; Sets: those backed by a hash table, lists, and structures that implement `gen:set`.

(require (only-in '#%internal %same-equivalence?) racket/private/interface racket/private/table-set)

(provide (except-out (all-from-out racket/private/table-set) table-set? table-set-table table->set)
         gen:set generic-set? set-implements? in-immutable-set in-mutable-set in-weak-set)

(define-interface (gen:set prop:set custom-set? method-of)
  (set-member? set-add set-add! set-remove set-remove! set-empty? set-count set-first set-rest
   set->stream in-set set->list set-map set-for-each set-copy set-copy-clear set-clear set-clear!
   set-union set-union! set-intersect set-intersect! set-subtract set-subtract!
   set-symmetric-difference set-symmetric-difference! set=? subset? proper-subset?))

(define (generic-set? value)
  (or (table-set? value) (list? value) (custom-set? value)))

(define (set-implements? s . names)
  (define (changes-in-place? name) (regexp-match? #rx"!$" (symbol->string name)))
  (for/and ([name (in-list names)])
    (cond [(custom-set? s) (and (method-of s name) #t)]
          [(or (list? s) (set? s)) (not (changes-in-place? name))]
          [else (not (memq name '(set-add set-remove set-rest set-clear set-union set-intersect
                                  set-subtract set-symmetric-difference)))])))

(define (raise-not-a-set who value arguments)
  (raise (exn:fail:contract
          (apply string-append
                 (format "~a: contract violation:\n  expected: set?\n  given: ~e" who value)
                 "\n  argument position: 1st"
                 (map (lambda (argument) (format "\n  x argument...: ~e" argument)) arguments))
          (current-continuation-marks))))

;; Defines an operation by what it does with the table of a set, with a list, and with a
;; structure that has no method for it. Without those cases, the last serves for all.
(define-syntax define-operation
  (syntax-rules ()
    [(_ (name s argument ...) [table with-table] with-list otherwise)
     (begin
       (provide name)
       (define (name s argument ...)
         (cond [(table-set? s) (let ([table (table-set-table s)]) with-table)]
               [(list? s) with-list]
               [(method-of s 'name) => (lambda (method) (method s argument ...))]
               [(custom-set? s) otherwise]
               [else (raise-not-a-set 'name s (list argument ...))])))]
    [(_ (name s argument ...) general)
     (define-operation (name s argument ...) [table general] general general)]))

(define (raise-wrong-kind who expected kind s)
  (error (format "~a:\nexpected: ~a\ngiven ~a set: ~e\nargument position: 1st" who expected kind s)))

(define (require-immutable who s)
  (when (and (table-set? s) (not (set? s)))
    (raise-wrong-kind who "(not/c (or/c set-mutable? set-weak?))" 'mutable s)))

(define (require-mutable who s)
  (when (set? s) (raise-wrong-kind who "(or/c set-mutable? set-weak?)" 'immutable s))
  (when (list? s) (not-implemented who s)))

(define-syntax-rule (changed who s table)
  (begin (require-immutable 'who s) (table->set table)))

(define-syntax-rule (changing who s effect)
  (begin (require-mutable 'who s) effect))

(define-operation (set-member? s item)
  [table (hash-has-key? table item)]
  (and (member item s) #t)
  (not-implemented 'set-member? s))

(define-operation (set-add s item)
  [table (changed set-add s (hash-set table item #t))]
  (if (member item s) s (cons item s))
  (not-implemented 'set-add s))

(define-operation (set-remove s item)
  [table (changed set-remove s (hash-remove table item))]
  (remove* (list item) s)
  (not-implemented 'set-remove s))

(define-operation (set-add! s item)
  [table (changing set-add! s (hash-set! table item #t))]
  (not-implemented 'set-add! s)
  (not-implemented 'set-add! s))

(define-operation (set-remove! s item)
  [table (changing set-remove! s (hash-remove! table item))]
  (not-implemented 'set-remove! s)
  (not-implemented 'set-remove! s))

(define-operation (in-set s)
  [table (in-hash-keys table)]
  (in-list s)
  (cond [(method-of s 'set->stream) (set->stream s)]
        [(method-of s 'set->list) (set->list s)]
        [(and (method-of s 'set-first) (or (method-of s 'set-rest) (method-of s 'set-remove)))
         (make-do-sequence
          (lambda () (values set-first set-rest s (lambda (s) (not (set-empty? s))) #f #f)))]
        [else (not-implemented 'in-set s)]))

(define-syntax-rule (define-narrowed name kind?)
  (define (name s)
    (if (kind? s) (in-set s) (raise-argument-error 'name (symbol->string 'kind?) s))))

(define-narrowed in-immutable-set set?)
(define-narrowed in-mutable-set set-mutable?)
(define-narrowed in-weak-set set-weak?)

(define (items s) (for/list ([item (in-set s)]) item))

(define-operation (set->list s) [table (reverse (hash-keys table))] s (items s))
(define-operation (set->stream s) (sequence->stream (in-set s)))
(define-operation (set-count s) [table (hash-count table)] (length s) (length (items s)))

(define-operation (set-empty? s)
  [table (hash-empty? table)]
  (null? s)
  (if (method-of s 'set-count) (zero? (set-count s)) (not (for/first ([_ (in-set s)]) #t))))

(define (first-item who s)
  (when (set-empty? s)
    (raise-argument-error who "(and/c generic-set? (not/c set-empty?))" s))
  (for/first ([item (in-set s)]) item))

(define-operation (set-first s) (first-item 'set-first s))

(define-operation (set-rest s)
  [table (changed set-rest s (hash-remove table (first-item 'set-rest s)))]
  (begin (first-item 'set-rest s) (cdr s))
  (set-remove s (set-first s)))

(define-operation (set-map s f)
  [table (reverse (map f (hash-keys table)))]
  (map f s)
  (map f (items s)))

(define-operation (set-for-each s f) (for ([item (in-set s)]) (f item)))

(define-operation (set-copy-clear s)
  [table (table->set (hash-copy-clear table))]
  '()
  (not-implemented 'set-copy-clear s))

(define-operation (set-copy s)
  [table (table->set (hash-copy table))]
  (not-implemented 'set-copy s)
  (let ([copy (set-copy-clear s)]) (set-union! copy s) copy))

(define-operation (set-clear s)
  [table (changed set-clear s (hash-clear table))]
  '()
  (foldl (lambda (item s) (set-remove s item)) s (items s)))

(define-operation (set-clear! s)
  [table (changing set-clear! s (hash-clear! table))]
  (not-implemented 'set-clear! s)
  (for-each (lambda (item) (set-remove! s item)) (items s)))

(define (check-compatible who s others)
  (for ([other (in-list others)] [position (in-naturals 1)])
    (unless (generic-set? other)
      (apply raise-argument-error who "generic-set?" position s others))
    (unless (cond [(table-set? s)
                   (and (table-set? other)
                        (%same-equivalence? (table-set-table s) (table-set-table other)))]
                  [else (or (custom-set? s) (list? other))])
      (raise-arguments-error who "set arguments have incompatible equivalence predicates"
                             "first set" s
                             "incompatible set" other))))

(define-syntax-rule (define-relation (name s other) test)
  (define-operation (name s other) (begin (check-compatible 'name s (list other)) test)))

(define (within? s other)
  (for/and ([item (in-set s)]) (set-member? other item)))

(define-relation (subset? s other) (within? s other))
(define-relation (set=? s other) (and (within? s other) (within? other s)))
(define-relation (proper-subset? s other) (and (within? s other) (not (within? other s))))

;; Defines an operation on a set and a list of others.
(define-syntax-rule (define-algebra name require-kind combine)
  (begin
    (provide name)
    (define (name s . others)
      (cond [(method-of s 'name) => (lambda (method) (apply method s others))]
            [else
             (unless (generic-set? s) (raise-not-a-set 'name s '()))
             (require-kind 'name s)
             (check-compatible 'name s others)
             (combine s others)]))))

(define-syntax-rule (define-combination (name s other) combined)
  (define-algebra name require-immutable
    (lambda (s others) (for/fold ([s s]) ([other (in-list others)]) combined))))

(define-syntax-rule (define-update (name s other) effect)
  (define-algebra name require-mutable
    (lambda (s others) (for ([other (in-list others)]) effect))))

;; Whether it is less work to go through `s` than through `other`, which could stand for it.
(define (smaller? s other)
  (and (set? s) (set? other) (< (set-count s) (set-count other))))

(define (add-all s other)
  (for/fold ([s s]) ([item (in-set other)]) (set-add s item)))

(define (keep s keep?)
  (for/fold ([kept (set-clear s)]) ([item (in-set s)] #:when (keep? item)) (set-add kept item)))

(define-combination (set-union s other)
  (if (smaller? s other) (add-all other s) (add-all s other)))

(define-combination (set-intersect s other)
  (if (smaller? other s)
      (keep other (lambda (item) (set-member? s item)))
      (keep s (lambda (item) (set-member? other item)))))

(define-combination (set-subtract s other)
  (if (or (list? s) (smaller? s other))
      (keep s (lambda (item) (not (set-member? other item))))
      (for/fold ([s s]) ([item (in-set other)]) (set-remove s item))))

(define-combination (set-symmetric-difference s other)
  (for/fold ([s s]) ([item (in-set other)])
    (if (set-member? s item) (set-remove s item) (set-add s item))))

(define-update (set-union! s other)
  (for ([item (items other)]) (set-add! s item)))

(define-update (set-intersect! s other)
  (for ([item (items s)] #:unless (set-member? other item)) (set-remove! s item)))

(define-update (set-subtract! s other)
  (for ([item (items other)]) (set-remove! s item)))

(define-update (set-symmetric-difference! s other)
  (for ([item (items other)])
    (if (set-member? s item) (set-remove! s item) (set-add! s item))))
