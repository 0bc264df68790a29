#lang racket/base
;; List operations beyond those of racket/base.

(require '#%list racket/private/check racket/private/combinatorics
         (only-in racket/private/list best) (only-in racket/private/traverse accepts?))

(provide (all-from-out '#%list racket/private/combinatorics)
         empty empty? cons? range inclusive-range flatten add-between shuffle
         list-set list-update index-of index-where indexes-of indexes-where
         takef dropf splitf-at takef-right dropf-right splitf-at-right
         list-prefix? take-common-prefix drop-common-prefix split-common-prefix
         count filter-map append-map filter-not partition remf remf*
         argmin argmax group-by remove-duplicates check-duplicates)

(define empty '())
(define (empty? value) (null? value))
(define (cons? value) (pair? value))

;; Checks each argument that comes with a contract. An error shows them all.
(define-syntax check-arguments
  (syntax-rules ()
    [(_ who clause ...) (check-each who 0 (clause ...) (clause ...))]))

(define-syntax check-each
  (syntax-rules ()
    [(_ who position () all) (void)]
    [(_ who position ([value] clause ...) all) (check-each who (+ position 1) (clause ...) all)]
    [(_ who position ([value valid? contract] clause ...) ([argument . _] ...))
     (begin (unless (valid? value) (raise-argument-error who contract position argument ...))
            (check-each who (+ position 1) (clause ...) ([argument] ...)))]))

(define (unary? value) (accepts? value 1))
(define (binary? value) (accepts? value 2))

(define range
  (case-lambda
    [(end) (for/list ([n (in-range end)]) n)]
    [(start end) (for/list ([n (in-range start end)]) n)]
    [(start end step) (for/list ([n (in-range start end step)]) n)]))

(define (inclusive-range start end [step 1])
  (for/list ([n (in-inclusive-range start end step)]) n))

(define (flatten tree)
  (let loop ([tree tree] [after '()])
    (cond [(pair? tree) (loop (car tree) (loop (cdr tree) after))]
          [(null? tree) after]
          [else (cons tree after)])))

(define (add-between items separator
                     #:splice? [splice? #f]
                     #:before-first [before-first '()]
                     #:before-last [before-last separator]
                     #:after-last [after-last '()])
  (check-arguments 'add-between [items list? "list?"] [separator])
  (for ([keyword '(#:before-first #:after-last)] [given (list before-first after-last)])
    (unless (or splice? (null? given))
      (raise-arguments-error 'add-between (format "~a can only be used in splicing mode" keyword)
                             "given" given
                             "given list..." items)))
  (when splice? (check 'add-between list? separator before-first before-last after-last))
  (define join (if splice? append cons))
  (append before-first
          (let loop ([items items])
            (cond [(or (null? items) (null? (cdr items))) (append items after-last)]
                  [else (cons (car items)
                              (join (if (null? (cddr items)) before-last separator)
                                    (loop (cdr items))))]))))

(define (shuffle items)
  (check 'shuffle list? items)
  (define deck (make-vector (length items)))
  (for ([item (in-list items)] [next (in-naturals)])
    (define at (random (add1 next)))
    (vector-set! deck next (vector-ref deck at))
    (vector-set! deck at item))
  (vector->list deck))

(define (replace items index update)
  (if (zero? index)
      (cons (update (car items)) (cdr items))
      (cons (car items) (replace (cdr items) (sub1 index) update))))

(define (list-set items index value)
  (check-arguments 'list-set
                   [items list? "list?"]
                   [index exact-nonnegative-integer? "exact-nonnegative-integer?"]
                   [value])
  (replace items index (lambda (old) value)))

(define (list-update items index update)
  (check-arguments 'list-update
                   [items list? "list?"]
                   [index exact-nonnegative-integer? "exact-nonnegative-integer?"]
                   [update unary? "(-> any/c any/c)"])
  (replace items index update))

;; Defines a search by value and a search by predicate, which both collect indices by `loop`.
(define-syntax-rule (define-index-search by-value by-test loop)
  (begin
    (define (by-value items value [same? equal?])
      (if (eq? same? equal?)
          (check-arguments 'by-value [items list? "list?"] [value])
          (check-arguments 'by-value
                           [items list? "list?"] [value] [same? binary? "(-> any/c any/c any/c)"]))
      (by-test items (lambda (item) (same? item value))))
    (define (by-test items wanted?)
      (check-arguments 'by-test [items list? "list?"] [wanted? unary? "(-> any/c any/c)"])
      (loop ([item (in-list items)] [index (in-naturals)] #:when (wanted? item)) index))))

(define-index-search index-of index-where for/first)
(define-index-search indexes-of indexes-where for/list)

(define (leading-run who items wanted?)
  (check-arguments who [items] [wanted? procedure? "procedure?"])
  (let loop ([items items] [size 0])
    (if (and (pair? items) (wanted? (car items))) (loop (cdr items) (add1 size)) size)))

(define (takef items wanted?) (take items (leading-run 'takef items wanted?)))
(define (dropf items wanted?) (drop items (leading-run 'dropf items wanted?)))
(define (splitf-at items wanted?) (split-at items (leading-run 'splitf-at items wanted?)))

(define (trailing-run who items wanted?)
  (check-arguments who [items] [wanted? procedure? "procedure?"])
  (leading-run who (reverse (drop-right items 0)) wanted?))

(define (takef-right items wanted?) (take-right items (trailing-run 'takef-right items wanted?)))
(define (dropf-right items wanted?) (drop-right items (trailing-run 'dropf-right items wanted?)))
(define (splitf-at-right items wanted?)
  (split-at-right items (trailing-run 'splitf-at-right items wanted?)))

(define (common-length who left right same?)
  (check-arguments who [left list? "list?"] [right list? "list?"])
  (for/sum ([a (in-list left)] [b (in-list right)] #:break (not (same? a b))) 1))

(define (list-prefix? prefix items [same? equal?])
  (= (common-length 'list-prefix? prefix items same?) (length prefix)))

(define (take-common-prefix left right [same? equal?])
  (take left (common-length 'take-common-prefix left right same?)))

(define (drop-common-prefix left right [same? equal?])
  (define size (common-length 'drop-common-prefix left right same?))
  (values (drop left size) (drop right size)))

(define (split-common-prefix left right [same? equal?])
  (define size (common-length 'split-common-prefix left right same?))
  (values (take left size) (drop left size) (drop right size)))

;; As `map`, with the errors of this library.
(define (results who f lists)
  (unless (procedure? f)
    (apply raise-argument-error who "procedure?" 0 f lists))
  (for ([items (in-list lists)] [position (in-naturals 1)])
    (unless (list? items)
      (apply raise-argument-error who "list?" position f lists))
    (unless (or (= position 1) (= (length items) (length (car lists))))
      (raise-arguments-error who "all lists must have same size")))
  (apply map f lists))

(define (count wanted? items . more)
  (if (and (null? more) (procedure? wanted?) (list? items))
      (for/sum ([item (in-list items)] #:when (wanted? item)) 1)
      (count values (results 'count wanted? (cons items more)))))

(define (filter-map f items . more)
  (filter values (results 'filter-map f (cons items more))))

(define (append-map f items . more)
  (append* (apply map f items more)))

(define (check-filter who wanted? items)
  (check-arguments who [wanted? unary? "(any/c . -> . any/c)"] [items list? "list?"]))

(define (filter-not unwanted? items)
  (check-filter 'filter-not unwanted? items)
  (filter (lambda (item) (not (unwanted? item))) items))

(define (partition wanted? items)
  (check-filter 'partition wanted? items)
  (for/fold ([in '()] [out '()] #:result (values (reverse in) (reverse out)))
            ([item (in-list items)])
    (if (wanted? item) (values (cons item in) out) (values in (cons item out)))))

(define (check-removal who unwanted? items)
  (check-arguments who [unwanted?] [items list? "list?"])
  (check-arguments who [unwanted? unary? "(-> any/c any/c)"] [items]))

(define (remf unwanted? items)
  (check-removal 'remf unwanted? items)
  (remove #f items (lambda (_ item) (unwanted? item))))

(define (remf* unwanted? items)
  (check-removal 'remf* unwanted? items)
  (filter-not unwanted? items))

(define (non-empty-list? value)
  (and (pair? value) (list? value)))

(define (checked-best who better? measure items)
  (check-arguments who
                   [measure unary? "(any/c . -> . real?)"]
                   [items non-empty-list? "(and/c list? (not/c empty?))"])
  (best who better? measure items))

(define (argmin measure items) (checked-best 'argmin < measure items))
(define (argmax measure items) (checked-best 'argmax > measure items))

;; A mutable table that compares keys as `same?` does, by hashing if it can. It comes as two
;; procedures, to find a key's value or `#f` and to add a key.
(define (make-index same?)
  (define table
    (cond [(eq? same? equal?) (make-hash)]
          [(eq? same? eq?) (make-hasheq)]
          [(eq? same? eqv?) (make-hasheqv)]
          [(eq? same? equal-always?) (make-hashalw)]
          [else #f]))
  (define entries '())
  (if table
      (values (lambda (key) (hash-ref table key #f))
              (lambda (key value) (hash-set! table key value)))
      (values (lambda (key) (cond [(assoc key entries same?) => cdr] [else #f]))
              (lambda (key value) (set! entries (cons (cons key value) entries))))))

(define (group-by key items [same? equal?])
  (check-arguments 'group-by [key unary? "(-> any/c any/c)"] [items list? "list?"])
  (define-values (find add!) (make-index same?))
  (define groups
    (for/fold ([groups '()]) ([item (in-list items)])
      (define label (key item))
      (cond [(find label)
             => (lambda (group)
                  (set-box! group (cons item (unbox group)))
                  groups)]
            [else
             (define group (box (list item)))
             (add! label group)
             (cons group groups)])))
  (for/fold ([result '()]) ([group (in-list groups)])
    (cons (reverse (unbox group)) result)))

;; A predicate that tells whether it has not been given an item with the same key before.
(define (novelty key same?)
  (define-values (find add!) (make-index same?))
  (lambda (item)
    (define label (if key (key item) item))
    (and (not (find label)) (add! label #t) #t)))

(define (remove-duplicates items [same? equal?] #:key [key #f])
  (check 'remove-duplicates list? items)
  (filter (novelty key same?) items))

(define (check-duplicates items [same? equal?] #:key [key values] #:default [default #f])
  (check 'check-duplicates list? items)
  (define repeats (dropf items (novelty key same?)))
  (cond [(pair? repeats) (car repeats)]
        [(procedure? default) (default)]
        [else default]))
