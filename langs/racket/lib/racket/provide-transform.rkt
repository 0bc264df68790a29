#lang racket/base
;; Provide transformers, which work on lists of exports.
;; The expander takes only specifications, so a transformer spells out each export as one.
(require '#%internal)
(provide (struct-out export) expand-export pre-expand-export
         make-provide-transformer provide-transformer? prop:provide-transformer
         make-provide-pre-transformer)

(struct export (local-id out-sym mode protect? orig-stx)
  #:extra-constructor-name make-export)

(define (expand-export spec modes)
  (for*/list ([phase (in-list (if (null? modes) '(0) modes))]
              [name (in-list (%expand-export spec phase))])
    (export (car name) (cadr name) (caddr name) #f spec)))

;; One pass expands every kind of transformer, so there is nothing to do beforehand.
(define (pre-expand-export spec modes) spec)

(define (exports->spec exports)
  #`(combine-out
     #,@(for/list ([name (in-list exports)])
          #`(for-meta #,(export-mode name)
                      (rename-out [#,(export-local-id name) #,(export-out-sym name)])))))

(define-values (prop:provide-transformer provide-transformer? transformer-of)
  (make-struct-type-property
   'provide-transformer #f
   (list (cons prop:procedure
               (lambda (transformer-for)
                 (lambda (self spec) (exports->spec ((transformer-for self) spec '()))))))))

(struct plain-transformer (procedure)
  #:property prop:provide-transformer (lambda (self) (plain-transformer-procedure self)))

(define (make-provide-transformer procedure) (plain-transformer procedure))

(define ((make-provide-pre-transformer procedure) spec) (procedure spec '()))
