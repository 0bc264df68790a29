#lang racket/base
;; Generators: procedures that suspend at each `yield`, as a composable continuation.

(require racket/private/check (only-in racket/private/sequence pulled))

(provide generator yield infinite-generator in-generator generator? generator-state
         sequence->generator sequence->repeated-generator)

(define tag (make-continuation-prompt-tag 'yield))

;; `next` is the procedure that the next call goes to.
(struct routine ([state #:mutable] [next #:mutable])
  #:reflection-name 'generator
  #:property prop:procedure
  (lambda (self . arguments)
    (case (routine-state self)
      [(running) (refuse "cannot call a running generator" self)]
      [(done) (if (null? arguments)
                  ((routine-next self))
                  (refuse "cannot send a value to a done generator" self))]
      [else
       (set-routine-state! self 'running)
       (call-with-continuation-prompt
        apply tag
        (lambda (state next results)
          (set-routine-state! self state)
          (set-routine-next! self next)
          (apply values results))
        (routine-next self) arguments)])))

(define (refuse problem self)
  (raise-arguments-error 'generator problem "generator" self))

(define (make-generator body)
  (define (finish . results)
    (abort-current-continuation tag 'done (lambda () (apply values results)) results))
  (routine 'fresh (lambda arguments (call-with-values (lambda () (apply body arguments)) finish))))

(define (yield . results)
  (unless (continuation-prompt-available? tag)
    (error 'yield "must be called in the context of a generator"))
  (call-with-composable-continuation
   (lambda (resume) (abort-current-continuation tag 'suspended resume results))
   tag))

(define-syntax-rule (generator formals body0 body ...)
  (make-generator (let ([generator (lambda formals body0 body ...)]) generator)))

(define-syntax-rule (infinite-generator body0 body ...)
  (generator () (let loop () (let () body0 body ...) (loop))))

(define (generator? value) (routine? value))

(define (generator-state g)
  (check 'generator-state generator? g)
  (routine-state g))

(define (yielded body)
  (pulled (lambda ()
            (define g (make-generator body))
            (lambda ()
              (let ([found (call-with-values g list)])
                (and (eq? (routine-state g) 'suspended) found))))))

(define-syntax in-generator
  (syntax-rules ()
    [(_ #:arity count body0 body ...) (in-generator body0 body ...)]
    [(_ body0 body ...) (yielded (lambda () body0 body ...))]))

(define (sequence->generator source)
  (generator () (for ([item source]) (yield item))))

(define (sequence->repeated-generator source)
  (sequence->generator (in-cycle source)))
