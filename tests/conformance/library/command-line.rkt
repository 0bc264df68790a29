;; Flags, the help text, and each complaint about a command line.
#lang racket/base
(require racket/cmdline)

(define (parse argv)
  (command-line
   #:argv argv
   #:usage-help "Copies files."
   #:once-each
   [("-v" "--verbose") "Be loud" (displayln "loud")]
   ["-n" count ("Stop after <count>" "files") (displayln count)]
   #:help-labels "Modes:"
   #:once-any
   [("-a" "--all") "Everything" (void)]
   ["-r" from to "A range" (void)]
   #:multi [("-l" "++lib") name "A library" (displayln name)]
   #:final ["-f" "No more flags" (void)]
   #:ps "That is all."
   #:args (source [target "."] . more)
   (list source target more)))

(for ([argv '(("-h") () ("-vn" "3" "x" "-v" "z") ("--" "-v") ("-f" "-v") ("-5") ("-")
              ("++lib" "a" "-ll" "b" "c" "d") ("-v" "--verbose") ("-n" "1" "-n" "2")
              ("-a" "-r" "1" "2") ("-n") ("-r" "1") ("-vz"))])
  (printf "-- ~s\n" argv)
  (let/ec return
    (parameterize ([exit-handler return])
      (with-handlers ([exn:fail:user? (lambda (e) (displayln (exn-message e)))])
        (writeln (parse argv))))))

(parse-command-line "tool" #("-a" "1" "2")
                    `((multi [("-a") ,(lambda (flag x) (list flag x)) ("Add" "x")]))
                    list
                    '("rest"))
