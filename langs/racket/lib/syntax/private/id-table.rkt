#lang racket/base
;; Tables whose keys are identifiers, compared by binding or as binders.
;;
;; Identifiers that agree have the same symbol, so a table maps that to a short list of entries.

(provide (struct-out id-table) new-table table-entries
         table-ref table-set! table-remove! table-set table-remove)

(struct id-table (kind phase mutable? [buckets #:mutable]))

(define (symbol-of who table id)
  (unless (identifier? id)
    (raise-argument-error who "identifier?" id))
  (if (eq? (id-table-kind table) 'free)
      (identifier-binding-symbol id (id-table-phase table))
      (syntax-e id)))

(define ((entry-for table id) entry)
  (define same? (if (eq? (id-table-kind table) 'free) free-identifier=? bound-identifier=?))
  (same? id (car entry) (id-table-phase table)))

;; The buckets with `added`, a list of entries, in place of any entry for `id`.
(define (replaced who table id added)
  (define symbol (symbol-of who table id))
  (define old? (entry-for table id))
  (define others (filter (lambda (entry) (not (old? entry))) (hash-ref (id-table-buckets table) symbol '())))
  (hash-set (id-table-buckets table) symbol (append added others)))

(define (new-table who kind phase mutable? entries)
  (define table (id-table kind phase mutable? (hasheq)))
  (for-each (lambda (entry) (table-set! who table (car entry) (cdr entry))) entries)
  table)

(define (table-entries table)
  (apply append (hash-values (id-table-buckets table))))

(define (table-ref who table id default)
  (define entry (findf (entry-for table id) (hash-ref (id-table-buckets table) (symbol-of who table id) '())))
  (cond [entry (cdr entry)]
        [(procedure? default) (default)]
        [else default]))

(define (table-set! who table id value)
  (set-id-table-buckets! table (replaced who table id (list (cons id value)))))

(define (table-remove! who table id)
  (set-id-table-buckets! table (replaced who table id '())))

(define (table-set who table id value)
  (struct-copy id-table table [buckets (replaced who table id (list (cons id value)))]))

(define (table-remove who table id)
  (struct-copy id-table table [buckets (replaced who table id '())]))
