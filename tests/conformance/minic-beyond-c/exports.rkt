#lang racket/base
(require racket/port "support/geometry.c")
(list (area 6 7) (area 65536 65536) (half 5.0) (next 127))
(with-output-to-string report)
(for ([call (list (λ () (area 1.0 2)) (λ () (half 1)) (λ () (next 128)))])
  (with-handlers ([exn:fail:contract? (λ (e) (displayln (exn-message e)))]) (call)))
