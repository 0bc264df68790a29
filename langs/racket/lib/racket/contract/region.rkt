#lang racket/base
;; Contracts on definitions within a module.

(require racket/contract/private/boundary racket/contract/private/core
         racket/contract/private/function (for-syntax racket/base))
(provide define/contract with-contract struct/contract define-struct/contract struct-guard/c)

;; A recursive use of the name is inside the boundary, and is not checked.
(define-syntax (define/contract stx)
  (define (contracted name kind c definition)
    (quasisyntax/loc stx
      (define #,name
        (apply-contract #,c (let () #,definition #,name) '(#,kind #,name) (current-party) '#,name
                        #,(place name)))))
  (syntax-case stx ()
    [(_ name c value) (identifier? #'name) (contracted #'name 'definition #'c #'(define name value))]
    [(_ (head . formals) c first rest ...)
     (let ([name
            (let loop ([head #'head]) (syntax-case head () [(inner . _) (loop #'inner)] [_ head]))])
       (contracted name 'function #'c (syntax/loc stx (define (head . formals) first rest ...))))]))

(define-syntax (with-contract stx)
  (define (checked region c value name)
    #`(apply-contract #,c #,value '(region #,region) (current-party) '#,name
                      #,(and name (place name))))
  (syntax-case stx ()
    [(_ region #:result c body ...) (checked #'region #'c #'(let () body ...) #f)]
    [(_ region ([name c] ...) body ...)
     #`(define-values (name ...)
         (let ()
           body ...
           (values #,@(map (λ (name c) (checked #'region c name name))
                           (syntax->list #'(name ...))
                           (syntax->list #'(c ...))))))]))

;; A guard that checks a structure's own fields, which come after those of its parent.
(define (field-guard name constructor party contracts)
  (define c (arrow-contract '-> contracts '() '() '() #f #f #f #f))
  (define check (apply-contract c list `(struct ,name) party constructor #f))
  (λ arguments
    (let loop ([fields (reverse (cdr (reverse arguments)))] [inherited '()])
      (if (= (length fields) (length contracts))
          (apply values (append (reverse inherited) (apply check fields)))
          (loop (cdr fields) (cons (car fields) inherited))))))

(define-syntax (struct-guard/c stx)
  (syntax-case stx ()
    [(_ c ...) #`(positional-guard (list c ...) (current-party) #,(place stx))]))

(define ((positional-guard contracts party source) . arguments)
  (define name (list-ref arguments (length contracts)))
  (apply values
         (for/list ([c (in-list contracts)] [field (in-list arguments)] [position (in-naturals 1)])
           (apply-contract c field party party (format "~a, field ~a" name position) source
                           #:swap? #t))))

(define-syntax struct/contract
  (syntax-rules ()
    [(_ name ([field c] ...) option ...)
     (struct name (field ...)
       #:guard (field-guard 'name 'name (current-party) (list c ...))
       option ...)]
    [(_ name parent ([field c] ...) option ...)
     (struct name parent (field ...)
       #:guard (field-guard 'name 'name (current-party) (list c ...))
       option ...)]))

(define-syntax (define-struct/contract stx)
  (syntax-case stx ()
    [(_ header ([field c] ...) option ...)
     (let* ([name (syntax-case #'header () [(name parent) #'name] [name #'name])]
            [constructor (string->symbol (format "make-~a" (syntax-e name)))])
       #`(define-struct header (field ...)
           #:guard (field-guard '#,name '#,constructor (current-party) (list c ...))
           option ...))]))
