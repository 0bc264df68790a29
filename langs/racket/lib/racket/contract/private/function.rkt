#lang racket/base
;; Contracts on procedures, as values. Their notation is in arrow.rkt.

(require racket/contract/private/blame racket/contract/private/core racket/private/words)
(provide arrow-contract case-contract dependent-contract parametric-contract signature repeated
         check-named check-results call-supplied fail-condition
         the-unsupplied-arg unsupplied-arg? predicate/c new-∃/c new-∀/c unconstrained-domain->)

;; The calls that a contract allows: how many arguments, and which keywords, in order.
(struct signature (required optional rest? required-keywords allowed-keywords))

;; The arguments that `...` stands for, and those after them.
(struct repeated (contract trailing))

(struct unsupplied-arg ())
(define the-unsupplied-arg (unsupplied-arg))

(define (signature-arity s)
  (if (signature-rest? s)
      (arity-at-least (signature-required s))
      (build-list (+ (signature-optional s) 1) (λ (extra) (+ (signature-required s) extra)))))

(define (allows? s count)
  (and (>= count (signature-required s))
       (or (signature-rest? s) (<= count (+ (signature-required s) (signature-optional s))))))

(define (missing-from allowed keywords)
  (and allowed (findf (λ (keyword) (not (memq keyword allowed))) keywords)))

;; What `f` lacks to serve every call that `s` allows, or #f.
(define (shortfall s f)
  (define-values (required allowed) (procedure-keywords f))
  (define most (+ (signature-required s) (signature-optional s)))
  (define (accepting count more)
    (format "a procedure that accepts ~a~a" (plural count "non-keyword argument") more))
  (cond
    [(missing-from (signature-required-keywords s) required)
     => (λ (keyword) (format "a procedure that does not require the ~a keyword argument" keyword))]
    [(missing-from allowed (signature-allowed-keywords s))
     => (λ (keyword) (format "a procedure that accepts the ~a keyword argument" keyword))]
    [(signature-rest? s)
     (and (not (= -1 (arithmetic-shift (procedure-arity-mask f) (- (signature-required s)))))
          (accepting (signature-required s) " and arbitrarily many more"))]
    [(andmap (λ (count) (procedure-arity-includes? f count #t)) (signature-arity s)) #f]
    [else (accepting most "")]))

(define (describe-arguments f)
  (define-values (required allowed) (procedure-keywords f))
  (define (describe arity noun)
    (cond
      [(arity-at-least? arity)
       (format "~a or arbitrarily many more ~as" (arity-at-least-value arity) noun)]
      [(not (pair? arity)) (plural arity noun)]
      [(null? (cdr arity)) (describe (car arity) noun)]
      [else (format "~a or ~a" (car arity) (describe (cdr arity) noun))]))
  (if (null? required)
      (describe (procedure-arity f) "argument")
      (format "~a and the mandatory keyword ~a" (describe (procedure-arity f) "normal argument")
              (car required))))

;; A contract on procedures that serve all the `signatures`. `wrap` takes the blame and then one.
(define (procedure-contract name signatures wrap)
  (define (lack f) (ormap (λ (s) (shortfall s f)) signatures))
  (define (project blame)
    (define wrap-procedure (wrap blame))
    (λ (f)
      (unless (procedure? f) (reject blame f "a procedure"))
      (define expected (lack f))
      (when expected
        (raise-blame-error blame f '(expected: "~a" given: "~e\n  ~a accepts: ~a")
                           expected f (or (object-name f) "procedure") (describe-arguments f)))
      (wrap-procedure f)))
  (new-contract #f name (λ (f) (and (procedure? f) (not (lack f)))) project))

(define (named-like f wrapper)
  (define name (object-name f))
  (if (symbol? name) (procedure-rename wrapper name) wrapper))

;; A procedure that looks like `f`, and hands `call` the keywords, their values and the arguments.
(define (disguise f call)
  (define-values (required allowed) (procedure-keywords f))
  (define wrapper
    (make-keyword-procedure (λ (keywords values . arguments) (call keywords values arguments))
                            (λ arguments (call '() '() arguments))))
  (named-like f (procedure-reduce-keyword-arity wrapper (procedure-arity f) required allowed)))

(define (check-call s blame f keywords arguments)
  (define (refuse form . details) (apply raise-blame-error (blame-swap blame) f form details))
  (define count (length arguments))
  (unless (allows? s count)
    (refuse '("  received: ~a" expected: "~a~a")
            (plural count "argument")
            (cond [(signature-rest? s) "at least "]
                  [(zero? (signature-optional s)) ""]
                  [else (format "between ~a and " (signature-required s))])
            (plural (+ (signature-required s) (if (signature-rest? s) 0 (signature-optional s)))
                    "non-keyword argument")))
  (cond
    [(missing-from keywords (signature-required-keywords s))
     => (λ (keyword) (refuse '("  expected required keyword ~a") keyword))]
    [(missing-from (signature-allowed-keywords s) keywords)
     => (λ (keyword)
          (if (null? (signature-allowed-keywords s))
              (refuse '(expected: "no keywords" given: "~a") keyword)
              (refuse '("  received an unexpected keyword ~a") keyword)))]))

;; Calls `finish` with the `count` results of `thunk`.
(define (check-results blame count thunk finish)
  (call-with-values
   thunk
   (λ results
     (unless (= (length results) count)
       (raise-blame-error (blame-add-context blame "the range of") results "expected ~a, returned ~a"
                          (plural count "value") (plural (length results) "value")))
     (apply finish results))))

;; A procedure that runs a thunk and checks its results. A `range` of #f is `any`.
(define (range-checker range post blame)
  (define checks (and range (map (λ (c) (project-within c blame "the range of")) range)))
  (define (finish . results)
    (when (and post (not (post))) (raise-blame-error blame results "  #:post condition"))
    (apply values (map (λ (check result) (check result)) checks results)))
  (cond
    [(not range) (λ (thunk) (thunk))]
    [(or post (not (= (length range) 1)))
     (λ (thunk) (check-results blame (length range) thunk finish))]
    [else
     (define check (car checks))
     (λ (thunk)
       (call-with-values thunk
                         (case-lambda
                           [(result) (check result)]
                           [results
                            (check-results blame 1 (λ () (apply values results)) finish)])))]))

(define (argument-check c blame which)
  (project-within c blame (format "the ~a argument of" which) #t))

(define (positional-checks contracts blame)
  (for/list ([c (in-list contracts)] [position (in-naturals 1)])
    (argument-check c blame (ordinal position))))

(define (rest-checker rest blame)
  (cond
    [(repeated? rest)
     (define count (length (repeated-trailing rest)))
     (define check (argument-check (repeated-contract rest) blame "repeated"))
     (define trailing
       (for/list ([c (in-list (repeated-trailing rest))] [back (in-range count 0 -1)])
         (argument-check c blame (if (= back 1) "last" (format "~a to the last" (ordinal back))))))
     (λ (arguments)
       (define checks (append (map (λ (_) check) (list-tail arguments count)) trailing))
       (map (λ (check argument) (check argument)) checks arguments))]
    [rest (argument-check rest blame "rest")]
    [else values]))

(define (check-arguments checks check-rest arguments)
  (cond
    [(null? checks) (check-rest arguments)]
    [(null? arguments) '()]
    [else
     (cons ((car checks) (car arguments))
           (check-arguments (cdr checks) check-rest (cdr arguments)))]))

;; The parts of `->` and `->*`. Keywords are paired with their contracts.
(struct arrow (signature positional keywords rest pre range post))

(define (make-arrow who required optional required-keywords optional-keywords rest pre range post)
  (define keywords (append required-keywords optional-keywords))
  (define trailing (if (repeated? rest) (length (repeated-trailing rest)) 0))
  (arrow (signature (+ (length required) trailing) (length optional) (and rest #t)
                    (map car required-keywords) (map car keywords))
         (coerce-contracts who (append required optional))
         (map cons (map car keywords) (coerce-contracts who (map cdr keywords)))
         rest pre (and range (coerce-contracts who range)) post))

;; Takes `f` and then a call of it, as `disguise` gives it.
(define (arrow-caller a blame range-blame)
  (define checks (positional-checks (arrow-positional a) blame))
  (define check-rest (rest-checker (arrow-rest a) blame))
  (define keyword-checks
    (map (λ (entry) (cons (car entry) (argument-check (cdr entry) blame (car entry))))
         (arrow-keywords a)))
  (define run (range-checker (arrow-range a) (arrow-post a) range-blame))
  (λ (f keywords values arguments)
    (check-call (arrow-signature a) blame f keywords arguments)
    (when (and (arrow-pre a) (not ((arrow-pre a))))
      (raise-blame-error (blame-swap blame) f "  #:pre condition"))
    (define checked (check-arguments checks check-rest arguments))
    (define named
      (map (λ (keyword value) ((cdr (assq keyword keyword-checks)) value)) keywords values))
    (run (λ () (keyword-apply f keywords named checked)))))

;; A wrapper that builds no list, if `a` and `f` are simple enough for one.
(define (direct-wrapper a blame f)
  (define-values (required allowed) (procedure-keywords f))
  (define checks (positional-checks (arrow-positional a) blame))
  (define run (range-checker (arrow-range a) (arrow-post a) blame))
  (define-syntax-rule (wrapper [check argument] ...)
    (let-values ([(check ...) (apply values checks)])
      (named-like f
                  (λ (argument ...)
                    (let ([argument (check argument)] ...) (run (λ () (f argument ...))))))))
  (and (null? allowed)
       (not (or (arrow-pre a) (arrow-rest a)))
       (eqv? (procedure-arity f) (length checks))
       (case (length checks)
         [(0) (wrapper)]
         [(1) (wrapper [c1 x])]
         [(2) (wrapper [c1 x] [c2 y])]
         [(3) (wrapper [c1 x] [c2 y] [c3 z])]
         [else #f])))

(define (arrow-name required optional required-keywords optional-keywords rest pre range post)
  (define (names positional keywords)
    (append (map contract-name positional)
            (apply append (map (λ (entry) (list (car entry) (contract-name (cdr entry)))) keywords))))
  (define result
    (cond
      [(not range) 'any]
      [(= (length range) 1) (contract-name (car range))]
      [else (cons 'values (map contract-name range))]))
  (define optionals (names optional optional-keywords))
  (cond
    [(repeated? rest)
     `(-> ,@(names required '()) ,(contract-name (repeated-contract rest)) ...
          ,@(names (repeated-trailing rest) required-keywords) ,result)]
    [(or rest pre post (pair? optionals))
     `(->* ,(names required required-keywords)
           ,@(if (null? optionals) '() (list optionals))
           ,@(if rest (list '#:rest (contract-name rest)) '())
           ,@(if pre '(#:pre ...) '())
           ,result
           ,@(if post '(#:post ...) '()))]
    [else `(-> ,@(names required required-keywords) ,result)]))

;; The parts are those of `make-arrow`.
(define (arrow-contract who . parts)
  (define a (apply make-arrow who parts))
  (procedure-contract (apply arrow-name parts)
                      (list (arrow-signature a))
                      (λ (blame)
                        (λ (f)
                          (or (direct-wrapper a blame f)
                              (let ([call (arrow-caller a blame blame)])
                                (disguise f
                                          (λ (keywords values arguments)
                                            (call f keywords values arguments)))))))))

(define predicate/c
  (rename-contract (arrow-contract '-> (list (λ (value) #t)) '() '() '() #f #f (list boolean?) #f)
                   'predicate/c))

;; Each case is a list of the domain, the rest contract and the range.
(define (case-contract cases)
  (define parts (map (λ (case) (list (car case) '() '() '() (cadr case) #f (caddr case) #f)) cases))
  (define arrows (map (λ (parts) (apply make-arrow 'case-> parts)) parts))
  (define ((wrap blame) f)
    (define callers
      (for/list ([a (in-list arrows)] [position (in-naturals 1)])
        (arrow-caller a (blame-add-context blame (format "the ~a case of" (ordinal position)))
                      blame)))
    (disguise f
              (λ (keywords values arguments)
                (define fitting
                  (ormap (λ (a call) (and (allows? (arrow-signature a) (length arguments)) call))
                         arrows callers))
                (unless fitting
                  (raise-blame-error (blame-swap blame) f "no case accepts ~a"
                                     (plural (length arguments) "argument")))
                (fitting f keywords values arguments))))
  (procedure-contract (cons 'case-> (map (λ (parts) (apply arrow-name parts)) parts))
                      (map arrow-signature arrows)
                      wrap))

(define (unconstrained-domain-> . results)
  (define range (coerce-contracts 'unconstrained-domain-> results))
  (define ((wrap blame) f)
    (define run (range-checker range #f blame))
    (disguise f
              (λ (keywords values arguments)
                (run (λ () (keyword-apply f keywords values arguments))))))
  (procedure-contract (cons 'unconstrained-domain-> (map contract-name range)) '() wrap))

;; For `->i`. `make` takes the blame and `f`, and gives a procedure that checks and calls.
(define (dependent-contract name s make)
  (define ((wrap blame) f)
    (define checked (make blame f))
    (disguise f
              (λ (keywords values arguments)
                (check-call s blame f keywords arguments)
                (keyword-apply checked keywords values arguments))))
  (procedure-contract name (list s) wrap))

(define (check-named make-contract value blame name result?)
  (define context
    (if (eq? name '_) "the result of" (format "the ~a ~a of" name (if result? "result" "argument"))))
  (if (unsupplied-arg? value)
      value
      ((project-within (make-contract) blame context (not result?)) value)))

;; Calls `f` with those of the arguments, and of the keywords paired with values, that were supplied.
(define (call-supplied f arguments named rest)
  (define (supplied? value) (not (unsupplied-arg? value)))
  (define sorted (sort (filter (λ (entry) (supplied? (cdr entry))) named) keyword<? #:key car))
  (keyword-apply f (map car sorted) (map cdr sorted) (append (filter supplied? arguments) rest)))

(define (fail-condition blame f keyword description names values)
  (define variables (map (λ (name value) (format "\n      ~a: ~e" name value)) names values))
  (raise-blame-error (if (eq? keyword '#:pre) (blame-swap blame) blame) f "~a~a"
                     (or description
                         (format "  ~a condition violation~a" keyword
                                 (if (null? names) "" "; variables are:")))
                     (apply string-append variables)))

;; A contract that seals a value on its way in one direction, and unseals it in the other.
(define (sealing name original? [quantifier #f])
  (struct sealed (value)
    #:reflection-name (if quantifier (string->symbol (format "~a/~a" name quantifier)) name))
  (new-contract #f name (λ (value) #t)
                (λ (blame)
                  (λ (value)
                    (cond
                      [(eq? (blame-original? blame) original?) (sealed value)]
                      [(sealed? value) (sealed-value value)]
                      [quantifier (raise-blame-error blame value "  not ~a: ~e" name value)]
                      [else (reject blame value name)])))))

(define (new-∃/c [name '∃∀-unknown]) (sealing name #t '∃))
(define (new-∀/c [name '∃∀-unknown]) (sealing name #f '∀))

;; `make` takes a contract for each variable, which is new for each call.
(define (parametric-contract name variables make)
  (define ((wrap blame) f)
    (disguise f
              (λ (keywords values arguments)
                (define c
                  (apply make
                         (map (λ (variable) (sealing variable (blame-swapped? blame))) variables)))
                (keyword-apply (((contract-projection c) blame) f) keywords values arguments))))
  (procedure-contract name '() wrap))
