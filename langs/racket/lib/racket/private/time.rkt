#lang racket/kernel
;; Dates, and the `time` form. The local time zone is always UTC.

(require racket/private/check)

(provide time seconds->date (struct-out date) (struct-out date*))

(define-syntax-rule (time first rest ...)
  (report-time (lambda () first rest ...)))

(define (report-time thunk)
  (define-values (results cpu real collector) (time-apply thunk '()))
  (printf "cpu time: ~a real time: ~a gc time: ~a\n" cpu real collector)
  (apply values results))

(struct date (second minute hour day month year week-day year-day dst? time-zone-offset)
  #:transparent
  #:extra-constructor-name make-date
  #:guard (lambda (second minute hour day month year week-day year-day dst? offset who)
            (check who exact-integer? year offset)
            (check who boolean? dst?)
            (values (within who 0 60 second) (within who 0 59 minute) (within who 0 23 hour)
                    (within who 1 31 day) (within who 1 12 month) year
                    (within who 0 6 week-day) (within who 0 365 year-day) dst? offset)))

(struct date* date (nanosecond time-zone-name)
  #:transparent
  #:extra-constructor-name make-date*
  #:guard (lambda (second minute hour day month year week-day year-day dst? offset
                   nanosecond zone who)
            (check who string? zone)
            (values second minute hour day month year week-day year-day dst? offset
                    (within who 0 999999999 nanosecond) (string->immutable-string zone))))

(define (within who least most n)
  (if (and (exact-integer? n) (<= least n most))
      n
      (raise-argument-error who (format "(integer-in ~a ~a)" least most) n)))

(define (seconds->date seconds [local? #t])
  (check 'seconds->date real? seconds)
  (unless (< (abs seconds) (expt 2 55))
    (raise-arguments-error 'seconds->date "integer is out-of-range" "integer" seconds))
  (define whole (inexact->exact (floor seconds)))
  (define clock (modulo whole 86400))
  (define days (quotient (- whole clock) 86400))
  (define year
    (let search ([year (+ 1971 (floor (* days 400/146097)))])
      (if (> (days-before year) days) (search (- year 1)) year)))
  (define year-day (- days (days-before year)))
  (define february (- (days-before (+ year 1)) (days-before year) 337))
  (define-values (month day)
    (let search ([month 1] [day year-day])
      (define length (case month [(2) february] [(4 6 9 11) 30] [else 31]))
      (if (< day length) (values month (+ day 1)) (search (+ month 1) (- day length)))))
  (date* (modulo clock 60) (modulo (quotient clock 60) 60) (quotient clock 3600)
         day month year (modulo (+ days 4) 7) year-day #f 0
         (floor (* (- (inexact->exact seconds) whole) 1000000000)) "UTC"))

;; The days from the start of 1970 to the start of a year.
(define (days-before year)
  (define (multiples-of n) (- (floor (/ (- year 1) n)) (quotient 1969 n)))
  (+ (* 365 (- year 1970)) (multiples-of 4) (- (multiples-of 100)) (multiples-of 400)))
