#lang racket/base
;; Joining, splitting, trimming and searching strings.
;;
;; A separator is a string or a regexp. Without one, it is any run of ASCII white space.

(require '#%internal racket/private/check)

(provide non-empty-string? string-append* string-join string-split string-trim string-replace
         string-normalize-spaces string-contains? string-prefix? string-suffix?)

(define (non-empty-string? v)
  (and (string? v) (positive? (string-length v))))

(define (string-append* first . rest)
  (apply string-append (apply list* first rest)))

(define (string-prefix? text prefix)
  (check 'string-prefix? string? text prefix)
  (%string-at? text prefix 0))

(define (string-suffix? text suffix)
  (check 'string-suffix? string? text suffix)
  (%string-at? text suffix (- (string-length text) (string-length suffix))))

(define (string-contains? text part)
  (check 'string-contains? string? text part)
  (%string-contains? text part))

(define (string-join parts [separator " "]
                     #:before-first [before-first ""]
                     #:before-last [before-last separator]
                     #:after-last [after-last ""])
  (unless (and (list? parts) (andmap string? parts))
    (raise-argument-error 'string-join "(listof string?)" parts))
  (check 'string-join string? separator before-first after-last)
  (define body
    (if (or (eq? before-last separator) (null? parts) (null? (cdr parts)))
        (%string-join parts separator)
        (let ([backwards (reverse parts)])
          (string-append (%string-join (reverse (cdr backwards)) separator)
                         before-last
                         (car backwards)))))
  (if (and (string=? before-first "") (string=? after-last ""))
      body
      (string-append before-first body after-last)))

(define white-space (string->uninterned-symbol "white space"))

(define (string-trim text [separator white-space]
                     #:left? [left? #t] #:right? [right? #t] #:repeat? [repeat? #f])
  (check 'string-trim string? text)
  (trim 'string-trim text separator left? right? repeat?))

(define (string-split text [separator white-space] #:trim? [trim? #t] #:repeat? [repeat? #f])
  (split 'string-split text separator trim? repeat?))

(define (string-normalize-spaces text [separator white-space] [space " "]
                                 #:trim? [trim? #t] #:repeat? [repeat? #f])
  (string-join (split 'string-normalize-spaces text separator trim? repeat?) space))

(define (string-replace text from to #:all? [all? #t])
  (check 'string-replace string? text to)
  (check-separator 'string-replace from)
  ((if all? regexp-replace* regexp-replace) (pattern from #f) text (regexp-replace-quote to)))

(define (split who text separator trim? repeat?)
  (check who string? text)
  (cond
    [(and trim? (eq? separator white-space)) (%string-words text)]
    [else
     (define trimmed (trim who text separator trim? trim? repeat?))
     (if (string=? trimmed "")
         '()
         (regexp-split (pattern separator repeat?) trimmed))]))

(define (trim who text separator left? right? repeat?)
  (define length (string-length text))
  (unless (eq? separator white-space)
    (check-separator who separator))
  (define start (if left? (first-kept text separator repeat?) 0))
  (define end (if right? (past-last-kept text separator repeat?) length))
  (cond
    [(and (= start 0) (= end length)) text]
    [(< start end) (substring text start end)]
    [else ""]))

(define (first-kept text separator repeat?)
  (cond
    [(regexp? separator)
     (define found (regexp-match-positions (pattern separator repeat? "^" "") text))
     (if found (cdar found) 0)]
    [else (skip text separator repeat? 0 +)]))

(define (past-last-kept text separator repeat?)
  (cond
    [(regexp? separator)
     (define found (regexp-match-positions (pattern separator repeat? "" "$") text))
     (if found (caar found) (string-length text))]
    [else (skip text separator repeat? (string-length text) -)]))

;; Goes from `start` past white space or a string, forward if `move` is `+` and else backward.
(define (skip text separator repeat? start move)
  (define white? (eq? separator white-space))
  (define width (if white? 1 (string-length separator)))
  (let loop ([here start])
    (define next (move here width))
    (define at (min here next))
    (cond
      [(not (if white? (white-at? text at) (%string-at? text separator at))) here]
      [(or white? (and repeat? (> width 0))) (loop next)]
      [else next])))

(define (white-at? text at)
  (and (< -1 at (string-length text))
       (memv (string-ref text at) '(#\space #\tab #\newline #\page #\return))))

;; The regexp for a separator, between two anchors.
(define (pattern separator repeat? [before ""] [after ""])
  (define (around source)
    (string-append before "(?:" source (if repeat? ")+" ")") after))
  (cond
    [(eq? separator white-space) #px"\\s+"]
    [(string? separator)
     (regexp (if repeat? (around (regexp-quote separator)) (regexp-quote separator)))]
    [else ((if (pregexp? separator) pregexp regexp) (around (object-name separator)))]))

(define (check-separator who separator)
  (unless (or (string? separator) (regexp? separator))
    (raise-argument-error who "(or/c string? regexp?)" separator)))
