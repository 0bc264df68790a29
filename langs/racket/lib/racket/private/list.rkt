#lang racket/kernel
;; Searching, filtering and building lists with a procedure.

(require racket/private/check racket/private/traverse)

(provide member memw memf findf assoc assw assf
         filter remove remq remv remw remove* remq* remv* remw*
         build-list build-vector best)

;; Gives `found` for the first tail `rest` of `items` that passes `test`, or `#f` for none.
(define-syntax-rule (search [rest items] test found improper)
  (let loop ([rest items])
    (cond [(pair? rest) (if test found (loop (cdr rest)))]
          [(null? rest) #f]
          [else improper])))

(define (raise-improper who items)
  (raise-mismatch-error who "not a proper list: " items))

(define-syntax-rule (find-member who value items same?)
  (search [rest items] (same? value (car rest)) rest
          (raise-arguments-error who "not a proper list" "in" items)))

(define member
  (case-lambda
    [(value items) (find-member 'member value items equal?)]
    [(value items same?)
     (unless (accepts? same? 2)
       (raise-argument-error 'member "(procedure-arity-includes/c 2)" same?))
     (find-member 'member value items same?)]))

(define (memw value items)
  (find-member 'memw value items equal-always?))

(define (memf wanted? items)
  (check-arity 'memf wanted? 1)
  (search [rest items] (wanted? (car rest)) rest (raise-improper 'memf items)))

(define (findf wanted? items)
  (check-arity 'findf wanted? 1)
  (search [rest items] (wanted? (car rest)) (car rest) (raise-improper 'findf items)))

(define-syntax-rule (find-association who items (test operand ...))
  (search [rest items]
          (if (pair? (car rest))
              (test operand ... (caar rest))
              (raise-arguments-error who "non-pair found in list" "non-pair" (car rest) "list" items))
          (car rest)
          (raise-improper who items)))

(define assoc
  (case-lambda
    [(key items) (find-association 'assoc items (equal? key))]
    [(key items same?)
     (check-arity 'assoc same? 2)
     (find-association 'assoc items (same? key))]))

(define (assw key items)
  (find-association 'assw items (equal-always? key)))

(define (assf wanted? items)
  (check-arity 'assf wanted? 1)
  (find-association 'assf items (wanted?)))

(define (filter keep? items)
  (check-arity 'filter keep? 1)
  (check 'filter list? items)
  (let loop ([items items])
    (cond [(null? items) '()]
          [(keep? (car items)) (cons (car items) (loop (cdr items)))]
          [else (loop (cdr items))])))

;; The result shares what follows the last item removed, so it is `items` if none is.
(define (without items unwanted? every?)
  (let loop ([rest items] [kept '()] [before '()] [after items])
    (cond [(null? rest) (foldl cons after before)]
          [(not (unwanted? (car rest))) (loop (cdr rest) (cons (car rest) kept) before after)]
          [else (loop (if every? (cdr rest) '()) kept kept (cdr rest))])))

(define (remove-first who value items same?)
  (check who list? items)
  (check-arity who same? 2)
  (without items (lambda (item) (same? value item)) #f))

(define (remove-every who unwanted items same?)
  (check who list? unwanted items)
  (check-arity who same? 2)
  (without items (lambda (item) (ormap (lambda (value) (same? value item)) unwanted)) #t))

(define (remove value items [same? equal?]) (remove-first 'remove value items same?))
(define (remq value items) (remove-first 'remq value items eq?))
(define (remv value items) (remove-first 'remv value items eqv?))
(define (remw value items) (remove-first 'remw value items equal-always?))

(define (remove* unwanted items [same? equal?]) (remove-every 'remove* unwanted items same?))
(define (remq* unwanted items) (remove-every 'remq* unwanted items eq?))
(define (remv* unwanted items) (remove-every 'remv* unwanted items eqv?))
(define (remw* unwanted items) (remove-every 'remw* unwanted items equal-always?))

(define (check-builder who count build)
  (check who exact-nonnegative-integer? count)
  (unless (accepts? build 1)
    (raise-argument-error who "(exact-nonnegative-integer? . -> . any/c)" build)))

(define (build-list count build)
  (check-builder 'build-list count build)
  (let loop ([index 0])
    (if (= index count) '() (cons (build index) (loop (+ index 1))))))

(define (build-vector count build)
  (check-builder 'build-vector count build)
  (let ([result (make-vector count)])
    (let loop ([index 0])
      (when (< index count)
        (vector-set! result index (build index))
        (loop (+ index 1))))
    result))

;; The first of some items than whose measure none is `better?`.
(define (best who better? measure items)
  (define (score item)
    (let ([result (measure item)])
      (if (real? result) result (raise-result-error who "real?" result))))
  (let loop ([leader (car items)] [record (score (car items))] [items (cdr items)])
    (if (null? items)
        leader
        (let ([next (score (car items))])
          (if (better? next record)
              (loop (car items) next (cdr items))
              (loop leader record (cdr items)))))))
