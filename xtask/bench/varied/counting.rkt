#lang reader "tape.rkt"
Nested counting loops in a language that a source file defines
++++++++++[>-[>-[>++++++++[>+>+++<<-]>>[<+>-]<<<-]>>.<<<-]<-]
