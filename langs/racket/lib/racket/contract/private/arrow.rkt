#lang racket/base
;; The notation of contracts on procedures.

(require racket/contract/private/core racket/contract/private/function (for-syntax racket/base))
(provide -> ->* ->i case-> parametric->/c any)

(define-syntax (any stx)
  (raise-syntax-error #f "use of 'any' outside the range of an arrow contract" stx))

(define-for-syntax (range-expression range)
  (syntax-case range (any values)
    [any #'#f]
    [(values c ...) #'(list c ...)]
    [c #'(list c)]))

;; The positional contracts of a domain, and an expression that pairs its keywords with theirs.
(define-for-syntax (split-domain stx domain)
  (let loop ([items (syntax->list domain)] [positional '()] [named '()])
    (cond
      [(null? items) (values (reverse positional) #`(list #,@(reverse named)))]
      [(not (keyword? (syntax-e (car items)))) (loop (cdr items) (cons (car items) positional) named)]
      [(null? (cdr items))
       (raise-syntax-error #f "expected a contract to follow the keyword" stx (car items))]
      [else (loop (cddr items) positional (cons #`(cons '#,(car items) #,(cadr items)) named))])))

(define-syntax (-> stx)
  (define (ellipsis? item) (and (identifier? item) (eq? (syntax-e item) '...)))
  (syntax-case stx ()
    [(_ domain ... range)
     (let*-values ([(positional named) (split-domain stx #'(domain ...))]
                   [(dots) (memf ellipsis? positional)]
                   [(before) (and dots (cdr (memf ellipsis? (reverse positional))))])
       (when (null? before)
         (raise-syntax-error #f "expected a contract before the ellipsis" stx (car dots)))
       (quasisyntax/loc stx
         (arrow-contract '-> (list #,@(if dots (reverse (cdr before)) positional)) '() #,named '()
                         #,(and dots #`(repeated #,(car before) (list #,@(cdr dots))))
                         #f #,(range-expression #'range) #f)))]))

(define-syntax (->* stx)
  (define (finish required optional rest pre range post)
    (define-values (positional named) (split-domain stx required))
    (define-values (optional-positional optional-named) (split-domain stx optional))
    (quasisyntax/loc stx
      (arrow-contract '->* (list #,@positional) (list #,@optional-positional) #,named #,optional-named
                      #,rest #,pre #,(range-expression range) #,post)))
  (define (options required optional more rest pre)
    (syntax-case more ()
      [(#:rest c . more) (options required optional #'more #'(coerce-contract '->* c) pre)]
      [(#:pre test . more) (options required optional #'more rest #'(λ () test))]
      [(range) (finish required optional rest pre #'range #f)]
      [(range #:post test) (finish required optional rest pre #'range #'(λ () test))]
      [_ (raise-syntax-error #f "bad syntax" stx)]))
  (syntax-case stx ()
    [(_ (required ...) (optional ...) next . more)
     (not (eq? (syntax-e #'next) '#:post))
     (options #'(required ...) #'(optional ...) #'(next . more) #f #f)]
    [(_ (required ...) . more) (options #'(required ...) #'() #'more #f #f)]))

(define-syntax (case-> stx)
  (define (case-expression case)
    (syntax-case case (->)
      [(-> domain ... #:rest rest range) #`(list (list domain ...) rest #,(range-expression #'range))]
      [(-> domain ... range) #`(list (list domain ...) #f #,(range-expression #'range))]
      [_ (raise-syntax-error #f "expected ->" stx case)]))
  (syntax-case stx ()
    [(_ case ...) #`(case-contract (list #,@(map case-expression (syntax->list #'(case ...)))))]))

(define-syntax-rule (parametric->/c (variable ...) c)
  (parametric-contract '(parametric->/c (variable ...) c) '(variable ...) (λ (variable ...) c)))

(begin-for-syntax
  ;; An argument or a result of `->i`. `variable` is `name`, unless that is `_`.
  (struct part (keyword name variable dependencies contract))

  (define (parse-part stx keyword spec)
    (define (make name dependencies c)
      (part keyword name (if (eq? (syntax-e name) '_) (car (generate-temporaries '(_))) name)
            dependencies c))
    (syntax-case spec ()
      [(name c) (identifier? #'name) (make #'name '() #'c)]
      [(name (other ...) c) (identifier? #'name) (make #'name (syntax->list #'(other ...)) #'c)]
      [_ (raise-syntax-error #f "expected an argument specification" stx spec)]))

  (define (parse-parts stx specs)
    (syntax-case specs ()
      [() '()]
      [(keyword spec . more)
       (keyword? (syntax-e #'keyword))
       (cons (parse-part stx #'keyword #'spec) (parse-parts stx #'more))]
      [(spec . more) (cons (parse-part stx #f #'spec) (parse-parts stx #'more))]))

  ;; The clauses of a `let*` that checks `parts`, each after those that it depends on.
  (define (part-checks stx parts result?)
    (define (ready? p)
      (not (for*/or ([name (part-dependencies p)] [other parts])
             (bound-identifier=? name (part-name other)))))
    (define next (findf ready? parts))
    (cond
      [(null? parts) '()]
      [(not next)
       (raise-syntax-error #f "found a cycle in the dependencies" stx (part-name (car parts)))]
      [else
       (cons #`[#,(part-variable next)
                (check-named (λ () #,(part-contract next)) #,(part-variable next) blame
                             '#,(part-name next) #,result?)]
             (part-checks stx (remq next parts) result?))]))

  ;; The tests for the leading conditions of `more`, and what follows those.
  (define (conditions keyword named-keyword more)
    (define (add names description test more)
      (define-values (tests rest) (conditions keyword named-keyword more))
      (define failure #`(fail-condition blame f '#,keyword #,description '#,names (list #,@names)))
      (values (cons #`(unless #,test #,failure) tests) rest))
    (syntax-case more ()
      [(word names test . more) (eq? (syntax-e #'word) keyword) (add #'names #f #'test #'more)]
      [(word names text test . more)
       (eq? (syntax-e #'word) named-keyword)
       (add #'names #'text #'test #'more)]
      [_ (values '() more)]))

  (define (formals parts optional?)
    (for*/list ([p parts]
                [item (list (part-keyword p)
                            (if optional?
                                #`[#,(part-variable p) the-unsupplied-arg]
                                (part-variable p)))]
                #:when item)
      item))

  (define (dependent stx required optional rest more)
    (define-values (pre after-pre) (conditions '#:pre '#:pre/name more))
    (define-values (range after-range)
      (syntax-case after-pre (any values)
        [(any . more) (values #f #'more)]
        [((values spec ...) . more) (values (parse-parts stx #'(spec ...)) #'more)]
        [(spec . more) (values (list (parse-part stx #f #'spec)) #'more)]
        [_ (raise-syntax-error #f "expected a range expression" stx)]))
    (define-values (post extra) (conditions '#:post '#:post/name after-range))
    (unless (null? (syntax-e extra)) (raise-syntax-error #f "bad syntax" stx extra))
    (define all (append required optional))
    (define (positional parts) (map part-variable (filter (λ (p) (not (part-keyword p))) parts)))
    (define (keywords parts) (filter values (map part-keyword parts)))
    (define call
      #`(call-supplied f (list #,@(positional all))
                       (list #,@(for/list ([p all] #:when (part-keyword p))
                                  #`(cons '#,(part-keyword p) #,(part-variable p))))
                       #,(if rest (part-variable rest) #''())))
    #`(dependent-contract
       '#,stx
       (signature #,(length (positional required)) #,(length (positional optional)) #,(and rest #t)
                  '#,(keywords required) '#,(keywords all))
       (λ (blame f)
         (λ (#,@(formals required #f)
             #,@(formals optional #t)
             . #,(if rest (part-variable rest) #'()))
           (let* #,(part-checks stx (if rest (append all (list rest)) all) #f)
             #,@pre
             #,(if range
                   #`(check-results blame #,(length range) (λ () #,call)
                                    (λ #,(map part-variable range)
                                      (let* #,(part-checks stx range #t)
                                        #,@post
                                        (values #,@(map part-variable range)))))
                   call)))))))

(define-syntax (->i stx)
  (define (after-domain required optional more)
    (syntax-case more ()
      [(#:rest spec . more) (dependent stx required optional (parse-part stx #f #'spec) #'more)]
      [_ (dependent stx required optional #f more)]))
  (syntax-case stx ()
    [(_ required (optional ...) . more)
     (not (ormap identifier? (syntax->list #'(optional ...))))
     (after-domain (parse-parts stx #'required) (parse-parts stx #'(optional ...)) #'more)]
    [(_ required . more) (after-domain (parse-parts stx #'required) '() #'more)]))
