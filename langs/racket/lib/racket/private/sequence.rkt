#lang racket/kernel
;; Sequences as values, and the built-in ones.
;;
;; `for` knows some of these by their bindings and steps through them inline. It asks
;; `%sequence` about any other.

(require (only-in '#%flonum flvector? flvector-ref) (only-in '#%fixnum fxvector? fxvector-ref)
         racket/private/check racket/private/stream racket/private/traverse)

(provide prop:sequence sequence? make-do-sequence %sequence %stop puller pulled
         in-range in-inclusive-range in-naturals in-list in-mlist in-stream in-value
         in-vector in-string in-bytes in-flvector in-fxvector
         in-hash in-hash-keys in-hash-values in-hash-pairs)

(define-values (prop:sequence custom-sequence? sequence-maker)
  (make-struct-type-property
   'sequence
   (lambda (make info)
     (unless (accepts? make 1)
       (raise-argument-error 'guard-for-prop:sequence "(procedure-arity-includes/c 1)" make))
     make)))

;; `start` gives the values that the argument of `make-do-sequence` does.
(struct do-sequence (start) #:reflection-name 'sequence)

(struct pulled-sequence (start) #:reflection-name 'sequence)

(define (make-do-sequence start) (do-sequence start))

(define (sequence? value)
  (or (exact-nonnegative-integer? value) (do-sequence? value) (pulled-sequence? value)
      (stream? value) (mpair? value)
      (vector? value) (string? value) (bytes? value) (hash? value) (input-port? value)
      (flvector? value) (fxvector? value)
      (and (custom-sequence? value) (not (struct-type? value)))))

;; In place of an element or a position, this ends a sequence.
(define %stop (string->uninterned-symbol "stop"))

;; Starts `source`, giving four values: `element` and `next`, which take a position, the first
;; position, and `more?`, which tests one. `element` may find that the sequence has ended, and
;; then gives `%stop` once for each of `names`.
(define (%sequence names source)
  (cond [(list? source) (values car cdr source pair?)]
        [(exact-nonnegative-integer? source) (values values add1 0 (lambda (n) (< n source)))]
        [(do-sequence? source)
         (call-with-values (do-sequence-start source) (lambda parts (apply guarded names parts)))]
        [(pulled-sequence? source)
         (values (pulled-element names ((pulled-sequence-start source))) values #t values)]
        [(range? source)
         (let ([step (range-step source)])
           (values values (lambda (n) (+ n step)) (range-start source) (range-more? source)))]
        [(and (custom-sequence? source) (not (struct-type? source)))
         (let ([made ((sequence-maker source) source)])
           (unless (sequence? made)
             (raise-mismatch-error 'sequence-generate
                                   "procedure (value of prop:sequence) produced a non-sequence: "
                                   made))
           (%sequence names made))]
        [(stream? source)
         (values stream-first stream-rest source (lambda (s) (not (stream-empty? s))))]
        [(as-do-sequence source) => (lambda (it) (%sequence names it))]
        [else
         (raise (exn:fail:contract
                 (format "for: expected a sequence for ~a, got something else: ~e"
                         (if (= (length names) 1) (car names) names)
                         source)
                 (current-continuation-marks)))]))

(define (as-do-sequence source)
  (cond [(vector? source) (in-vector source)]
        [(string? source) (in-string source)]
        [(bytes? source) (in-bytes source)]
        [(hash? source) (in-hash source)]
        [(flvector? source) (in-flvector source)]
        [(fxvector? source) (in-fxvector source)]
        [(mpair? source) (in-mlist source)]
        [(input-port? source)
         (pulled (lambda ()
                   (lambda ()
                     (let ([byte (read-byte source)]) (and (byte? byte) (list byte))))))]
        [else #f]))

;; Folds the optional guards of `make-do-sequence` into the values that `%sequence` gives.
(define guarded
  (case-lambda
    [(names element early-next next first more? keep? continue?)
     (guarded names element (if early-next (lambda (at) (next (early-next at))) next)
              first more? keep? continue?)]
    [(names element next first more? keep? continue?)
     (define latest '())
     (define (checked-element at)
       (set! latest (call-with-values (lambda () (element at)) list))
       (apply values (if (or (not keep?) (apply keep? latest))
                         latest
                         (map (lambda (name) %stop) names))))
     (values (if (or keep? continue?) checked-element element)
             (if continue? (lambda (at) (if (apply continue? at latest) (next at) %stop)) next)
             first
             (if (and more? (not continue?))
                 more?
                 (lambda (at) (and (not (eq? at %stop)) (or (not more?) (more? at))))))]))

;; A procedure that gives the values of each element of `source` in a list, and then `#f`.
(define (puller source)
  (define-values (element next first more?) (%sequence '(v) source))
  (define advance (lambda () first))
  (lambda ()
    (define at (if advance (advance) %stop))
    (define found
      (and advance (more? at) (call-with-values (lambda () (element at)) list)))
    (cond [(or (not found) (memq %stop found)) (set! advance #f) #f]
          [else (set! advance (lambda () (next at))) found])))

;; The sequence whose elements come from the `puller` that `start` makes.
(define (pulled start) (pulled-sequence start))

(define (pulled-element names pull)
  (lambda (at)
    (let ([found (pull)])
      (cond [(not found) (apply values (map (lambda (name) %stop) names))]
            [(and (pair? found) (null? (cdr found))) (car found)]
            [else (apply values found)]))))

(struct range (start step more?)
  #:reflection-name 'stream
  #:property prop:stream
  (vector (lambda (it) (not ((range-more? it) (range-start it))))
          (lambda (it) (range-start it))
          (lambda (it)
            (range (+ (range-start it) (range-step it)) (range-step it) (range-more? it)))))

(define in-range
  (case-lambda
    [(end) (in-range 0 end 1)]
    [(start end) (in-range start end 1)]
    [(start end step)
     (check 'in-range real? start end step)
     (range start step (if (< step 0) (lambda (n) (> n end)) (lambda (n) (< n end))))]))

(define (in-inclusive-range start end [step 1])
  (check 'in-inclusive-range real? start end step)
  (range start step (if (< step 0) (lambda (n) (>= n end)) (lambda (n) (<= n end)))))

(define (in-naturals [start 0])
  (range (%in-naturals start) 1 (lambda (n) #t)))

(define (in-list items)
  (%in-list items)
  (delay-stream 'in-list (lambda () items)))

(define (in-stream s)
  (check 'in-stream stream? s)
  (do-sequence
   (lambda () (values stream-first stream-rest s (lambda (s) (not (stream-empty? s))) #f #f))))

(define (in-mlist items)
  (do-sequence (lambda () (values mcar mcdr items (lambda (rest) (not (null? rest))) #f #f))))

(define (in-value value)
  (do-sequence (lambda () (values (lambda (at) value) not #t values #f #f))))

;; `find-end` checks the arguments.
(define-syntax-rule (define-indexed name find-end ref)
  (define (name items [start 0] [stop #f] [step 1])
    (define end (find-end items start stop step))
    (do-sequence
     (lambda ()
       (values (lambda (at) (ref items at))
               (lambda (at) (+ at step))
               start
               (if (< step 0) (lambda (at) (> at end)) (lambda (at) (< at end)))
               #f #f)))))

(define-indexed in-vector %in-vector vector-ref)
(define-indexed in-string %in-string string-ref)
(define-indexed in-bytes %in-bytes bytes-ref)
(define-indexed in-flvector %in-flvector flvector-ref)
(define-indexed in-fxvector %in-fxvector fxvector-ref)

;; An entry that has been removed since the loop came to it gives `missing`, if there is one.
(define-syntax-rule (define-entries (name fetch) element)
  (define name
    (case-lambda
      [(table)
       (entries 'name table
                (lambda (at) (let ([fetch (lambda (part) (part table at))]) element)))]
      [(table missing)
       (entries 'name table
                (lambda (at) (let ([fetch (lambda (part) (part table at missing))]) element)))])))

(define (entries who table element)
  (check who hash? table)
  (do-sequence
   (lambda ()
     (values element (lambda (at) (%hash-next table at)) (%hash-first who table) values #f #f))))

(define-entries (in-hash fetch) (values (fetch %hash-key) (fetch %hash-value)))
(define-entries (in-hash-keys fetch) (fetch %hash-key))
(define-entries (in-hash-values fetch) (fetch %hash-value))
(define-entries (in-hash-pairs fetch) (cons (fetch %hash-key) (fetch %hash-value)))
