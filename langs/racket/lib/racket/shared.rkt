#lang racket/base
;; Data with sharing and cycles.
;;
;; Each name first stands for a placeholder. Immutable data is built around those and tied by
;; `make-reader-graph`. Mutable data is allocated first and filled in last.

(require (for-syntax racket/base))
(provide shared)

(define-syntax (shared stx)
  (define (kind expression)
    (syntax-case expression (cons list list* vector-immutable box-immutable vector box mcons)
      [(cons _ _) 'graph]
      [(list _ ...) 'graph]
      [(list* _ _ ...) 'graph]
      [(vector-immutable _ ...) 'graph]
      [(box-immutable _) 'graph]
      [(vector _ ...) 'shell]
      [(box _) 'shell]
      [(mcons _ _) 'shell]
      [_ 'plain]))
  ;; An expression for an empty container, and the statements that fill the one called `name`.
  (define (shell name expression)
    (syntax-case expression (box mcons)
      [(box content) #`[(box #f) (set-box! #,name content)]]
      [(mcons first rest) #`[(mcons #f #f) (set-mcar! #,name first) (set-mcdr! #,name rest)]]
      [(_ item ...)
       #`[(make-vector #,(length (syntax->list #'(item ...))))
          (vector-copy! #,name 0 (vector item ...))]]))
  (syntax-case stx ()
    [(_ ([name expression] ...) first rest ...)
     (let ([of-kind (λ (wanted)
                      (filter (λ (clause) (eq? (kind (cadr clause)) wanted))
                              (map syntax->list (syntax->list #'([name expression] ...)))))])
       (with-syntax ([([node value] ...) (of-kind 'graph)]
                     [(plain ...) (of-kind 'plain)]
                     [([container [empty fill ...]] ...)
                      (map (λ (clause) (list (car clause) (apply shell clause))) (of-kind 'shell))])
         #'(letrec ([container empty] ... [node (make-placeholder #f)] ... plain ...)
             (placeholder-set! node value) ...
             (set!-values (node ...) (apply values (make-reader-graph (list node ...))))
             fill ... ...
             (let () first rest ...))))]))
