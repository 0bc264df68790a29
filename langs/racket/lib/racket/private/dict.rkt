#lang racket/base
;; Dictionaries: hash tables, vectors, lists of pairs, and structures that implement `gen:dict`.

(require racket/private/interface)

(provide gen:dict prop:dict dict? dict-implements? dict-mutable? dict-can-remove-keys?
         dict-can-functional-set? in-dict in-dict-keys in-dict-values in-dict-pairs)

(define-interface (gen:dict prop:dict custom-dict? method-of)
  (dict-ref dict-set! dict-set dict-remove! dict-remove dict-count
   dict-iterate-first dict-iterate-next dict-iterate-key dict-iterate-value
   dict-has-key? dict-ref! dict-set*! dict-set* dict-update! dict-update dict-map dict-map/copy
   dict-for-each dict-keys dict-values dict->list dict-copy dict-empty? dict-clear dict-clear!))

(define (associations? value)
  (and (list? value) (andmap pair? value)))

(define (dict? value)
  (or (hash? value) (vector? value) (custom-dict? value) (associations? value)))

(define (check-dict who value)
  (unless (dict? value) (raise-argument-error who "dict?" value)))

(define (dict-implements? d . names)
  (check-dict 'dict-implements? d)
  (define changeable? (not (or (list? d) (immutable? d))))
  (for/and ([name (in-list names)])
    (if (custom-dict? d)
        (and (method-of d name) #t)
        (case name
          [(dict-set! dict-set*! dict-ref! dict-update!) changeable?]
          [(dict-remove! dict-clear!) (and changeable? (hash? d))]
          [(dict-set dict-set* dict-update dict-remove dict-clear)
           (not (or changeable? (vector? d)))]
          [else #t]))))

(define (dict-mutable? d) (dict-implements? d 'dict-set!))
(define (dict-can-functional-set? d) (dict-implements? d 'dict-set))
(define (dict-can-remove-keys? d)
  (or (dict-implements? d 'dict-remove!) (dict-implements? d 'dict-remove)))

;; Defines an operation that a structure's own method overrides.
(define-syntax-rule (define-operation (name d . formals) body ...)
  (begin
    (provide name)
    (define name
      (let ([name (lambda (d . formals) (check-dict 'name d) body ...)])
        (case-lambda
          [(d a b) ((or (method-of d 'name) name) d a b)]
          [(d a) ((or (method-of d 'name) name) d a)]
          [(d . arguments) (apply (or (method-of d 'name) name) d arguments)])))))

;; The same, by what it does with each built-in kind that supports it.
(define-syntax-rule (define-primitive (name d . formals) with-hash with-vector with-list)
  (define-operation (name d . formals)
    (cond [(custom-dict? d) (not-implemented 'name d)]
          [(not (dict-implements? d 'name))
           (raise-argument-error 'name (format "(dict-implements/c ~a)" 'name) d)]
          [(hash? d) with-hash]
          [(vector? d) with-vector]
          [else with-list])))

(define absent (string->uninterned-symbol "absent"))

(define (fall-back default)
  (if (procedure? default) (default) default))

(define (index-in? items key)
  (and (exact-nonnegative-integer? key) (< key (vector-length items))))

(define-primitive (dict-ref d key [default no-default])
  (if (eq? default no-default) (hash-ref d key) (hash-ref d key default))
  (if (or (eq? default no-default) (index-in? d key)) (vector-ref d key) (fall-back default))
  (cond [(assoc key d) => cdr]
        [(eq? default no-default) (raise-missing key d)]
        [else (fall-back default)]))

(define no-default (string->uninterned-symbol "no-default"))

(define (raise-missing key d)
  (raise-mismatch-error 'dict-ref (format "no value for key: ~e in: " key) d))

;; `d` with the entries that `replace` makes of the first one for `key`, or of none at the end.
(define (revise d key replace)
  (cond [(null? d) (replace '())]
        [(equal? (caar d) key) (replace (cdr d))]
        [else (cons (car d) (revise (cdr d) key replace))]))

(define-primitive (dict-set! d key value) (hash-set! d key value) (vector-set! d key value) #f)
(define-primitive (dict-remove! d key) (hash-remove! d key) #f #f)
(define-primitive (dict-remove d key) (hash-remove d key) #f (revise d key values))
(define-primitive (dict-set d key value)
  (hash-set d key value)
  #f
  (revise d key (lambda (rest) (cons (cons key value) rest))))

(define (next-index items index)
  (and (index-in? items index) index))

;; A position in a list is the tail that starts there.
(define-primitive (dict-iterate-first d) (hash-iterate-first d) (next-index d 0) (and (pair? d) d))
(define-primitive (dict-iterate-next d at)
  (hash-iterate-next d at)
  (next-index d (add1 at))
  (and (pair? (cdr at)) (cdr at)))
(define-primitive (dict-iterate-key d at) (hash-iterate-key d at) at (caar at))
(define-primitive (dict-iterate-value d at) (hash-iterate-value d at) (vector-ref d at) (cdar at))

(define (entries who d element)
  (check-dict who d)
  (make-do-sequence
   (lambda ()
     (if (list? d)
         (values (lambda (at) (element (caar at) (cdar at))) cdr d pair? #f #f)
         (values (lambda (at) (element (dict-iterate-key d at) (dict-iterate-value d at)))
                 (lambda (at) (dict-iterate-next d at))
                 (dict-iterate-first d)
                 values #f #f)))))

(define (in-dict d) (entries 'in-dict d values))
(define (in-dict-keys d) (entries 'in-dict-keys d (lambda (key value) key)))
(define (in-dict-values d) (entries 'in-dict-values d (lambda (key value) value)))
(define (in-dict-pairs d) (entries 'in-dict-pairs d cons))

(define-operation (dict-count d)
  (if (hash? d) (hash-count d) (for/sum ([_ (in-dict-keys d)]) 1)))

(define-operation (dict-empty? d) (not (dict-iterate-first d)))
(define-operation (dict-has-key? d key) (not (eq? (dict-ref d key absent) absent)))

(define-operation (dict-ref! d key default)
  (dict-ref d key (lambda ()
                    (define value (fall-back default))
                    (dict-set! d key value)
                    value)))

(define (current d key default)
  (if (eq? default no-default) (dict-ref d key) (dict-ref d key default)))

(define-operation (dict-update d key update [default no-default])
  (dict-set d key (update (current d key default))))

(define-operation (dict-update! d key update [default no-default])
  (dict-set! d key (update (current d key default))))

(define (fold-changes who change d items)
  (when (odd? (length items))
    (raise-mismatch-error
     who "expected an even number of association elements, but received an odd number: " items))
  (let loop ([d d] [items items])
    (if (null? items) d (loop (change d (car items) (cadr items)) (cddr items)))))

(define (set-in-place d key value)
  (dict-set! d key value)
  d)

(define-operation (dict-set* d . items) (fold-changes 'dict-set* dict-set d items))
(define-operation (dict-set*! d . items) (void (fold-changes 'dict-set*! set-in-place d items)))

(define-operation (dict->list d)
  (if (hash? d) (hash->list d) (for/list ([entry (in-dict-pairs d)]) entry)))

(define-operation (dict-keys d) (for/list ([key (in-dict-keys d)]) key))
(define-operation (dict-values d) (map cdr (dict->list d)))
(define-operation (dict-map d f) (map (lambda (it) (f (car it) (cdr it))) (dict->list d)))
(define-operation (dict-for-each d f) (void (dict-map d f)))

(define-operation (dict-clear d) (foldl (lambda (key d) (dict-remove d key)) d (dict-keys d)))
(define-operation (dict-clear! d) (for-each (lambda (key) (dict-remove! d key)) (dict-keys d)))

(define-operation (dict-copy d)
  (cond [(hash? d) (hash-copy d)]
        [(vector? d) (list->vector (vector->list d))]
        [else (not-implemented 'dict-copy d)]))

(define-operation (dict-map/copy d f)
  (define in-place? (not (dict-can-functional-set? d)))
  (define blank (if in-place? (dict-copy d) (dict-clear d)))
  (when (and in-place? (dict-can-remove-keys? d)) (dict-clear! blank))
  (for/fold ([result blank]) ([(key value) (in-dict d)])
    (let-values ([(key value) (f key value)])
      ((if in-place? set-in-place dict-set) result key value))))
