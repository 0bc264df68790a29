#lang racket/base
;; Control operators from the literature, over prompts and composable continuations.
;;
;; Each operator aborts with a thunk, which the default prompt handler calls under a new prompt.

(provide (rename-out [call-with-continuation-prompt call/prompt]
                     [abort-current-continuation abort/cc]
                     [call-with-composable-continuation call/comp]
                     [make-continuation-prompt-tag new-prompt]
                     [prompt reset] [prompt-at reset-at] [prompt0 reset0] [prompt0-at reset0-at]
                     [prompt0-at set] [control0-at cupto])
         abort % fcontrol spawn splitter
         prompt prompt-at prompt0 prompt0-at
         control control-at control0 control0-at shift shift-at shift0 shift0-at)

(define (default-tag) (default-continuation-prompt-tag))

(define (abort . results)
  (abort-current-continuation (default-tag) (lambda () (apply values results))))

;; A thunk that a `prompt0` calls without putting itself back.
(struct unprompted (thunk) #:property prop:procedure 0)

(define (call/prompt tag thunk)
  (call-with-continuation-prompt thunk tag))

(define (call/prompt0 tag thunk)
  (call-with-continuation-prompt
   thunk tag (lambda (next) (if (unprompted? next) (next) (call/prompt0 tag next)))))

;; Removes the continuation up to a prompt, and calls `receiver` with it from there.
;; `delimit` says how the continuation is called, and `mark` wraps the thunk.
(define (capture tag delimit mark receiver)
  (call-with-composable-continuation
   (lambda (k)
     (define (resume . results) (delimit tag (lambda () (apply k results))))
     (abort-current-continuation tag (mark (lambda () (receiver (if delimit resume k))))))
   tag))

(define-syntax-rule (define-prompt prompt prompt-at call)
  (begin
    (define-syntax-rule (prompt-at tag body more (... ...))
      (call tag (lambda () body more (... ...))))
    (define-syntax-rule (prompt body more (... ...))
      (prompt-at (default-tag) body more (... ...)))))

(define-prompt prompt prompt-at call/prompt)
(define-prompt prompt0 prompt0-at call/prompt0)

(define-syntax-rule (define-capture control control-at delimit mark)
  (begin
    (define-syntax-rule (control-at tag k body more (... ...))
      (capture tag delimit mark (lambda (k) body more (... ...))))
    (define-syntax-rule (control k body more (... ...))
      (control-at (default-tag) k body more (... ...)))))

(define-capture control control-at #f values)
(define-capture control0 control0-at #f unprompted)
(define-capture shift shift-at call/prompt values)
(define-capture shift0 shift0-at call/prompt0 unprompted)

(define-syntax %
  (syntax-rules ()
    [(_ body) (prompt body)]
    [(_ body handler) (% body handler #:tag (default-tag))]
    [(_ body handler #:tag tag) (call-with-continuation-prompt (lambda () body) tag handler)]))

(define (fcontrol value #:tag [tag (default-tag)])
  (call-with-composable-continuation (lambda (k) (abort-current-continuation tag value k)) tag))

(define (spawn procedure)
  (define tag (make-continuation-prompt-tag))
  (prompt0-at tag (procedure (lambda (receiver) (capture tag call/prompt0 unprompted receiver)))))

(define (splitter procedure)
  (define tag (make-continuation-prompt-tag))
  (prompt0-at tag
    (procedure (lambda (thunk) (abort-current-continuation tag (unprompted thunk)))
               (lambda (receiver) (call-with-composable-continuation receiver tag)))))
