#lang racket/kernel
;; Converts between the kernel's record of a structure type and Racket's list of six.

(require '#%structure racket/private/list racket/private/traverse)
(provide struct-info? checked-struct-info? make-struct-info extract-struct-info prop:struct-info
         struct-field-info? struct-field-info-list prop:struct-field-info
         native-struct-info)

(define-values (prop:struct-info has-info? info-source) (make-struct-type-property 'struct-info))
(define-values (prop:struct-field-info has-fields? fields-source)
  (make-struct-type-property 'struct-field-info))

(struct delayed-info (thunk) #:property prop:struct-info (λ (self) ((delayed-info-thunk self))))

(define (make-struct-info thunk) (delayed-info thunk))

(define (name-or-false? value) (or (not value) (identifier? value)))

(define (listed? value)
  (and (list? value)
       (= (length value) 6)
       (andmap name-or-false? (list (car value) (cadr value) (caddr value)))
       (list? (list-ref value 3))
       (list? (list-ref value 4))))

(define (description-of value) (%struct-description value (quote-syntax here)))

(define (checked-struct-info? value) (and (description-of value) #t))
(define (struct-info? value) (or (checked-struct-info? value) (has-info? value) (listed? value)))
(define (struct-field-info? value) (or (checked-struct-info? value) (has-fields? value)))

(define (unwrap name) (if (identifier? name) name (syntax-e name)))

;; Item number `column` of each field of a description, the last field first.
(define (field-column description column)
  (reverse (map (λ (field) (unwrap (list-ref (syntax->list field) column)))
                (list-tail (syntax->list description) 5))))

(define (extract-struct-info value)
  (cond
    [(description-of value)
     => (λ (description)
          (define names (map unwrap (syntax->list description)))
          (define parent (list-ref names 3))
          (define unknown (if parent '() '(#f)))
          (list (car names) (cadr names) (caddr names)
                (append (field-column description 1) unknown)
                (append (field-column description 2) unknown)
                parent))]
    [(has-info? value) ((info-source value) value)]
    [(listed? value) value]
    [else (raise-argument-error 'extract-struct-info "struct-info?" value)]))

(define (struct-field-info-list value)
  (cond
    [(description-of value)
     => (λ (description) (map syntax-e (filter values (field-column description 0))))]
    [(has-fields? value) ((fields-source value) value)]
    [else (raise-argument-error 'struct-field-info-list "struct-field-info?" value)]))

;; The kernel's record for any kind of information, or #f.
(define (native-struct-info value)
  (and (struct-info? value)
       (let-values ([(descriptor constructor predicate accessors mutators parent)
                     (apply values (extract-struct-info value))])
         (define fields
           (let loop ([accessors accessors]
                      [mutators mutators]
                      [names (if (struct-field-info? value) (struct-field-info-list value) '())])
             (define (first items) (and (pair? items) (car items)))
             (define (rest items) (if (pair? items) (cdr items) '()))
             (if (first accessors)
                 (cons (list (first names) (first accessors) (first mutators))
                       (loop (rest accessors) (rest mutators) (rest names)))
                 '())))
         (%struct-info (datum->syntax #f
                                      (list* descriptor constructor predicate parent #f
                                             (reverse fields)))))))
