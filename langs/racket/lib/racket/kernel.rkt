;; The language that the pieces of racket/base are written in: the Rust forms and every primitive.
(module kernel '#%core
  (#%plain-module-begin
   (require '#%forms '#%base '#%internal)
   (provide (all-from-out '#%forms '#%base '#%internal))))
