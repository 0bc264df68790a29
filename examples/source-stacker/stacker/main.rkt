#lang racket/base
;; The stacker language as one source file. It runs on `wb` and on Racket.

;; The reader: a program is a series of data.
(module reader racket/base
  (provide (rename-out [read-program read-syntax]))

  (define (read-program source port)
    (define items
      (for/list ([item (in-port (lambda (port) (read-syntax source port)) port)])
        item))
    (datum->syntax #f `(module program stacker ,@items))))

;; The expander: numbers are pushed and words are called.
(require (for-syntax racket/base))
(provide (rename-out [module-begin #%module-begin]
                     [add +] [subtract -] [multiply *] [divide /])
         dup drop swap over)

(define-syntax-rule (module-begin item ...)
  (#%plain-module-begin
   (define stack (box '()))
   (step stack item) ...
   (show stack)))

(define-syntax (step stx)
  (syntax-case stx ()
    [(_ stack item)
     (let ([datum (syntax-e #'item)])
       (cond [(symbol? datum) (syntax/loc #'item (item stack))]
             [(number? datum) #'(push! stack 'item)]
             [(or (string? datum) (boolean? datum) (char? datum)) #'(begin)]
             [else (raise-syntax-error 'stacker "not a stacker item" #'item)]))]))

;; The runtime: a stack is a box that holds a list, top first.
(define (push! stack value)
  (set-box! stack (cons value (unbox stack))))

(define (pop! stack word)
  (define items (unbox stack))
  (when (null? items)
    (error word "stack underflow"))
  (set-box! stack (cdr items))
  (car items))

(define (show stack)
  (unless (null? (unbox stack))
    (displayln (car (unbox stack)))))

;; Inputs are listed top first, and outputs in the order that they are pushed.
(define-syntax-rule (define-word name word (input ...) (output ...))
  (define (name stack)
    (let* ([input (pop! stack 'word)] ...)
      (push! stack output) ...
      (void))))

(define-word add      +    (b a) ((+ a b)))
(define-word subtract -    (b a) ((- a b)))
(define-word multiply *    (b a) ((* a b)))
(define-word divide   /    (b a) ((/ a b)))
(define-word dup      dup  (a)   (a a))
(define-word drop     drop (a)   ())
(define-word swap     swap (b a) (b a))
(define-word over     over (b a) (a b a))
