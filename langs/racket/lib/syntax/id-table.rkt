#lang racket/base
;; Dictionaries whose keys are identifiers: `free-id-table` and `bound-id-table`.

(require racket/private/dict syntax/private/id-table)

;; In the body, `KIND` in a name stands for `free` or `bound`.
(define-syntax (for-each-kind stx)
  (define (instance kind)
    (let rename ([v (syntax-case stx () [(_ . body) #'(begin . body)])])
      (cond [(identifier? v)
             (datum->syntax v (string->symbol (regexp-replace #rx"KIND" (symbol->string (syntax-e v)) kind)) v)]
            [(syntax? v) (datum->syntax v (rename (syntax-e v)) v v)]
            [(pair? v) (cons (rename (car v)) (rename (cdr v)))]
            [else v])))
  #`(begin #,(instance "free") #,(instance "bound")))

(define-syntax-rule (define-operation (name [table valid?] . parameters) body ...)
  (begin (provide name)
         (define (name table . parameters)
           (unless (valid? table)
             (raise-argument-error 'name (symbol->string 'valid?) table))
           body ...)))

(define (pairs items)
  (if (null? items) '() (cons (cons (car items) (cadr items)) (pairs (cddr items)))))

(for-each-kind
 (provide make-KIND-id-table make-immutable-KIND-id-table
          KIND-id-table? mutable-KIND-id-table? immutable-KIND-id-table?)

 (define (make-KIND-id-table [entries '()] #:phase [phase (syntax-local-phase-level)])
   (new-table 'make-KIND-id-table 'KIND phase #t entries))
 (define (make-immutable-KIND-id-table [entries '()] #:phase [phase (syntax-local-phase-level)])
   (new-table 'make-immutable-KIND-id-table 'KIND phase #f entries))

 (define (KIND-id-table? v) (and (id-table? v) (eq? (id-table-kind v) 'KIND)))
 (define (mutable-KIND-id-table? v) (and (KIND-id-table? v) (mutable-id-table? v)))
 (define (immutable-KIND-id-table? v) (and (KIND-id-table? v) (not (mutable-id-table? v))))

 (define-operation (KIND-id-table-ref [table KIND-id-table?] id [default (no-mapping 'KIND-id-table-ref id)])
   (table-ref 'KIND-id-table-ref table id default))
 (define-operation (KIND-id-table-ref! [table mutable-KIND-id-table?] id default)
   (define value (KIND-id-table-ref table id default))
   (KIND-id-table-set! table id value)
   value)

 (define-operation (KIND-id-table-set! [table mutable-KIND-id-table?] id value)
   (table-set! 'KIND-id-table-set! table id value))
 (define-operation (KIND-id-table-set*! [table mutable-KIND-id-table?] . items)
   (for ([entry (in-list (pairs items))])
     (KIND-id-table-set! table (car entry) (cdr entry))))
 (define-operation (KIND-id-table-update! [table mutable-KIND-id-table?] id update
                                          [default (no-mapping 'KIND-id-table-update! id)])
   (KIND-id-table-set! table id (update (KIND-id-table-ref table id default))))
 (define-operation (KIND-id-table-remove! [table mutable-KIND-id-table?] id)
   (table-remove! 'KIND-id-table-remove! table id))

 (define-operation (KIND-id-table-set [table immutable-KIND-id-table?] id value)
   (table-set 'KIND-id-table-set table id value))
 (define-operation (KIND-id-table-set* [table immutable-KIND-id-table?] . items)
   (for/fold ([table table]) ([entry (in-list (pairs items))])
     (KIND-id-table-set table (car entry) (cdr entry))))
 (define-operation (KIND-id-table-update [table immutable-KIND-id-table?] id update
                                         [default (no-mapping 'KIND-id-table-update id)])
   (KIND-id-table-set table id (update (KIND-id-table-ref table id default))))
 (define-operation (KIND-id-table-remove [table immutable-KIND-id-table?] id)
   (table-remove 'KIND-id-table-remove table id))

 (define-operation (KIND-id-table-map [table KIND-id-table?] procedure)
   (map (lambda (entry) (procedure (car entry) (cdr entry))) (table-entries table)))
 (define-operation (KIND-id-table-for-each [table KIND-id-table?] procedure)
   (void (KIND-id-table-map table procedure)))
 (define-operation (KIND-id-table-keys [table KIND-id-table?])
   (map car (table-entries table)))
 (define-operation (KIND-id-table-values [table KIND-id-table?])
   (map cdr (table-entries table)))
 (define-operation (KIND-id-table-count [table KIND-id-table?])
   (length (table-entries table)))
 (define-operation (in-KIND-id-table [table KIND-id-table?])
   (in-parallel (KIND-id-table-keys table) (KIND-id-table-values table)))

 (define-operation (KIND-id-table-iterate-first [table KIND-id-table?])
   (dict-iterate-first table))
 (define-operation (KIND-id-table-iterate-next [table KIND-id-table?] position)
   (dict-iterate-next table position))
 (define-operation (KIND-id-table-iterate-key [table KIND-id-table?] position)
   (dict-iterate-key table position))
 (define-operation (KIND-id-table-iterate-value [table KIND-id-table?] position)
   (dict-iterate-value table position)))
