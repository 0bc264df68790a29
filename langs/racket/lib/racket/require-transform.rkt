#lang racket/base
;; Require transformers, which work on lists of imports.
;; The expander takes only specifications, so a transformer spells out each import as one.
(require '#%internal)
(provide (struct-out import) (struct-out import-source) make-import make-import-source
         expand-import make-require-transformer require-transformer? prop:require-transformer)

(struct import (local-id src-sym src-mod-path mode req-mode orig-mode orig-stx)
  #:extra-constructor-name make-import)
(struct import-source (mod-path-stx mode)
  #:extra-constructor-name make-import-source)

(define (expand-import spec)
  (define-values (names modules) (%expand-import spec))
  (define (name->import id symbol path shift phase)
    (import id symbol path (+ shift phase) shift phase spec))
  (values (map (lambda (name) (apply name->import name)) names)
          (map (lambda (module) (apply import-source module)) modules)))

(define (imports->spec imports sources)
  #`(combine-in
     #,@(for/list ([source (in-list sources)])
          #`(for-meta #,(import-source-mode source) (only-in #,(import-source-mod-path-stx source))))
     #,@(for/list ([name (in-list imports)])
          #`(for-meta #,(import-req-mode name)
                      (only-in (only-meta-in #,(import-orig-mode name)
                                             (only-in #,(import-src-mod-path name)
                                                      #,(import-src-sym name)))
                               [#,(import-src-sym name) #,(import-local-id name)])))))

(define-values (prop:require-transformer require-transformer? transformer-of)
  (make-struct-type-property
   'require-transformer #f
   (list (cons prop:procedure
               (lambda (transformer-for)
                 (lambda (self spec)
                   (call-with-values (lambda () ((transformer-for self) spec)) imports->spec)))))))

(struct plain-transformer (procedure)
  #:property prop:require-transformer (lambda (self) (plain-transformer-procedure self)))

(define (make-require-transformer procedure) (plain-transformer procedure))
