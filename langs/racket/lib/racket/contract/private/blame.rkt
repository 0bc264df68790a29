#lang racket/base
;; Who is at fault when a contract fails, and the message that says so.

(provide blame? new-blame blame-swap blame-add-context blame-original? blame-swapped?
         blame-positive blame-negative blame-contract blame-value blame-source blame-context
         raise-blame-error (struct-out exn:fail:contract:blame) name->string)

;; `positive` answers for the value at hand. `original?` tells that it also made the promise.
(struct blame (positive negative original? value contract source context))

(struct exn:fail:contract:blame exn:fail:contract (object) #:transparent)

;; With no negative party, the contract is an assertion.
(define (new-blame positive negative value contract source)
  (blame positive negative #t value contract source '()))

(define (blame-swapped? b) (not (blame-original? b)))

(define (blame-swap b)
  (struct-copy blame b
               [positive (blame-negative b)]
               [negative (blame-positive b)]
               [original? (blame-swapped? b)]))

(define (blame-add-context b context #:important [important #f] #:swap? [swap? #f])
  (define inner (if context (struct-copy blame b [context (cons context (blame-context b))]) b))
  (if swap? (blame-swap inner) inner))

(define (raise-blame-error b value form #:missing-party [party #f] . arguments)
  (define assertion? (not (and (blame-positive b) (blame-negative b))))
  (define own? (and (blame-original? b) (not assertion?)))
  (define cause (apply format (template form own?) arguments))
  (define promiser (if (blame-original? b) (blame-positive b) (blame-negative b)))
  (raise
   (exn:fail:contract:blame
    (string-append
     (if (blame-value b) (format "~a: " (blame-value b)) "")
     (cond
       [own? "broke its own contract"]
       [assertion? "assertion violation"]
       [else "contract violation"])
     (if (regexp-match? #rx"^ " cause) "\n" ";\n ")
     cause
     "\n  in: "
     (apply string-append (map (λ (step) (string-append step "\n      ")) (blame-context b)))
     (layout (blame-contract b) 6 0)
     (format "\n  contract from: ~a" promiser)
     (if assertion?
         ""
         (format "\n  blaming: ~a\n   (assuming the contract is correct)" (blame-positive b)))
     (if (blame-source b) (format "\n  at: ~a" (location->string (blame-source b))) ""))
    (current-continuation-marks)
    b)))

(define (location->string source)
  (if (srcloc? source) (srcloc->string source) source))

;; Joins the pieces of a message. A word with a colon starts a field.
(define (template form own?)
  (define (word piece)
    (case piece
      [(expected) (if own? "promised" "expected")]
      [(given) (if own? "produced" "given")]
      [else piece]))
  (define (add piece text)
    (define start? (equal? text ""))
    (case piece
      [(expected: given:)
       (string-append text (if start? "  " "\n  ") (word (if (eq? piece 'given:) 'given 'expected))
                      ":")]
      [else
       (define joined?
         (or start? (regexp-match? #rx"^[ \n]" (word piece)) (regexp-match? #rx" $" text)))
       (string-append text (if joined? "" " ") (word piece))]))
  (if (string? form) form (foldl add "" form)))

;; A contract's name on one line, with `'a` for `(quote a)`.
(define (name->string name)
  (cond
    [(not (and (pair? name) (list? name))) (format "~s" name)]
    [(and (eq? (car name) 'quote) (= (length name) 2)) (string-append "'" (name->string (cadr name)))]
    [else (parenthesize (map name->string name) " ")]))

;; The same, with one item a line where it would pass the margin. `closers` follow it.
(define (layout name column closers)
  (define line (name->string name))
  (cond
    [(or (<= (+ column (string-length line) closers) 50) (not (and (pair? name) (list? name)))) line]
    [else
     (define items
       (let loop ([items name])
         (if (null? (cdr items))
             (list (layout (car items) (+ column 1) (+ closers 1)))
             (cons (layout (car items) (+ column 1) 0) (loop (cdr items))))))
     (parenthesize items (string-append "\n" (make-string (+ column 1) #\space)))]))

(define (parenthesize items separator)
  (define rest (map (λ (item) (string-append separator item)) (cdr items)))
  (string-append "(" (car items) (apply string-append rest) ")"))
