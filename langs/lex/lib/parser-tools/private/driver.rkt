#lang racket/base
;; Runs the tables that a `parser` form compiles to. They are a list of three things:
;;   - a hash from each declared token to whether it ends the input;
;;   - for each state, a hash from a token to its action and from the number of a non-terminal to
;;     the next state. An action is a state to shift to, -1 less a production, or `accept`;
;;   - for each production, the number of its non-terminal and its length.
(require parser-tools/private/tokens)
(provide make-parser frame-value frame-start frame-end)

;; A stack is a list of frames, the newest first.
(struct frame (state value start end) #:authentic)

;; `reduce` takes a production and the stack, and gives the value of the production's action.
(define (make-parser tables start-state positions? on-error reduce)
  (define-values (tokens states productions) (apply values tables))
  (define (action stack key) (hash-ref (vector-ref states (frame-state (car stack))) key #f))

  (define (parse next-token)
    (unless (and (procedure? next-token) (procedure-arity-includes? next-token 0))
      (raise-argument-error 'parser "(-> any/c)" next-token))

    (define (advance stack)
      (define-values (name value start end) (take-apart (next-token) positions?))
      (act stack name value start end))

    (define (act stack name value start end)
      (define next (action stack name))
      (cond
        [(eq? next 'accept) (frame-value (car stack))]
        [(and (not next) (not (hash-has-key? tokens name)))
         (report stack #f name value start end)
         (give-up (format "got token of unknown type ~a" name))]
        [(not next)
         (report stack #t name value start end)
         (resume (shift-error stack start end) name value start end)]
        [(< next 0) (act (finish (- -1 next) stack start end) name value start end)]
        [else (advance (cons (frame next value start end) stack))]))

    ;; An empty phrase takes the place of the token after it.
    (define (finish production stack start end)
      (define value (reduce production stack))
      (define count (cdr (vector-ref productions production)))
      (define below (list-tail stack count))
      (define state (action below (car (vector-ref productions production))))
      (cons (if (and positions? (> count 0))
                (frame state value (frame-start (list-ref stack (- count 1))) (frame-end (car stack)))
                (frame state value start end))
            below))

    (define (shift? next) (and (fixnum? next) (>= next 0)))

    (define (shift-error stack start end)
      (define next (and (pair? stack) (action stack 'error)))
      (cond [(shift? next) (cons (frame next #f start end) stack)]
            [(pair? stack) (shift-error (cdr stack) start end)]
            [else (give-up "Cannot continue after error")]))

    ;; Drops tokens until one can be shifted after `error`.
    (define (resume stack name value start end)
      (cond [(shift? (action stack name)) (act stack name value start end)]
            [(hash-ref tokens name #f) (give-up "Cannot continue after error")]
            [else (let-values ([(name value start end) (take-apart (next-token) positions?)])
                    (resume stack name value start end))]))

    (advance (list (frame start-state #f #f #f))))

  (define (report stack known? name value start end)
    (define arguments (list* known? name value (if positions? (list start end) '())))
    (define-values (required allowed) (procedure-keywords on-error))
    (if (and allowed (memq '#:stack allowed))
        (apply on-error arguments
               #:stack (map (λ (frame) (cons (frame-state frame) (frame-value frame))) stack))
        (apply on-error arguments)))

  parse)

(define (take-apart t positions?)
  (define (bare? t) (or (symbol? t) (token? t)))
  (cond
    [(not positions?)
     (unless (bare? t) (raise-argument-error 'parser "(or/c symbol? token?)" t))
     (values (token-name t) (token-value t) #f #f)]
    [(and (position-token? t) (bare? (position-token-token t)))
     (define inner (position-token-token t))
     (values (token-name inner) (token-value inner)
             (position-token-start-pos t) (position-token-end-pos t))]
    [else (raise-argument-error 'parser "well-formed-position-token?" t)]))

(define (give-up message)
  (raise (exn:fail:read (string-append "parser: " message) (current-continuation-marks)
                        (list (srcloc #f #f #f #f #f)))))
