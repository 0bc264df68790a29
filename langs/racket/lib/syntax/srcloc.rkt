#lang racket/base
;; Source locations in any of their forms: a `srcloc`, syntax, a list, a vector or `#f`.

(provide source-location? source-location-list? source-location-vector? check-source-location!
         build-source-location build-source-location-list build-source-location-vector
         build-source-location-syntax update-source-location
         source-location-known? source-location-source source-location-line
         source-location-column source-location-position source-location-span source-location-end
         source-location->string source-location->prefix)

(define (source-location-list? v)
  (define (optional? valid? part) (or (not part) (valid? part)))
  (and (list? v)
       (= (length v) 5)
       (andmap optional?
               (list exact-positive-integer? exact-nonnegative-integer?
                     exact-positive-integer? exact-nonnegative-integer?)
               (cdr v))
       (eq? (not (cadr v)) (not (caddr v)))))

(define (source-location-vector? v)
  (and (vector? v) (source-location-list? (vector->list v))))

(define (source-location? v)
  (or (not v) (srcloc? v) (syntax? v) (source-location-list? v) (source-location-vector? v)))

(define (check-source-location! who v)
  (unless (source-location? v)
    (error who "expected a source location (srcloc struct, syntax object, list, vector, or #f); got: ~e" v)))

(define (->srcloc who v)
  (check-source-location! who v)
  (cond [(srcloc? v) v]
        [(syntax? v) (srcloc (syntax-source v) (syntax-line v) (syntax-column v)
                             (syntax-position v) (syntax-span v))]
        [(vector? v) (apply srcloc (vector->list v))]
        [v (apply srcloc v)]
        [else (srcloc #f #f #f #f #f)]))

(define (source-location-source v) (srcloc-source (->srcloc 'source-location-source v)))
(define (source-location-line v) (srcloc-line (->srcloc 'source-location-line v)))
(define (source-location-column v) (srcloc-column (->srcloc 'source-location-column v)))
(define (source-location-position v) (srcloc-position (->srcloc 'source-location-position v)))
(define (source-location-span v) (srcloc-span (->srcloc 'source-location-span v)))

(define (source-location-end v)
  (define loc (->srcloc 'source-location-end v))
  (and (srcloc-position loc) (srcloc-span loc) (+ (srcloc-position loc) (srcloc-span loc))))

(define (source-location-known? v)
  (and (ormap values (build-source-location-list v)) #t))

;; The least location that covers both, if they are in one source.
(define (cover a b)
  (cond [(not (equal? (srcloc-source a) (srcloc-source b))) (->srcloc 'cover #f)]
        [else
         (define (earlier? key) (and (key a) (key b) (< (key b) (key a))))
         (define first (if (or (earlier? srcloc-position) (earlier? srcloc-line)) b a))
         (define ends (map source-location-end (list a b)))
         (define span (and (andmap values ends) (- (apply max ends) (srcloc-position first))))
         (update-source-location first #:span span)]))

(define (build-source-location . locations)
  (define all (map (lambda (v) (->srcloc 'build-source-location v)) locations))
  (if (null? all) (->srcloc 'build-source-location #f) (foldl (lambda (b a) (cover a b)) (car all) (cdr all))))

(define (build-source-location-list . locations)
  (define loc (apply build-source-location locations))
  (list (srcloc-source loc) (srcloc-line loc) (srcloc-column loc)
        (srcloc-position loc) (srcloc-span loc)))

(define (build-source-location-vector . locations)
  (list->vector (apply build-source-location-list locations)))

(define (build-source-location-syntax . locations)
  (if (and (= (length locations) 1) (syntax? (car locations)))
      (car locations)
      (datum->syntax #f '() (apply build-source-location-list locations))))

(define (update-source-location v
                                #:source [source (source-location-source v)]
                                #:line [line (source-location-line v)]
                                #:column [column (source-location-column v)]
                                #:position [position (source-location-position v)]
                                #:span [span (source-location-span v)])
  (define parts (list source line column position span))
  (cond [(syntax? v) (datum->syntax v (syntax-e v) parts v)]
        [(vector? v) (list->vector parts)]
        [(pair? v) parts]
        [else (apply srcloc parts)]))

(define (source-location->string v [unknown ""])
  (define loc (->srcloc 'source-location->string v))
  (define source (or (srcloc-source loc) unknown))
  (cond [(srcloc-line loc) (format "~a:~a:~a" source (srcloc-line loc) (srcloc-column loc))]
        [(source-location-end loc)
         (format "~a::~a-~a" source (srcloc-position loc) (source-location-end loc))]
        [(srcloc-position loc) (format "~a::~a" source (srcloc-position loc))]
        [else (format "~a" source)]))

(define (source-location->prefix v [unknown ""])
  (define text (source-location->string v unknown))
  (if (string=? text "") "" (string-append text ": ")))
