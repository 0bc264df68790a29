(module reader syntax/module-reader
  br
  #:wrapper1 (reading-with #\◊)
  (require br/private/notation))
