#lang racket/base
;; Tables whose keys are identifiers, compared by binding or as binders.
;;
;; Identifiers that agree have the same symbol, so a table maps that to a short list of entries.

(require racket/private/dict)

(provide id-table? id-table-kind mutable-id-table? new-table table-entries
         table-ref table-set! table-remove! table-set table-remove no-mapping)

;; The kind is `free` or `bound`.
(struct id-table (kind phase [buckets #:mutable])
  #:property prop:sequence (lambda (table) (in-dict table)))

;; A position in an iteration is the list of the entries that remain.
(define (dict-methods set! set remove! remove)
  (define (named who operation)
    (and operation (lambda arguments (apply operation who arguments))))
  (define (position entries)
    (and (pair? entries) entries))
  (vector (lambda (table id [default (no-mapping 'dict-ref id)]) (table-ref 'dict-ref table id default))
          (named 'dict-set! set!) (named 'dict-set set)
          (named 'dict-remove! remove!) (named 'dict-remove remove)
          (lambda (table) (length (table-entries table)))
          (lambda (table) (position (table-entries table)))
          (lambda (table at) (position (cdr at)))
          (lambda (table at) (caar at))
          (lambda (table at) (cdar at))))

(struct mutable-id-table id-table ()
  #:property prop:dict (dict-methods table-set! #f table-remove! #f))

(struct immutable-id-table id-table ()
  #:property prop:dict (dict-methods #f table-set #f table-remove))

(define (new-table who kind phase mutable? entries)
  (define table ((if mutable? mutable-id-table immutable-id-table) kind phase (hasheq)))
  (dict-for-each entries (lambda (id value) (table-set! who table id value)))
  table)

(define (table-entries table)
  (apply append (hash-values (id-table-buckets table))))

(define (symbol-of who table id)
  (unless (identifier? id)
    (raise-argument-error who "identifier?" id))
  (if (eq? (id-table-kind table) 'free)
      (identifier-binding-symbol id (id-table-phase table))
      (syntax-e id)))

(define (bucket table symbol)
  (hash-ref (id-table-buckets table) symbol '()))

(define ((entry-for table id) entry)
  (define same? (if (eq? (id-table-kind table) 'free) free-identifier=? bound-identifier=?))
  (same? id (car entry) (id-table-phase table)))

(define ((no-mapping who id))
  (error who "no mapping for ~e" id))

(define (table-ref who table id default)
  (define entry (findf (entry-for table id) (bucket table (symbol-of who table id))))
  (cond [entry (cdr entry)]
        [(procedure? default) (default)]
        [else default]))

;; The buckets with `added`, a list of entries, in place of any entry for `id`.
(define (replaced who table id added)
  (define symbol (symbol-of who table id))
  (define old (findf (entry-for table id) (bucket table symbol)))
  (hash-set (id-table-buckets table) symbol (append added (remq old (bucket table symbol)))))

(define (with-buckets table buckets)
  (immutable-id-table (id-table-kind table) (id-table-phase table) buckets))

(define (table-set! who table id value)
  (set-id-table-buckets! table (replaced who table id (list (cons id value)))))

(define (table-remove! who table id)
  (set-id-table-buckets! table (replaced who table id '())))

(define (table-set who table id value)
  (with-buckets table (replaced who table id (list (cons id value)))))

(define (table-remove who table id)
  (with-buckets table (replaced who table id '())))
