#lang racket/kernel
;; Sequences that are made from others, from procedures and from ports.

(require racket/private/check racket/private/list racket/private/sequence racket/private/stream
         racket/private/traverse)

(provide in-indexed in-parallel in-sequences in-cycle in-values-sequence in-values*-sequence
         stop-before stop-after in-producer
         in-port in-lines in-bytes-lines in-input-port-chars in-input-port-bytes
         sequence-generate sequence-generate* sequence->stream transformed
         in-immutable-hash in-immutable-hash-keys in-immutable-hash-values in-immutable-hash-pairs
         in-mutable-hash in-mutable-hash-keys in-mutable-hash-values in-mutable-hash-pairs
         in-weak-hash in-weak-hash-keys in-weak-hash-values in-weak-hash-pairs
         in-ephemeron-hash in-ephemeron-hash-keys in-ephemeron-hash-values in-ephemeron-hash-pairs)

;; The sequence in which `(adapt pull)` takes the place of the puller of `source`.
(define (transformed who source adapt)
  (check who sequence? source)
  (pulled (lambda () (adapt (puller source)))))

(define ((rewriting rewrite) pull)
  (lambda ()
    (let ([found (pull)]) (and found (rewrite found)))))

(define (in-indexed source)
  (check 'in-indexed sequence? source)
  (in-parallel source (in-naturals)))

(define (check-all who sources)
  (for-each (lambda (source) (check who sequence? source)) sources))

(define (in-parallel . sources)
  (check-all 'in-parallel sources)
  (pulled (lambda ()
            (define pulls (map puller sources))
            (lambda ()
              (let loop ([pulls pulls])
                (if (null? pulls)
                    '()
                    (let* ([found ((car pulls))] [others (and found (loop (cdr pulls)))])
                      (and others (append found others)))))))))

;; Goes through `sources`, and then through `again` for ever unless that is empty.
(define (chained sources again)
  (pulled (lambda ()
            (define waiting sources)
            (define pull (lambda () #f))
            (define (next)
              (cond [(pull)]
                    [(pair? waiting)
                     (set! pull (puller (car waiting)))
                     (set! waiting (if (null? (cdr waiting)) again (cdr waiting)))
                     (next)]
                    [else #f]))
            next)))

(define (in-sequences . sources)
  (check-all 'in-sequences sources)
  (chained sources '()))

(define (in-cycle . sources)
  (check-all 'in-cycle sources)
  (chained sources sources))

(define (in-values-sequence source)
  (transformed 'in-values-sequence source (rewriting list)))

(define (in-values*-sequence source)
  (transformed 'in-values*-sequence source
               (rewriting (lambda (found)
                            (if (and (= (length found) 1) (not (list? (car found))))
                                found
                                (list found))))))

(define (check-unary who procedure)
  (unless (accepts? procedure 1)
    (raise-argument-error who "(procedure-arity-includes/c 1)" procedure)))

(define (stop-before source stop?)
  (check-unary 'stop-before stop?)
  (transformed 'stop-before source
               (rewriting (lambda (found) (and (not (apply stop? found)) found)))))

(define (stop-after source stop?)
  (check-unary 'stop-after stop?)
  (transformed 'stop-after source
               (lambda (pull)
                 (define latest #f)
                 (lambda ()
                   (set! latest (and (not (and latest (apply stop? latest))) (pull)))
                   latest))))

(define in-producer
  (case-lambda
    [(produce) (do-forever produce #f)]
    [(produce stop . arguments)
     (do-forever (if (null? arguments) produce (lambda () (apply produce arguments)))
                 (if (procedure? stop)
                     (lambda found (not (apply stop found)))
                     (lambda (found) (not (eq? found stop)))))]))

(define (do-forever produce keep?)
  (make-do-sequence (lambda () (values (lambda (at) (produce)) values #f #f keep? #f))))

(define (reading who port read . arguments)
  (check who input-port? port)
  (apply in-producer read eof port arguments))

(define (in-port [read-next read] [port (current-input-port)])
  (check-unary 'in-port read-next)
  (reading 'in-port port read-next))

(define (lines who port read mode)
  (unless (memq mode '(linefeed return return-linefeed any any-one))
    (raise-argument-error who "(or/c 'linefeed 'return 'return-linefeed 'any 'any-one)" mode))
  (reading who port read mode))

(define (in-lines [port (current-input-port)] [mode 'any])
  (lines 'in-lines port read-line mode))

(define (in-bytes-lines [port (current-input-port)] [mode 'any])
  (lines 'in-bytes-lines port read-bytes-line mode))

(define (in-input-port-chars port) (reading 'in-input-port-chars port read-char))
(define (in-input-port-bytes port) (reading 'in-input-port-bytes port read-byte))

(define (raise-exhausted)
  (raise (exn:fail:contract "sequence has no more values" (current-continuation-marks))))

(define (sequence-generate source)
  (check 'sequence-generate sequence? source)
  (define pull (puller source))
  (define ahead #f)
  (define (sequence-more?)
    (set! ahead (or ahead (pull)))
    (and ahead #t))
  (define (sequence-next)
    (unless (sequence-more?) (raise-exhausted))
    (apply values (begin0 ahead (set! ahead #f))))
  (values sequence-more? sequence-next))

(define (sequence-generate* source)
  (check 'sequence-generate* sequence? source)
  (define-values (element next first more?) (%sequence '(v) source))
  (let visit ([at first])
    (define found (and (more? at) (call-with-values (lambda () (element at)) list)))
    (if (and found (not (memq %stop found)))
        (values found (lambda () (visit (next at))))
        (values #f raise-exhausted))))

;; Unlike the streams that `stream-cons` makes, this one may have several values at a time.
(struct generated (found rest)
  #:reflection-name 'stream
  #:property prop:stream
  (vector (lambda (it) #f)
          (lambda (it) (apply values (generated-found it)))
          (lambda (it) (generated-rest it))))

(define (sequence->stream source)
  (check 'sequence-generate sequence? source)
  (if (stream? source)
      source
      (let remaining ([pull (puller source)])
        (delay-stream 'sequence->stream
                      (lambda ()
                        (let ([found (pull)])
                          (if found (generated found (remaining pull)) '())))))))

(define (strong-and-mutable? table)
  (and (hash-strong? table) (not (immutable? table))))

;; Defines `in-hash` and its relatives again, for one kind of table.
(define-syntax-rule (define-for-kind kind? contract entries keys items pairs)
  (begin (define-narrowed entries in-hash kind? contract)
         (define-narrowed keys in-hash-keys kind? contract)
         (define-narrowed items in-hash-values kind? contract)
         (define-narrowed pairs in-hash-pairs kind? contract)))

(define-syntax-rule (define-narrowed name general kind? contract)
  (define (name table . missing)
    (unless (and (hash? table) (kind? table))
      (raise-argument-error 'name contract table))
    (apply general table missing)))

(define-for-kind immutable? "(and/c hash? immutable?)"
  in-immutable-hash in-immutable-hash-keys in-immutable-hash-values in-immutable-hash-pairs)
(define-for-kind strong-and-mutable? "(and/c hash? mutable? hash-strong?)"
  in-mutable-hash in-mutable-hash-keys in-mutable-hash-values in-mutable-hash-pairs)
(define-for-kind hash-weak? "(and/c hash? hash-weak?)"
  in-weak-hash in-weak-hash-keys in-weak-hash-values in-weak-hash-pairs)
(define-for-kind hash-ephemeron? "(and/c hash? hash-ephemeron?)"
  in-ephemeron-hash in-ephemeron-hash-keys in-ephemeron-hash-values in-ephemeron-hash-pairs)
