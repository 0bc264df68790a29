#lang brag
; The phrases of `#lang lambda`.
module  : [item (/";" item)* /";"?]
@item   : define | import | term
define  : /"define" NAME /"=" term
import  : /"import" STRING

; Here a term that extends as far right as it can needs parentheses to be an operand.
@term   : or | conj | open
or      : conj /"or" term
@conj   : and | app
and     : app /"and" conj
@app    : apply | atom
apply   : app atom
@atom   : NAME | INT | /"(" term /")"

@open   : lambda | let | if
lambda  : /"lambda" NAME+ /"." term
let     : /"let" NAME /"=" term /"in" term
if      : /"if" term /"then" term /"else" term
